"""What a consultation still lacks, what decides it, and why it stops."""

from collections.abc import Sequence

import numpy as np

from policies.model.account import Account
from policies.model.advice import Alternative
from rulelearn.base import Mask, listing
from rulelearn.notation.cards.reasons import totals_in_words
from rulelearn.notation.printer import print_rules
from rulelearn.notation.reasons import lacking
from rulelearn.rules.partition import tested


def unpriced(account: Account) -> tuple[str, ...]:
    """Gaps that would help but are not for sale, the most pressing first."""
    free = ~account.tariff.for_sale & ~account.case.known & ~account.mask(account.unavailable)
    if not free.any():
        return ()
    first, all_told = (_wish(account, free, batch=batch) & free for batch in (False, True))
    wished = account.mask(account.order[0]) & ~account.mask(account.awaited)
    first |= account.tariff.could_lower(wished, account.possible) & free
    return (*account.names(first), *account.names(all_told & ~first))


def open_gaps(account: Account) -> tuple[str, ...]:
    """The gaps that leave the action of rules or of a scorecard open, for sale or not."""
    card, rules, case = account.fitted.card, account.fitted.rule_set, account.case
    if card and card.could_change(case, ~case.known)[0]:
        return account.names(account.mask(tested(card.lines)) & ~case.known)
    if not rules:
        return ()
    gaps = account.mask(tested(rules.rules)) & ~case.known
    return account.names(rules.request(case, account.unlimited(gaps, batch=True)) & gaps)


def rule(account: Account) -> str | None:
    """No rule decides while tests are on order. After that, any gap that had a say is named."""
    card, rules, case = account.fitted.card, account.fitted.rule_set, account.case
    if card:
        text = totals_in_words(card, card.totals(case)[0], so_far=bool(account.order[0]))
        blank = [name for name in tested(card.lines) if case.gaps(case.schema.index(name))[0]]
        return f"{text}; {lacking(blank)}, which scores as the card says" if blank else text
    if not rules or account.order[0]:
        return None
    text, gaps = print_rules(rules)[rules.decide(case)[0]].statement, open_gaps(account)
    return f"{text}; {lacking(gaps)}, so the case is still open" if gaps else text


def reason(account: Account, unpriced: Sequence[str], alternatives: Sequence[Alternative]) -> str:
    """Why nothing is ordered."""
    if account.closed and account.outstanding:
        return f"the budget does not cover {listing(account.outstanding)}"
    if account.closed:
        return "the one batch is done" if account.batch else "the order with a delay is done"
    if wished := account.names(_wish(account, account.mask(()), batch=account.batch)):
        return f"the budget does not cover {listing(wished)}"
    tried = account.mask({*account.unavailable, *account.paid})
    if wished := account.names(_wish(account, tried, batch=account.batch) & tried):
        return f"{listing(wished)} would help, but no result can be had"
    if unpriced:
        return f"{listing(unpriced)} would help, but cannot be bought without a price"
    if not account.offer.wanting.any():
        return "no test is left to buy"
    if _settled(account):
        return "no test on sale can change the decision"
    if any((option.saving or 0) > option.price for option in alternatives):
        return "the model asks for no test, whatever it would save"
    return "the model finds no test worth its price"


def _settled(account: Account) -> bool:
    """Whether the model is sure to act alike, however the tests on sale come out."""
    if card := account.fitted.card:
        return not card.could_change(account.case, account.offer.wanting)[0]
    rules, offer = account.fitted.rule_set, account.unlimited(account.mask(()), batch=True)
    return rules is not None and not rules.request(account.case, offer).any()


def _wish(account: Account, extra: Mask, *, batch: bool) -> Mask:
    """What the model would ask for with no budget, if `extra` gaps were on offer too."""
    offer = account.unlimited(extra, batch=batch)
    return np.array(account.fitted.model.request(account.case, offer), dtype=bool)
