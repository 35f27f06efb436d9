"""A list of notes, kept in SQLite."""

import sqlite3
from pathlib import Path

MIGRATIONS = Path(__file__).parent.parent / "db" / "migrations"


def create(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path)
    for migration in sorted(MIGRATIONS.glob("*.sql")):
        database.executescript(migration.read_text())
    return database
