"""Keeping, for every rule, the change that its removal would make. See `removals`.

`rows` is (labels, weights, losses) by slot, and `books` is (moves, extra, touched) by rule. The
last rule is the default, which covers every row and is never removed.

In a first-match list, only the first two rules that fire on a row bear on the books. So each slot
has two tickets, 2 * slot and the next. `state` gives each ticket's holder, chains a rule's tickets
from its `heads` entry through `links`, and chains the rules still there by `before` and `after`.
"""

from typing import Any

import numpy as np

from rulelearn.base import Bits, Codes, Mask
from rulelearn.base.compiling import compiled, lowest_bit
from rulelearn.search.kernels import BLOCK, narrow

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
def _meets(table: Bits, body: Codes, slot: int) -> bool:
    for term in body:  # noqa: SIM110 (numba compiles no generator)
        if term >= 0 and not _fires(table, term, slot):
            return False
    return True


@compiled
def open_ordered(
    verdicts: Codes, state: Any, rows: Any, books: Any, table: Bits, bodies: Codes, everything: Bits
) -> None:
    """Hand each row's tickets to the first two rules that fire, and open the books."""
    holders, links, heads, _, _ = state
    cover, once = np.empty(BLOCK, dtype=np.uint64), np.empty(BLOCK, dtype=np.uint64)
    wanting = everything.copy()
    for low in range(0, len(everything), BLOCK):
        size = min(BLOCK, len(everything) - low)
        once[:] = 0
        for rule in range(len(bodies)):
            narrow(cover[:size], wanting, table, bodies[rule], low)
            for word in range(size):
                bits = cover[word]
                if bits:
                    seen = once[word]
                    wanting[low + word] &= ~(bits & seen)
                    once[word] |= bits
                while bits:
                    bit = lowest_bit(bits)
                    ticket = 2 * ((low + word) * 64 + bit) + int(seen >> np.uint64(bit) & _ONE)
                    holders[ticket], links[ticket], heads[rule] = rule, heads[rule], ticket
                    bits &= bits - _ONE
    for slot in range(len(holders) // 2):
        first, second = holders[2 * slot], holders[2 * slot + 1]
        if verdicts[first] != verdicts[second]:
            _post(rows, books, slot, first, verdicts[first], verdicts[second], 1)


@compiled
def remove_ordered(
    verdicts: Codes, state: Any, rows: Any, books: Any, table: Bits, bodies: Codes, gone: int
) -> None:
    """Pass each ticket of a rule on to the next that fires on its row."""
    holders, links, heads, before, after = state
    default, ticket = len(bodies), heads[gone]
    after[before[gone]], before[after[gone]] = after[gone], before[gone]
    while ticket >= 0:
        slot, other, following = ticket >> 1, holders[ticket ^ 1], links[ticket]
        first, second = min(gone, other), max(gone, other)
        if verdicts[first] != verdicts[second]:
            _post(rows, books, slot, first, verdicts[first], verdicts[second], -1)
        heir = after[second] if second < default else default
        while heir < default and not _meets(table, bodies[heir], slot):
            heir = after[heir]
        holders[ticket], links[ticket], heads[heir] = heir, heads[heir], ticket
        if verdicts[other] != verdicts[heir]:
            _post(rows, books, slot, other, verdicts[other], verdicts[heir], 1)
        ticket = following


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
    verdicts: Codes, poll: Any, rows: Any, books: Any, covers: Bits, alive: Mask, of: int, sign: int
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
