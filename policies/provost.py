"""Provost's two loops, and the single pass that he asks about."""

from policies.loop import Loop
from policies.steering import HillClimb, WidenBeam, once
from rulelearn.bias import Bias

HILL_CLIMB = Loop(steer=HillClimb())

# Small disjuncts: a rule may rest on two clean cases, whose corrected certainty is 0.75.
WIDEN_BEAM = Loop(steer=WidenBeam(), bias=Bias(min_positive=0, min_certainty=0.75, beam_width=4))

PRUNE_ONCE = Loop(steer=once, bias=Bias(min_positive=0.005, min_certainty=0.75, beam_width=100))
