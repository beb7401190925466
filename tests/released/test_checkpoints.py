"""A release's checkpoint opens, and loses nothing.

Its runs are reused only by the very same code, since each key digests this project's source.
"""

import shutil
import warnings

import pytest

from tests.released.stored import RELEASES, resume


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_it_opens_and_its_runs_are_kept(release, tmp_path):
    path = shutil.copyfile(release / "checkpoint.jsonl", tmp_path / "runs.jsonl")
    then = path.read_bytes()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = resume(release, path)
    assert result.runs["status"].tolist() == ["ok"] * 4
    assert path.read_bytes().startswith(then)
    if path.read_bytes() != then:  # said only of runs that were read whole
        assert any("they are kept" in str(warning.message) for warning in caught)
