"""A digest of data and code that is the same in every process, and changes with any edit."""

import copyreg
import dis
import hashlib
import importlib.util
import site
import sys
import sysconfig
import types
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

_OURS = ("rulelearn", "evaluators", "policies", "domains")
_PLAIN = (str, bytes, int, float, complex, bool, type(None), type(...))
_BOOKKEEPING = ("__dict__", "__weakref__", "__module__", "__doc__", "__slotnames__", "_abc_impl")
_GENERATED = ("__attrs_", "__dataclass_", "__annotat", "__firstlineno__", "__hash__")


def fingerprint(value: Any) -> str:
    """Raises TypeError for a value whose state cannot be read, such as an open file.

    A user's function counts by its code and by all that it refers to. Installed code counts by
    its name, version and source file. Files that a function reads while it runs are not seen.
    """
    return _Walk().digest(value)


class _Walk:
    def __init__(self) -> None:
        self._seen: dict[int, tuple[Any, str]] = {}  # holds each value, so that no id is reused

    def digest(self, value: Any) -> str:
        if type(value) in _PLAIN:
            return _hashed(value if isinstance(value, bytes) else repr(value).encode())
        if id(value) not in self._seen:
            self._seen[id(value)] = value, "cycle"
            parts = [type(value).__name__, *map(self.digest, self._parts(value))]
            self._seen[id(value)] = value, _hashed(" ".join(parts).encode())
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> Any:
        if type(value) in (list, tuple):
            return value
        if type(value) in (dict, types.MappingProxyType):
            return list(value.items())
        if isinstance(value, set | frozenset):
            return sorted(map(self.digest, value))
        if isinstance(value, pd.DataFrame):
            return [list(value.columns), *(column for _, column in value.items())]
        if isinstance(value, pd.Series):
            codes, distinct = pd.factorize(value.map(repr) if value.dtype == object else value)
            kinds = getattr(value.dtype, "categories", ())
            return [str(value.dtype), list(kinds), codes, np.asarray(distinct)]
        if isinstance(value, np.ndarray):
            data = repr(value.tolist()) if value.dtype.hasobject else value.tobytes()
            return [str(value.dtype), value.shape, data]
        return _code_parts(value) or _state(value)


def _code_parts(value: Any) -> list[Any] | None:
    if isinstance(value, types.CodeType):
        return [value.co_code, value.co_consts, value.co_names, value.co_exceptiontable]
    if isinstance(value, types.FunctionType):
        cells = [_contents(cell) for cell in value.__closure__ or ()]
        own = [value.__qualname__, value.__defaults__, value.__kwdefaults__, cells]
        if origin := _installed(value.__globals__.get("__name__")):
            return [origin, value.__qualname__, cells]
        return [*own, value.__code__, vars(value), *_referred(value)]
    if isinstance(value, type):
        if origin := _installed(value.__module__):
            return [origin, value.__qualname__]
        members = [
            (name, member)
            for name, member in sorted(vars(value).items())
            if name not in _BOOKKEEPING and not name.startswith(_GENERATED)
        ]
        return [value.__qualname__, value.__bases__, members]
    if isinstance(value, types.ModuleType):
        return [_installed(value.__name__) or _source(getattr(value, "__file__", None))]
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, cached_property):
        return [value.func]
    if isinstance(value, types.MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, types.MemberDescriptorType | types.GetSetDescriptorType):
        return [value.__name__]
    inner = getattr(value, "__wrapped__", None)  # static methods, cached and compiled functions
    return [inner] if isinstance(inner, types.FunctionType) else None


def _contents(cell: types.CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return None


def _referred(function: types.FunctionType) -> Iterator[tuple[str, Any]]:
    """The globals that a function names, and what it may take from the user's other modules."""
    if function.__code__.co_filename.startswith("<attrs generated"):
        defaults = function.__globals__.items()
        yield from ((n, v) for n, v in defaults if n.startswith(("__attr_factory", "__attr_conv")))
        return
    codes = list(_nested(function.__code__))
    names = sorted({name for code in codes for name in code.co_names})
    spaces = [function.__globals__]
    for space in spaces:
        for name in filter(space.__contains__, names):
            yield name, (value := space[name])
            theirs = isinstance(value, types.ModuleType) and not _installed(value.__name__)
            if theirs and all(vars(value) is not seen for seen in spaces):
                spaces.append(vars(value))
    for code in codes:
        imports = [
            step.argval for step in dis.get_instructions(code) if step.opname == "IMPORT_NAME"
        ]
        yield from ((name, _importable(name.partition(".")[0])) for name in imports)


def _importable(name: str) -> list[str]:
    """The source of a module that a function imports as it runs; of a user's package, all of it."""
    try:
        origin = getattr(importlib.util.find_spec(name), "origin", None) or ""
    except (ImportError, ValueError):
        return []
    if _in_library(origin) or Path(origin).name != "__init__.py":
        return [_source(origin)]
    return [_source(str(file)) for file in sorted(Path(origin).parent.rglob("*.py"))]


def _nested(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _nested(constant)


def _state(value: Any) -> list[Any]:
    """What pickle would keep."""
    reduce = copyreg.dispatch_table.get(type(value))
    reduced = reduce(value) if reduce else value.__reduce_ex__(4)
    if isinstance(reduced, str):
        return [_installed(getattr(value, "__module__", None)), reduced]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]


def is_users(module: str | None) -> bool:
    """Whether a module is the user's own: not Python's, a library's or this project's."""
    return _installed(module) is None


def _installed(name: str | None) -> str | None:
    """What identifies a module of Python, of a library or of this project; None for a user's."""
    module = sys.modules.get(name or "")
    if module is None or name == "__main__":
        return None
    top, file = module.__name__.partition(".")[0], getattr(module, "__file__", None)
    if top in sys.stdlib_module_names and (file is None or _in_library(file)):
        return f"{name} {sys.version_info[:2]}"
    if file and top in _OURS and Path(file).is_relative_to(Path(__file__).parents[2] / top):
        return f"{name} {_project()}"
    if file and _in_library(file):
        return f"{name} {getattr(sys.modules[top], '__version__', '')} {_source(file)}"
    return None


@cache
def _in_library(file: str) -> bool:
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return any(Path(file).is_relative_to(folder) for folder in folders)


@cache
def _project() -> str:
    root = Path(__file__).parents[2]
    files = sorted(file for name in _OURS for file in (root / name).rglob("*.py"))
    return _hashed("".join(_source(str(file)) for file in files).encode())


def _source(file: str | None) -> str:
    return _hashed(Path(file).read_bytes()) if file and Path(file).is_file() else ""


def _hashed(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=16).hexdigest()
