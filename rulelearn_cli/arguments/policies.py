"""From `--policy` and `--set` to policies, built in or from a user's own Python file."""

import ast
import importlib.util
import json
import sys
import traceback
import zlib
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from evaluators import LeastRisk, Policy
from evaluators.comparison.contenders.adapters import unused
from policies import Loop
from policies.parameters import configure, settings
from policies.registry import resolve
from rulelearn.base import InputError, suggest

_WORDS = {"true": True, "false": False, "null": None}


def load_policy(spec: str, changes: Sequence[str] | None = None) -> str | Policy:
    """A built-in name, or FILE.py:NAME for a policy, its class or a steering function."""
    resolved = resolve(policy := _named(spec))
    return configure(resolved, dict(map(_setting, changes))) if changes else policy


def _named(spec: str) -> Any:
    """What `--policy` names. A class gives an instance, and a steering function a loop."""
    if spec.endswith(".py") and ".py:" not in spec:
        raise InputError(f"say what to use from {spec}: --policy {spec}:NAME")
    named: Any = _from_file(spec) if ".py:" in spec else spec
    try:
        named = named() if isinstance(named, type) else named
    except TypeError as error:
        raise InputError(f"{spec} needs arguments; name an instance of it ({error})") from error
    steers = callable(named) and not (isinstance(named, Policy) or _is_classifier(named))
    return Loop(steer=named) if steers else named


def load_contenders(specs: Sequence[str], changes: Sequence[str]) -> dict[str, Any]:
    """The policies and classifiers to compare, by label. Each `--set` changes all that have it."""
    if not specs:
        raise InputError("say what to compare: --policy A --policy B")
    found: dict[str, Any] = {}
    for spec in specs:
        found[unused(_label(spec, specs), found)] = (_named if ".py:" in spec else load_policy)(
            spec
        )
    for key, value in map(_setting, changes):
        path = "." + key.replace("__", ".").replace("-", "_")
        paths = {label: _paths(contender) for label, contender in found.items()}
        takers = [label for label in found if any(f".{p}".endswith(path) for p in paths[label])]
        if not takers:
            known = dict.fromkeys(p.rpartition(".")[2] for own in paths.values() for p in own)
            raise InputError(f"none of the policies has a parameter {key!r}; {suggest(key, known)}")
        found |= {label: configure(resolve(found[label]), {key: value}) for label in takers}
    return found


def _label(spec: str, specs: Sequence[str]) -> str:
    """A contender's label: the NAME of FILE.py:NAME, or all of it if the name is ambiguous."""
    name = spec.rpartition(".py:")[2]
    shared = any(other != spec and other.rpartition(".py:")[2] == name for other in specs)
    return spec if shared or name == "policy" else name


def _is_classifier(contender: Any) -> bool:
    return hasattr(contender, "fit") or isinstance(contender, LeastRisk)


def has_setting(policy: str | Policy, name: str) -> bool:
    return any(path.rpartition(".")[2] == name for path in dict(settings(resolve(policy))))


def _paths(contender: Any) -> list[str]:
    return [] if _is_classifier(contender) else [path for path, _ in settings(resolve(contender))]


def _setting(text: str) -> tuple[str, Any]:
    key, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise InputError(f"--set takes KEY=VALUE, not {text!r}")
    if ".py:" in value:
        return key, _from_file(value)
    if value.lower() in _WORDS:
        return key, _WORDS[value.lower()]
    for parse in (json.loads, ast.literal_eval):
        try:
            return key, parse(value)
        except (ValueError, SyntaxError):
            continue
    return key, value


def _from_file(spec: str) -> Any:
    path, _, name = spec.rpartition(":")
    module = _module(Path(path))
    if not hasattr(module, name):
        public = [known for known in vars(module) if not known.startswith("_")]
        raise InputError(f"{path} defines no {name!r}; {suggest(name, public)}")
    return getattr(module, name)


def _module(path: Path) -> ModuleType:
    """Run a user's file under a private name, so that even `policies.py` shadows nothing.

    Workers cannot import that name, so they are sent its code. Cached bytecode is passed over,
    as it misses an edit made within the same second. Its folder goes last on the path, so
    that it can import the files beside it.
    """
    name = f"_rulelearn_user_{zlib.crc32(bytes(path.resolve())):08x}"
    spec = importlib.util.spec_from_file_location(name, path)
    if not path.is_file() or spec is None or spec.loader is None:
        raise InputError(f"there is no file {path}")
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    cloudpickle.register_pickle_by_value(module)
    try:
        exec(compile(path.read_bytes(), str(spec.origin), "exec"), vars(module))
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == spec.origin]
        raise InputError(f"{path}{''.join(lines[-1:])}: {type(error).__name__}: {error}") from error
    return module
