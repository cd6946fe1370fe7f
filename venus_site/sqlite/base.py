"""SQLite, with a process's writers waiting in line.

SQLite's own waiters sleep and try again, so among hundreds some never get a turn, and end in
"database is locked".
"""

import threading
from collections.abc import Callable
from typing import Any

from django.db.backends.sqlite3 import base

LONGEST_WAIT_SECONDS = 120
"""After it, SQLite's own timeout decides, so that a deadlock ends in an error."""

_turn = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    _has_turn = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._in_turn)

    def _in_turn(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if self.connection.in_transaction or sql.startswith(("SELECT", "PRAGMA", "BEGIN DEFERRED")):
            return execute(sql, *rest)
        self._has_turn = self._has_turn or _turn.acquire(timeout=LONGEST_WAIT_SECONDS)
        try:
            return execute(sql, *rest)
        finally:
            if not self.connection.in_transaction:
                self._give_way()

    def _give_way(self) -> None:
        if self._has_turn:
            self._has_turn = False
            _turn.release()

    def commit(self) -> None:
        super().commit()  # If it fails, a rollback follows.
        self._give_way()

    def rollback(self) -> None:
        super().rollback()  # If it fails, the connection is closed.
        self._give_way()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._give_way()
