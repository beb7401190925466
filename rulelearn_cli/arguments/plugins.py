"""From `--policy` and `--set` to a policy."""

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

from evaluators import Policy
from policies import Loop
from policies.parameters import configure
from policies.registry import resolve
from rulelearn import InputError
from rulelearn.base import suggest

_WORDS = {"true": True, "false": False, "null": None}


def load_policy(spec: str, settings: Sequence[str] | None = None) -> str | Policy:
    """A built-in name, or FILE.py:NAME for a policy, its class or a steering function."""
    policy: Any = spec
    if ".py:" in spec:
        policy = as_policy(instance(spec))
    elif spec.endswith(".py"):
        raise InputError(f"say what to use from {spec}: --policy {spec}:NAME")
    resolved = resolve(policy)
    return configure(resolved, dict(map(setting, settings))) if settings else policy


def as_policy(named: Any) -> Any:
    return Loop(steer=named) if callable(named) and not isinstance(named, Policy) else named


def instance(spec: str) -> Any:
    """What FILE.py:NAME names; for a class, an instance of it."""
    named = _from_file(spec)
    try:
        return named() if isinstance(named, type) else named
    except TypeError as error:
        raise InputError(f"{spec} needs arguments; name an instance of it ({error})") from error


def setting(text: str) -> tuple[str, Any]:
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
