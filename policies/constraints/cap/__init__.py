"""A certified cap on dangerous errors, around any policy."""

from policies.constraints.cap.policy import Capped, with_caps
