"""Keeping, for every rule, the change that its removal would make. See `policies.ledger`.

`rows` is (labels, weights, losses) by slot, and `books` is (moves, extra, touched) by rule. The
last rule is the default, which covers every row and is never removed.
"""

from typing import Any

import numpy as np

from rulelearn.arrays import Bits, Codes, Mask
from rulelearn.compiling import compiled, lowest_bit

_ONE = np.uint64(1)


@compiled
def _fires(covers: Bits, rule: int, slot: int) -> bool:
    return (covers[rule, slot >> 6] >> np.uint64(slot & 63)) & _ONE != 0


@compiled
def _slots(cover: Bits) -> Codes:
    slots, size = np.empty(64 * np.count_nonzero(cover), dtype=np.int64), 0
    for word in range(len(cover)):
        bits = cover[word]
        while bits:
            slots[size] = word * 64 + lowest_bit(bits)
            size += 1
            bits &= bits - _ONE
    return slots[:size]


@compiled
def _post(rows: Any, books: Any, slot: int, rule: int, now: int, then: int, sign: int) -> None:
    """Book, or unbook, that without `rule` the row would get action `then` in place of `now`."""
    labels, weights, losses = rows
    moves, extra, touched = books
    moves[rule, labels[slot], now] -= sign * weights[slot]
    moves[rule, labels[slot], then] += sign * weights[slot]
    if len(losses):
        extra[rule] += sign * (losses[slot, then] - losses[slot, now])
    touched[rule] = True


@compiled
def first_two(covers: Bits) -> Codes:
    """Slots by 2: the first and second rule that fire, counting the default as often as needed."""
    default = len(covers) - 1
    pairs = np.full((64 * covers.shape[1], 2), default, dtype=np.int32)
    for word in range(covers.shape[1]):
        once = twice = np.uint64(0)
        for rule in range(default):
            bits = covers[rule, word] & ~twice
            seen, twice, once = once, twice | (bits & once), once | bits
            while bits:
                bit = lowest_bit(bits)
                pairs[word * 64 + bit, (seen >> np.uint64(bit)) & _ONE] = rule
                bits &= bits - _ONE
            if twice == covers[default, word]:
                break
    return pairs


@compiled
def update_ordered(
    covers: Bits, verdicts: Codes, alive: Mask, pairs: Codes, rows: Any, books: Any, gone: int
) -> None:
    """Remove rule `gone` from a first-match list. Naming the default opens the books instead."""
    default = len(covers) - 1
    for slot in _slots(covers[gone]):
        first, second = pairs[slot, 0], pairs[slot, 1]
        if gone != default:
            if gone != first and gone != second:
                continue
            if verdicts[first] != verdicts[second]:
                _post(rows, books, slot, first, verdicts[first], verdicts[second], -1)
            first = second if gone == first else first
            second = min(second + 1, default)
            while not (alive[second] and _fires(covers, second, slot)):
                second += 1
            pairs[slot, 0], pairs[slot, 1] = first, second
        if verdicts[first] != verdicts[second]:
            _post(rows, books, slot, first, verdicts[first], verdicts[second], 1)


@compiled
def cast(covers: Bits, verdicts: Codes, votes: Codes, actions: int) -> Codes:
    """Slots by actions: the votes of the rules that fire."""
    ballots = np.zeros((64 * covers.shape[1], actions), dtype=np.int64)
    for rule in range(len(covers) - 1):
        for slot in _slots(covers[rule]):
            ballots[slot, verdicts[rule]] += votes[rule]
    return ballots


@compiled
def _winner(ballot: Codes, caution: Codes, default: int) -> int:
    winner, most = default, 0
    for action in caution:
        if ballot[action] > most:
            winner, most = action, ballot[action]
    return winner


@compiled
def post_votes(
    covers: Bits, verdicts: Codes, alive: Mask, poll: Any, rows: Any, books: Any, of: int, sign: int
) -> None:
    """Book, or unbook, every casting vote on the rows that rule `of` covers."""
    ballots, votes, caution = poll
    heaviest = votes.max()
    for slot in _slots(covers[of]):
        ballot = ballots[slot]
        now = _winner(ballot, caution, verdicts[-1])
        total = ballot[now]
        ballot[now] = total - heaviest
        close = total <= heaviest or _winner(ballot, caution, verdicts[-1]) != now
        for rule in range(len(covers) - 1 if close else 0):
            if verdicts[rule] == now and alive[rule] and _fires(covers, rule, slot):
                ballot[now] = total - votes[rule]
                then = _winner(ballot, caution, verdicts[-1])
                if then != now:
                    _post(rows, books, slot, rule, now, then, sign)
        ballot[now] = total


@compiled
def withdraw(cover: Bits, ballots: Codes, action: int, votes: int) -> None:
    for slot in _slots(cover):
        ballots[slot, action] -= votes
