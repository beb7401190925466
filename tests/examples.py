"""How many examples a property test draws."""

from hypothesis import settings


def examples(number, **others):
    """Settings for that many in a full run, and for half as many in `make test`."""
    share = settings().max_examples / settings.get_profile("seeded").max_examples
    return settings(max_examples=round(number * share), **others)
