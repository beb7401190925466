"""The request that both simulators take."""

import attrs
import numpy as np

from rulelearn.base import checks


@attrs.frozen
class Sample:
    rows: int = attrs.field(validator=checks.whole(1))
    seed: int = attrs.field(validator=checks.whole(0))

    def generator(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)
