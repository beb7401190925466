"""Provost's two loops, and the single pass that he asks about."""

from typing import Any

from policies.loop.loop import Loop
from policies.loop.steering.strategies import HillClimb, WidenBeam, once
from rulelearn import AtEqualCosts, Bias

HILL_CLIMB = Loop(steer=HillClimb())

# Small disjuncts: a rule may rest on two clean cases, whose corrected certainty is 0.75. The tight
# limit on negatives keeps a wide, impure rule from being accepted before it is specialised.
_SMALL: dict[str, Any] = {"max_negative": 0.01, "min_certainty": AtEqualCosts(0.75)}

WIDEN_BEAM = Loop(steer=WidenBeam(), bias=Bias(min_positive=0, beam_width=4, **_SMALL))
PRUNE_ONCE = Loop(steer=once, bias=Bias(min_positive=0.005, beam_width=100, **_SMALL))
