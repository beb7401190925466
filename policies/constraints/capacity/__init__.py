"""Learning under a limit on an action's share of the cases."""

from policies.constraints.capacity.policy import Capacity, with_capacity
