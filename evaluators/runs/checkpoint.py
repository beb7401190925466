"""Finished runs, kept in a file as they arrive: a line of JSON each, after a versioned header."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from rulelearn.base import InputError, StrPath, warn, write_text
from rulelearn.base.files import append_text
from rulelearn.base.streams import is_stream

FORMAT = "rulelearn-checkpoint"
VERSION = 1
K = TypeVar("K")


class Checkpoint:
    """A checkpoint file's records, by key. It only grows, so a crash spoils at most one line."""

    def __init__(self, path: StrPath) -> None:
        self.path = Path(path).expanduser()
        if is_stream(str(self.path)):
            raise InputError(f"a checkpoint is read back, so it must be a file, not {path}")
        self.records: dict[str, dict[str, Any]] = {}
        self.sought = self.reused = 0
        try:
            text = self.path.read_bytes() if self.path.exists() else b""
        except OSError as error:
            raise InputError(f"cannot read the checkpoint {path}: {error.strerror}") from error
        if text.strip():
            self._read(text.splitlines())
        else:
            write_text(path, json.dumps({"format": FORMAT, "version": VERSION}))

    def _read(self, lines: list[bytes]) -> None:
        header = _parsed(lines[0])
        if header.get("format") != FORMAT:
            raise InputError(f"{self.path} is not a checkpoint; name a new file")
        if header.get("version") != VERSION:
            raise InputError(
                f"{self.path} is a checkpoint of version {header.get('version')!r}, and this "
                f"release reads version {VERSION}; name a new file"
            )
        entries = [_parsed(line) for line in lines[1:] if line.strip()]
        whole = [entry for entry in entries if entry.get("sum") == _sum(entry)]
        self.records = {entry["key"]: entry["record"] for entry in whole}
        if entries and not whole:
            warn(f"no run in {self.path} is whole, so all are run again")

    def find(self, keys: Mapping[K, str]) -> dict[K, dict[str, Any]]:
        """The records that the file held when it was opened, for those of `keys` that have one."""
        found = {task: self.records[key] for task, key in keys.items() if key in self.records}
        self.sought += len(keys)
        self.reused += len(found)
        return found

    def warn_if_unused(self) -> None:
        if self.records and not self.reused:
            warn(
                f"{self.path} holds only runs of other data, costs, policies or releases; "
                "they are kept, but none is reused"
            )

    def add(self, key: str, record: dict[str, Any]) -> None:
        """Append a record. The line break comes first, to end any line left half written."""
        entry = json.loads(json.dumps({"key": key, "record": record}))
        append_text(self.path, "\n" + json.dumps({**entry, "sum": _sum(entry)}))


def _sum(entry: dict[str, Any]) -> str:
    """A line's checksum. The recipe, with its `repr`, is part of the file format."""
    text = repr(json.dumps([entry.get("key"), entry.get("record")]))
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def _parsed(line: bytes) -> dict[str, Any]:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
