"""Where a case stops in a tree, and its probabilities if a gap may go on."""

from collections.abc import Sequence
from typing import Any, Protocol

from rulelearn.base import Floats
from rulelearn.notation.exports.formulas.language import Formula, Language, Step
from rulelearn.rules import Condition

_FLOOR = 1e-12  # as in the tree's own `proba`


class Tree(Protocol):
    """Each of the `nodes` has an earlier `parent`, `conditions`, an `action` and `counts`."""

    @property
    def nodes(self) -> Sequence[Any]: ...
    @property
    def children(self) -> list[list[int]]: ...
    @property
    def chances(self) -> Floats: ...
    def branches(self, place: int) -> list[tuple[int, float]]: ...


def paths(tree: Tree) -> list[tuple[Condition, ...]]:
    found: list[tuple[Condition, ...]] = [()]
    for node in tree.nodes[1:]:
        found.append(found[node.parent] + node.conditions)
    return found


def stop(tree: Tree, write: Language) -> Formula:
    """The number, from 1, of the deepest node that a case reaches."""
    numbered = enumerate(paths(tree)[1:], 2)
    branches = [(write.holds(path), write.whole(number)) for number, path in numbered]
    return write.first(branches[::-1], write.whole(1))


def detours(tree: Tree) -> set[int]:
    """The questions with a branch that takes gaps."""
    return {n.parent for n in tree.nodes[1:] if all(test.or_missing for test in n.conditions)}


def weighed(tree: Tree, write: Language) -> tuple[list[Step], list[Formula]]:
    """From the leaves up: `_p_N_C` is the chance of class C for a case that is put at node N."""
    classes, mixing = range(tree.chances.shape[1]), detours(tree)

    def chance(place: int, code: int) -> Formula:
        if tree.children[place]:
            return write.named(f"_p_{place + 1}_{code + 1}")
        return write.call("double", write.real(float(tree.chances[place, code])))

    def mixed(place: int, code: int) -> Formula:
        """The branches' chances by their shares, scaled so that knowing nothing gives its own."""
        branches, floor = tree.branches(place), write.real(_FLOOR)
        usual = sum(share * tree.chances[child, code] for child, share in branches)
        terms = [write.call("*", write.real(share), chance(n, code)) for n, share in branches]
        scale = write.real(float(tree.chances[place, code] / (usual + _FLOOR)))
        return write.call("*", scale, write.call("+", *terms, floor))

    def answered(place: int, code: int) -> Formula:
        tests = [tree.nodes[child].conditions for child in tree.children[place]]
        pairs = zip(tests, tree.children[place], strict=True)
        branches = [(write.holds(own), chance(child, code)) for own, child in pairs]
        if place in mixing:
            mixes = [write.named(f"_mix_{place + 1}_{other + 1}") for other in classes]
            gap = write.holds([Condition(tests[0][0].attribute, "is missing")])
            branches.insert(0, (gap, write.call("/", mixes[code], write.call("+", *mixes))))
        own = write.real(float(tree.chances[place, code]))
        return write.call("double", write.first(branches, own))

    levels, steps = [[0]], []
    while below := [n for place in levels[-1] for n in tree.children[place] if tree.children[n]]:
        levels.append(below)
    for level in reversed(levels):
        pairs = [(n, code, f"{n + 1}_{code + 1}") for n in level for code in classes]
        steps.append({f"_mix_{key}": mixed(n, code) for n, code, key in pairs if n in mixing})
        steps.append({f"_p_{key}": answered(n, code) for n, code, key in pairs})
    return [step for step in steps if step], [chance(0, code) for code in classes]
