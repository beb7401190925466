import io
import warnings

import pandas as pd
import pytest

from rulelearn import InputWarning, read_table


@pytest.fixture(autouse=True)
def _no_unexpected_warning():
    with warnings.catch_warnings():
        warnings.simplefilter("error", InputWarning)
        yield


@pytest.fixture(scope="session")
def read():
    """Read text or bytes as a file."""

    def read(content, **options):
        data = content.encode() if isinstance(content, str) else content
        return read_table(io.BytesIO(data), **options)

    return read


@pytest.fixture(scope="session")
def values():
    """A frame as plain lists, with None for a gap."""
    return lambda frame: {
        name: [None if pd.isna(cell) else cell for cell in frame[name]] for name in frame
    }
