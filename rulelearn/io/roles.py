"""The parts that a file gives to its columns, which a frame carries on to a fit."""

import attrs
import pandas as pd

from rulelearn.base import checks

_ROLES = "rulelearn.roles"


@attrs.frozen
class Roles:
    """The columns that hold the class and the weights, and those that no model may test."""

    target: str | None = None
    weights: str | None = None
    unused: tuple[str, ...] = attrs.field(default=(), converter=checks.as_tuple)
    weights_as: str | None = None

    def attach(self, frame: pd.DataFrame) -> pd.DataFrame:
        if self != Roles():
            frame.attrs[_ROLES] = attrs.asdict(self)
        return frame

    @classmethod
    def of(cls, frame: object) -> "Roles":
        """Those of a frame from `read_table`, for the columns that it still has."""
        if not isinstance(frame, pd.DataFrame) or _ROLES not in frame.attrs:
            return cls()
        roles = cls(**frame.attrs[_ROLES])
        weighted = roles.weights in frame
        return cls(
            roles.target if roles.target in frame else None,
            roles.weights if weighted else None,
            tuple(name for name in roles.unused if name in frame),
            roles.weights_as if weighted else None,
        )
