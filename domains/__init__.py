"""Data sets with their costs, and scripted studies."""

from domains.catalogue import Domain, load
from domains.dispatch import simulate_dispatch
from domains.insurance import simulate_insurance

__all__ = ["Domain", "load", "simulate_dispatch", "simulate_insurance"]
