"""What `fit` gives a policy from files: rules to start from, and value hierarchies."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import attrs
import networkx as nx

from domains import Domain
from evaluators import Problem
from policies import PolicyClassifier
from policies.model.editing import starting_rules
from policies.parameters import configure, describe, settings
from policies.registry import resolve
from rulelearn import InputError, InputWarning
from rulelearn.base import find_label
from rulelearn.data import Schema
from rulelearn.io import read_hierarchies


def fit_from(
    model: PolicyClassifier, table: Domain, start: Path | None, hierarchies: Path | None
) -> None:
    """Fit with the files that were given. The model names them, rather than their contents."""
    files = {
        key: file for key, file in {"start": start, "hierarchies": hierarchies}.items() if file
    }
    if not files:
        model.fit(table.X, table.y)
        return
    name, policy = describe(model.policy), resolve(model.policy)
    fields = {path.rpartition(".")[2] for path, _ in settings(policy)}
    for key in sorted(files.keys() - fields):
        raise InputError(
            f"the policy {name} cannot use --{key}; leave it out, or choose a rule policy "
            "such as auto or hill-climb"
        )
    with warnings.catch_warnings(action="ignore", category=InputWarning):  # fit gives them
        problem = Problem.of(table.X, table.y, table.costs, types=model.types, ignore=model.ignore)
    changes: dict[str, Any] = {}
    if start:
        changes["start"] = starting_rules(start, problem).rules
    if hierarchies:
        changes["hierarchies"] = _hierarchies(hierarchies, problem.schema)
    model.set_params(policy=configure(policy, changes)).fit(table.X, table.y)
    sources = " and ".join(f"{key} {file.name}" for key, file in files.items())
    model._adopt(attrs.evolve(model.fitted_, policy=f"{name}, with {sources}"))


def _hierarchies(file: Path, schema: Schema) -> dict[str, nx.DiGraph]:
    """A file's graphs, with attributes and values spelled as the table spells them."""
    graphs = {}
    for name, graph in read_hierarchies(file).items():
        try:
            attribute = schema[_spelled(name, schema.names)]
        except InputError as error:
            raise InputError(f"{file}: {error}") from None
        spellings = {node: _spelled(node, attribute.values) for node in graph}
        fresh = {node: text for node, text in spellings.items() if text not in graph}
        graphs[attribute.name] = nx.relabel_nodes(graph, fresh)
    return graphs


def _spelled(text: str, known: Sequence[str]) -> str:
    place = None if text in known else find_label(text, known)
    return text if place is None else known[place]
