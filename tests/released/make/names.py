"""The names that a release offers: in `__all__`, in the docs, and in the studies' scripts."""

import ast
import inspect
import re
from importlib import import_module
from pathlib import Path

import attrs

from domains.studies import catalogue
from tests.released.interface import find

ROOT = Path(__file__).parents[3]
OURS = ("rulelearn", "evaluators", "policies", "domains")
LISTING = (*OURS, "rulelearn.io", "policies.testing", "domains.studies")
IN_PROSE = (
    "evaluators.consult:consult",
    "policies.operators:CHOICES",
    "policies.operators:STANDARD",
    "policies.operators:ScaleCoverage",
    "policies.operators:keep_every_rule",
    "policies.rounds:more_evidence",
    "policies.steering:once",
    "rulelearn.inspection:inspect_table",
)


def is_ours(module):
    return module.partition(".")[0] in OURS


def released():
    names = {f"{module}:{name}" for module in LISTING for name in import_module(module).__all__}
    sources = [inspect.getsource(catalogue.script(name)) for name in catalogue.NAMES]
    for page in (ROOT / "README.md", *(ROOT / "docs").rglob("*.md")):
        sources += re.findall(r"^```python.*?\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    names.update(IN_PROSE, *map(used, sources))
    return sorted(names.union(*map(members, names)))


def used(source):
    """What a program imports from this project, and what it takes from the modules among that."""
    nodes = list(ast.walk(ast.parse(source)))
    imported = {
        alias.asname or alias.name: f"{node.module}:{alias.name}"
        for node in nodes
        if isinstance(node, ast.ImportFrom) and is_ours(node.module)
        for alias in node.names
    }
    modules = {local for local, name in imported.items() if inspect.ismodule(find(name))}
    return {*imported.values()} | {
        f"{imported[node.value.id]}.{node.attr}"
        for node in nodes
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in modules
    }


def members(name):
    if not inspect.isclass(value := find(name)):
        return set()
    own = {member for base in value.__mro__ if is_ours(base.__module__) for member in vars(base)}
    own.update(attrs.fields_dict(value) if attrs.has(value) else ())
    return {
        f"{name}.{member}"
        for member in own
        if member == "__call__" or not re.fullmatch(r"_.*|set_\w+_request", member)  # sklearn's
    }
