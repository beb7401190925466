"""Data sets with their costs, and scripted studies."""

from domains.catalogue import Domain, load

__all__ = ["Domain", "load"]
