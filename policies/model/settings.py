"""The parameters that a model was fitted with, kept so that a loaded one is refitted alike."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import attrs

from policies.parameters import configure, settings
from policies.registry import POLICIES, resolve
from rulelearn import InputError, released
from rulelearn.base import Label, as_text, plain

_SCALARS = (str, int, float, bool, type(None))


def _optional(default: Any = None) -> Any:
    return attrs.field(default=default, metadata=released.OPTIONAL)


@attrs.frozen(kw_only=True)
class Settings:
    """A classifier's parameters, but for the costs, caps and limits that a model holds anyway.

    `policy` names a built-in one, which `changes` turns into the one that was used. It is None
    for any other policy, since a model file names no code.
    """

    policy: str | None = _optional()
    changes: dict[str, Any] | None = _optional()
    types: dict[str, str | list[Label]] | None = _optional()
    ignore: tuple[str, ...] = _optional(())
    hidden: float | None = _optional()
    budget: float | None = _optional()
    weight_column: str | None = _optional()
    weights_as: str | None = _optional()
    random_state: int | None = _optional(0)

    def __attrs_post_init__(self) -> None:
        self.parameters()  # refuses an unknown policy or setting

    @classmethod
    def of(cls, model: Any) -> "Settings":
        """A generator given as the seed cannot be stored, so the default stands for it."""
        name, changes = min(_recipes(model.policy), key=lambda r: len(r[1]), default=(None, {}))
        ignore = [model.ignore] if isinstance(model.ignore, str) else model.ignore
        seed = plain(model.random_state)
        return cls(
            policy=name,
            changes=changes or None,
            types={str(n): _stored_type(kind) for n, kind in (model.types or {}).items()} or None,
            ignore=tuple(map(str, ignore)),
            hidden=_finite(model.hidden),
            budget=_finite(model.budget),
            weight_column=None if model.weight_column is None else str(model.weight_column),
            weights_as=model.weights_as,
            random_state=seed if seed is None or type(seed) is int else 0,
        )

    def parameters(self) -> dict[str, Any]:
        """Those that differ from a classifier's defaults, by their names there."""
        own = attrs.asdict(self, filter=lambda field, value: value != field.default)
        own |= {"ignore": list(self.ignore)} if self.ignore else {}
        if changes := own.pop("changes", None):
            values = {path: tuple(v) if isinstance(v, list) else v for path, v in changes.items()}
            own["policy"] = configure(resolve(self.policy), values)
        return own


def _recipes(policy: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each built-in policy that plain settings turn into this one, with those settings."""
    if isinstance(policy, str):
        yield policy, {}
        return
    own = {path: plain(value) for path, value in settings(policy) if _is_plain(plain(value))}
    for name, base in POLICIES.items():
        if type(base) is type(policy):
            usual = {path: (type(value), value) for path, value in settings(base)}
            changes = {path: v for path, v in own.items() if usual.get(path) != (type(v), v)}
            with suppress(InputError):
                if configure(base, changes) == policy:
                    yield name, changes


def _is_plain(value: Any) -> bool:
    if type(value) is tuple:
        return all(type(item) is not tuple and _is_plain(item) for item in value)
    return type(value) in _SCALARS and (type(value) is not float or _finite(value) is not None)


def _finite(number: Any) -> float | None:
    """JSON has no infinity, and an infinite budget is none."""
    return float(number) if number is not None and abs(number) < float("inf") else None


def _stored_type(kind: Any) -> str | list[Label]:
    """A kind's name, or the levels of an ordinal column."""
    if isinstance(kind, str):
        return kind
    return [level if isinstance(level, Label) else as_text(level) for level in map(plain, kind)]
