"""Learned rule lists against the cheapest of all lists, on tables small enough to enumerate.

A table is a count for each cell (a combination of values) and class. The oracle is plain Python,
and reads a model only through its printed rules.
"""

import operator
import random
from functools import cache
from itertools import combinations, product

import pandas as pd
import pytest

from evaluators import Costs
from policies import Auto, PolicyClassifier

VALUES = {"hue": ("red", "pink", "blue"), "size": (1, 2, 3), "skin": ("wet", "dry")}
CELLS = [dict(zip(VALUES, values, strict=True)) for values in product(*VALUES.values())]
EVERYWHERE = frozenset(range(len(CELLS)))
COMPARE = {
    "=": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    "<": operator.lt,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda value, members: value in members,
    "not in": lambda value, members: value not in members,
}
# Of three hues, every set is one `=` or one `!=`, so these are all the conditions there are.
CONDITIONS = [
    *product(["hue"], ["=", "!="], VALUES["hue"]),
    *product(["size"], ["<=", ">", "="], [1, 2]),
    *product(["skin"], ["="], VALUES["skin"]),
]
MATRICES = {  # {true class: {action: cost}}
    "uneven": {"p": {"p": 0, "q": 1}, "q": {"p": 5, "q": 0}},
    "three classes": {
        "p": {"p": 0, "q": 2, "r": 3},
        "q": {"p": 4, "q": 0, "r": 1},
        "r": {"p": 2, "q": 6, "r": 0},
    },
    "review": {"p": {"p": 0, "q": 6, "review": 2}, "q": {"p": 10, "q": 0, "review": 2}},
}


def cover(conditions):
    return frozenset(
        place
        for place, cell in enumerate(CELLS)
        if all(COMPARE[op](cell[name], value) for name, op, value in conditions)
    )


@cache
def premises(longest):
    sizes = range(1, longest + 1)
    return {cover(chosen) for size in sizes for chosen in combinations(CONDITIONS, size)}


def printed(model):
    """The printed list as (conditions, action) pairs. The default has no conditions."""

    def condition(text):
        text = text.strip("()").removesuffix(" or missing")  # no cell has a gap
        name, op, value = text.replace("not in", "not_in").split(" ", 2)
        if op.endswith("in"):
            return name, op.replace("_", " "), value.strip("{}").split(", ")
        return name, op, float(value) if name == "size" else value

    *lines, default = str(model.model_).splitlines()
    rules = [line.removeprefix("IF ").split(" THEN ") for line in lines]
    return [
        *(([condition(part) for part in premise.split(" AND ")], act) for premise, act in rules),
        ([], default.removeprefix("ELSE ")),
    ]


class Table:
    def __init__(self, matrix, counts):
        self.matrix, self.counts = matrix, counts
        self.actions = list(matrix["p"])
        self.losses = {
            action: [sum(n * matrix[y][action] for y, n in cell.items()) for cell in counts]
            for action in self.actions
        }

    @classmethod
    def random(cls, kind, seed, each=350):
        """Cells of about `each` rows with their own class shares, so no short list is perfect."""
        rng, matrix, counts = random.Random(seed), MATRICES[kind], []
        for _ in CELLS:
            shares = [rng.random() ** 3 for _ in matrix]
            size = each * (0.5 + rng.random()) / sum(shares)
            counts.append({y: round(size * s) for y, s in zip(matrix, shares, strict=True)})
        return cls(matrix, counts)

    def rows(self):
        frame = pd.DataFrame(
            {**cell, "y": y, "count": count}
            for cell, counts in zip(CELLS, self.counts, strict=True)
            for y, count in counts.items()
        )
        frame = frame.loc[frame.index.repeat(frame["count"])].reset_index(drop=True)
        return frame[list(VALUES)], frame["y"]

    def total(self, rules):
        """What a list of (cells, action) pairs costs, cell by cell."""
        return sum(
            next(self.losses[action][cell] for cells, action in rules if cell in cells)
            for cell in EVERYWHERE
        )

    def optimum(self, rules, conditions):
        """The least total of any list within the limits.

        It tries every rule in every place. Lists that leave the same cells share their best ending.
        """

        @cache
        def settled(cells):
            return min(sum(loss[cell] for cell in cells) for loss in self.losses.values())

        @cache
        def best(left, room):
            taken = {left & cells for cells in premises(conditions)} if room else ()
            options = (settled(cells) + best(left - cells, room - 1) for cells in taken if cells)
            return min([settled(left), *options])

        return best(EVERYWHERE, rules)

    def learn(self, policy):
        """The printed list and its total, which must be what the model itself reports."""
        X, y = self.rows()
        errors = {(t, a): cost for t, row in self.matrix.items() for a, cost in row.items()}
        model = PolicyClassifier(policy, Costs(errors)).fit(X, y)
        rules = printed(model)
        total = self.total([(cover(conditions), action) for conditions, action in rules])
        assert model.evaluate(X, y).cost == pytest.approx(total / len(y))
        assert model.rules_["cost"].sum() == pytest.approx(total)
        return rules, total

    def floor(self):
        """The total when every cell has its own best action, which no list can beat."""
        return sum(map(min, zip(*self.losses.values(), strict=True)))

    def shortfall(self, most, longest):
        """What `Auto` pays above the best list, and what that list saves over a constant."""
        rules, total = self.learn(Auto(max_rules=most, max_conditions=longest))
        assert len(rules) - 1 <= most
        assert all(len(conditions) <= longest for conditions, _ in rules)
        least = self.optimum(most, longest)
        assert total >= least
        return total - least, self.optimum(0, 0) - least


@pytest.mark.parametrize("kind", MATRICES)
def test_the_oracle_agrees_with_writing_out_every_list(kind):
    table = Table.random(kind, 0)
    rules = list(product(premises(1), table.actions))
    lists = product(rules, rules, product([EVERYWHERE], table.actions))
    assert table.optimum(2, 1) == min(map(table.total, lists))


@pytest.mark.parametrize("kind", MATRICES)
def test_a_single_rule_is_the_best_there_is(kind):
    lost, saving = Table.random(kind, 0).shortfall(1, 2)
    assert lost == 0 < saving


@pytest.mark.slow
def test_two_rules_are_mostly_the_best_and_make_nearly_all_the_saving():
    # The search is local, and a list within noise of the cheapest may win. Over 36 such tables,
    # 23 are within 1% of the best, and 5% of the saving is lost.
    tables = [Table.random(kind, seed) for kind in MATRICES for seed in range(4)]
    lost, savings = zip(*(table.shortfall(2, 2) for table in tables), strict=True)
    assert sum(loss <= 0.01 * saving for loss, saving in zip(lost, savings, strict=True)) > 6
    assert sum(lost) <= 0.08 * sum(savings)


@pytest.mark.slow
@pytest.mark.parametrize("kind", MATRICES)
def test_with_room_enough_every_cell_gets_its_best_action(kind):
    table = Table.random(kind, 0)
    assert table.learn(Auto())[1] == table.floor()


@pytest.mark.slow
@pytest.mark.parametrize("kind", MATRICES)
def test_the_loops_lie_between_the_best_list_of_their_size_and_a_constant(kind):
    table = Table.random(kind, 0, each=50)
    totals = {}
    for policy in ("prune-once", "hill-climb"):
        rules, totals[policy] = table.learn(policy)
        most, longest = len(rules) - 1, max(len(conditions) for conditions, _ in rules)
        least = table.optimum(most, longest) if most <= 3 else table.floor()  # longer is too slow
        assert least <= totals[policy] < table.optimum(0, 0)
    assert totals["hill-climb"] <= 1.02 * table.optimum(2, 2)
