"""The way out of each question for a result that cannot be had, and the budget on every way."""

from policies.testcost.planning.bills import Bills, Bought, Box
from policies.testcost.planning.kernels import WEIGHT
from policies.testcost.planning.outline import Step
from rulelearn.base import Codes

_GAIN = 0.02  # of what deciding at once would cost, which going on must save


def add_detours(root: Step, bills: Bills) -> None:
    """Let a case without a result go on as for some answer, where that costs less than stopping.

    It is judged as if all of the question's rows lacked the result. The branch must have the
    question's own action, so a case that lacks the later results too still gets the best one.
    """
    _add(root, root, bills, Bought())


def _add(step: Step, root: Step, bills: Bills, bought: Bought) -> None:
    if not step.branches:
        return
    rows, test = bills.rows, int(bills.rows.places[step.feature])
    for branch in step.branches:
        _add(branch, root, bills, Bought(bought.tests | _ordered(step, bills, bought)))
    least = (1 - _GAIN) * rows.risk(rows.sums[step.rows].sum(axis=0))
    for branch in (one for one in step.branches if one.branches and one.action == step.action):
        before, step.detour = step.detour, branch
        cost = _cost(branch, step.rows, bills, bought, test)
        if cost < least and within_budget(root, bills):
            least = cost * (1 - 1e-9)
        else:
            step.detour = before


def _ordered(step: Step, bills: Bills, bought: Bought) -> set[int]:
    """The attributes that a question orders: with a delayed one, all that may follow."""
    places = bills.rows.places.tolist()
    waits = bills.waits(bought, places[step.feature])
    return {places[one.feature] for one in (step.questions() if waits else [step])}


def _cost(step: Step, members: Codes, bills: Bills, bought: Bought, lacking: int) -> float:
    """Of tests and errors, for some rows that cannot have the attribute `lacking`."""
    rows = bills.rows
    sums, cost = rows.sums[members].sum(axis=0), 0.0
    if step.branches and rows.places[step.feature] == lacking:
        if step.detour:
            return _cost(step.detour, members, bills, bought, lacking)
    elif step.branches:
        tests = _ordered(step, bills, bought) - {lacking}
        cost = bills.order(bought, tests, members, sums[WEIGHT])
        for branch in step.branches:
            own = branch.answering(rows, members, step.feature)
            cost += _cost(branch, own, bills, Bought(bought.tests | tests), lacking)
            sums = sums - rows.sums[own].sum(axis=0)
    return cost + float(sums @ rows.regret[:, step.action])


def within_budget(root: Step, bills: Bills) -> bool:
    """Whether no case can spend more than the purse, whichever results it has to do without."""
    return bills.purse >= bills.tariff.full.sum() or _fits(root, bills, Bought(), {})


def _fits(step: Step, bills: Bills, bought: Bought, box: Box) -> bool:
    if not step.branches:
        return True
    if (paid := bills.after(bought, _ordered(step, bills, bought), box)) is None:
        return False
    ways: list[tuple[Step, Bought, Box]] = [
        (one, paid, {**box, step.feature: one.mask}) for one in step.branches
    ]
    if step.detour:  # a result may be paid for and fail, or never be ordered
        ways += [(step.detour, state, box) for state in {paid, bought}]
    return all(_fits(one, bills, state, known) for one, state, known in ways)
