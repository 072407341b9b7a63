"""The one SQLite file that holds the user's drafts, history and corrections."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from step_index.errors import UserError
from step_index.folders import data_folder

VERSION = 1
SCHEMA = """
CREATE TABLE IF NOT EXISTS lessons (
    id INTEGER PRIMARY KEY, project TEXT NOT NULL, request TEXT NOT NULL, definition TEXT NOT NULL,
    step TEXT NOT NULL, slot_values TEXT NOT NULL, UNIQUE (project, request)
);
CREATE TABLE IF NOT EXISTS chats (
    id TEXT PRIMARY KEY, project TEXT NOT NULL, revision INTEGER NOT NULL, title TEXT NOT NULL,
    steps INTEGER NOT NULL, saved INTEGER NOT NULL, updated TEXT NOT NULL, state TEXT NOT NULL,
    owner TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS chat_entries (
    chat TEXT NOT NULL, number INTEGER NOT NULL, entry TEXT NOT NULL, PRIMARY KEY (chat, number)
);
CREATE TABLE IF NOT EXISTS results (
    project TEXT NOT NULL, id TEXT NOT NULL, result TEXT NOT NULL, times INTEGER NOT NULL,
    batch INTEGER NOT NULL, PRIMARY KEY (project, id)
);
CREATE TABLE IF NOT EXISTS reports (project TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (project, id));
CREATE TABLE IF NOT EXISTS proposals (
    project TEXT NOT NULL, id TEXT NOT NULL, decision TEXT NOT NULL, proposal TEXT NOT NULL,
    PRIMARY KEY (project, id)
);
"""


@contextmanager
def connect() -> Iterator[sqlite3.Connection]:
    """One transaction: committed when the block ends, rolled back if it raises."""
    path = data_folder() / "bddassist.sqlite3"
    try:
        with closing(sqlite3.connect(path, timeout=30)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise UserError(f"{path} was written by a newer bddassist.", "Upgrade bddassist to open it.")
            if version < VERSION:
                connection.executescript(
                    f"BEGIN IMMEDIATE; {SCHEMA} PRAGMA user_version = {VERSION}; COMMIT;"
                )
            with connection:
                yield connection
    except sqlite3.DatabaseError as error:
        raise UserError(
            f"Your saved work in {path} cannot be used: {error}.",
            "Check that the disk has room and the file may be written. If it is damaged, move it aside.",
        ) from error
