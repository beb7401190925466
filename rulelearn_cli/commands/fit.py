"""rulelearn fit"""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import attrs
import networkx as nx

from domains import Domain
from evaluators import Problem, Provenance
from evaluators.runs.parallel import running_on
from policies import Goal, PolicyClassifier
from policies.estimator.training import problem_of
from policies.model import storage
from policies.model.editing import starting_rules
from policies.model.fitted import Fitted
from policies.parameters import configure, describe, has_setting
from policies.registry import resolve
from rulelearn import InputError, InputWarning, RuleSet
from rulelearn.base import find_label
from rulelearn.data import Schema
from rulelearn.io import read_hierarchies
from rulelearn.io.cells.labels import match_names
from rulelearn_cli.arguments import tables, weights
from rulelearn_cli.arguments.history import check_has_path, save_path
from rulelearn_cli.arguments.outputs import check_outputs
from rulelearn_cli.arguments.policies import load_policy
from rulelearn_cli.arguments.rates import cap_parameters, share_if_given, shares
from rulelearn_cli.flags import FitFlags
from rulelearn_cli.output import answer, save, showing_progress
from rulelearn_cli.report.model import fit_page
from rulelearn_cli.report.money import Measured
from rulelearn_cli.views.models import model_data, model_lines


def run(flags: FitFlags) -> None:
    check_outputs(flags)
    policy = load_policy(flags.policy, flags.settings)
    check_has_path(policy, flags)
    accuracy = share_if_given(flags.min_accuracy, "--min-accuracy")
    if accuracy is not None or flags.max_cost is not None:
        policy = Goal(policy, min_accuracy=accuracy, max_cost=flags.max_cost)
    table = tables.training_set(flags)
    options = tables.column_options(table, flags) | cap_parameters(table, flags)
    options |= {"hidden": share_if_given(flags.hide, "--hide"), "budget": flags.budget}
    options["max_share"] = shares(flags.max_share, "--max-share", "ACTION=SHARE, as call=10%")
    options |= weights.fit_parameters(table, flags)
    model = PolicyClassifier(policy, table.costs, random_state=flags.seed, **options)
    parallel = flags.jobs not in (None, 1) or flags.scheduler
    if parallel and not has_setting(resolve(policy), "n_jobs"):
        raise InputError(
            f"the policy {describe(policy)} has no candidate biases to share out; leave out "
            f"{'--scheduler' if flags.scheduler else '--jobs'}, or use a loop such as hill-climb"
        )
    with running_on(flags.jobs, flags.scheduler), showing_progress("fitting"):
        fitted = _fit(model, table, flags.start, flags.hierarchies)
    tables.warn_of_row_numbers(fitted, table.X)
    save(flags.output, lambda path: storage.save(fitted, path))
    answer(flags, model_data(fitted), model_lines(fitted))
    if flags.report:
        measured = Measured.trained(fitted, _training_rows(model, table))
        fit_page(fitted, measured, tables.report_name(table.name, flags)).write(flags.report)
    if flags.plot:
        save_path(fitted, flags, Provenance.of(table.X, table.y, table.costs, seed=flags.seed))


def _fit(
    model: PolicyClassifier, table: Domain, start: Path | None, hierarchies: Path | None
) -> Fitted:
    """Fit with `--start` and `--hierarchies`. The model records those files by name."""
    files = {key: file for key, file in (("start", start), ("hierarchies", hierarchies)) if file}
    if not files:
        return model.fit(table.X, table.y).fitted_
    name, policy = describe(model.policy), resolve(model.policy)
    for key in sorted(files):
        if not has_setting(resolve(policy), key):
            raise InputError(
                f"the policy {name} cannot use --{key}; leave it out, or choose a rule policy "
                "such as auto or hill-climb"
            )
    problem = _training_rows(model, table)
    changes: dict[str, Any] = {}
    if start:
        found = starting_rules(start, problem)
        changes["start"] = found.rules if isinstance(found, RuleSet) else found
    if hierarchies:
        changes["hierarchies"] = _hierarchies(hierarchies, problem.schema)
    model.set_params(policy=configure(policy, changes)).fit(table.X, table.y)
    sources = " and ".join(f"{key} {file.name}" for key, file in files.items())
    return attrs.evolve(model.fitted_, policy=f"{name}, with {sources}")


def _training_rows(model: PolicyClassifier, table: Domain) -> Problem:
    with warnings.catch_warnings(action="ignore", category=InputWarning):  # fit gives them
        return problem_of(model, table.X, table.y)


def _hierarchies(file: Path, schema: Schema) -> dict[str, nx.DiGraph]:
    """A file's graphs, with attributes and values spelled as the table spells them."""
    graphs = {}
    for name, graph in read_hierarchies(file).items():
        try:
            attribute = schema[match_names([name], schema.names).get(name, name)]
        except InputError as error:
            raise InputError(f"{file}: {error}") from None
        spellings = {node: _spelled(node, attribute.values) for node in graph}
        fresh = {node: text for node, text in spellings.items() if text not in graph}
        graphs[attribute.name] = nx.relabel_nodes(graph, fresh)
    return graphs


def _spelled(text: str, known: Sequence[str]) -> str:
    place = None if text in known else find_label(text, known)
    return text if place is None else known[place]
