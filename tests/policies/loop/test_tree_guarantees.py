import pandas as pd
import pytest

from evaluators import Problem
from policies.loop.guarantees import Guarantees
from policies.testcost.trees.tree import Node, Tree
from rulelearn import Condition


@pytest.mark.parametrize(
    ("promised", "fault"),
    [
        (Guarantees(size=1, min_cases=3), None),  # the one case with a gap stops at the question
        (Guarantees(size=0), "it has 1 questions, and size is 0"),
        (Guarantees(min_cases=4), "the leaf `a > 5` decides 3 cases, and min_cases is 4"),
        (Guarantees(monotone=(("a", "ill"),)), "cannot promise monotone"),
    ],
)
def test_a_tree_is_held_to_its_questions_and_leaves(promised, fault):
    X, y = pd.DataFrame({"a": [1, 2, 3, 4, 7, 8, 9, None]}), ["well"] * 4 + ["ill"] * 4
    problem = Problem.of(X, y)
    branches = [Node(0, [Condition("a", op, 5)], n, (1, 1)) for n, op in enumerate(["<=", ">"])]
    found = promised.breach(Tree([Node(-1, (), 0, (4, 4)), *branches], problem.actions), problem)
    assert found is None if fault is None else fault in found
