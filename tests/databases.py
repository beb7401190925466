"""The three databases that exported SQL is executed on."""

import os
import sqlite3
from datetime import date

import duckdb
import pandas as pd
import psycopg
import pytest

from rulelearn import encode
from rulelearn.notation.exports.sql import to_sql

DOUBLE = "DOUBLE PRECISION"


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


class Database:
    def __init__(self, dialect):
        self.dialect = dialect
        if dialect == "postgres":
            address = os.environ.get("RULELEARN_POSTGRES")
            if not address:
                pytest.skip(
                    "there is no PostgreSQL; .ci/run starts one and sets RULELEARN_POSTGRES"
                )
            self.connection = psycopg.connect(
                address, autocommit=True, cursor_factory=psycopg.RawCursor
            )
        else:
            self.connection = (sqlite3 if dialect == "sqlite" else duckdb).connect(":memory:")

    def store(self, table, frame, types, *, nan=None):
        """A temporary table, with each row's number first."""
        columns = ", ".join(f"{quoted(c)} {kind}" for c, kind in zip(frame, types, strict=True))
        self.connection.execute(f"DROP TABLE IF EXISTS {quoted(table)}")
        self.connection.execute(f"CREATE TEMP TABLE {quoted(table)} (n INTEGER, {columns})")
        rows = [[n, *row] for n, row in enumerate(frame.astype(object).to_numpy().tolist())]
        cells, width = [self.cell(value, nan) for row in rows for value in row], len(types) + 1
        marks = [f"${n + 1}" if self.dialect == "postgres" else "?" for n in range(len(cells))]
        values = ", ".join(
            f"({', '.join(marks[n : n + width])})" for n in range(0, len(cells), width)
        )
        self.connection.execute(f"INSERT INTO {quoted(table)} VALUES {values}", cells)

    def cell(self, value, nan):
        if pd.isna(value):
            return nan if isinstance(value, float) else None
        return str(value) if isinstance(value, date) else value

    def answers(self, sql, width=2):
        rows = self.connection.execute(sql).fetchall()
        return [row[-width:] for row in sorted(rows, key=lambda row: row[0])]

    def check(self, rules, schema, frame, table="cases"):
        deciders = rules.decide(encode(frame, schema))
        expected = [(rules.actions[rules.verdicts[place]], place + 1) for place in deciders]
        if any(rules.names):
            expected = [(action, number, rules.names[number - 1]) for action, number in expected]
        sql = to_sql(rules, schema, dialect=self.dialect, table=table)
        assert self.answers(sql, len(expected[0])) == expected
