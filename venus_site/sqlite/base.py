"""SQLite, with a process's writers waiting in line, and a pool of connections for the server.

SQLite's own waiters sleep and try again, so among hundreds some never get a turn, and end in
"database is locked".
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from sqlite3 import Connection
from typing import Any

from django.db.backends.sqlite3 import base

LONGEST_WAIT_SECONDS = 120
"""After it, SQLite's own timeout decides, so that a deadlock ends in an error."""

SPARE_CONNECTIONS = 16

_turn = threading.Lock()
_spares: list[Connection] | None = None


@contextmanager
def connections_reused() -> Iterator[None]:
    """Each request has a new thread, and a new connection would read the whole schema again."""
    global _spares
    _spares = spares = list[Connection]()
    try:
        yield
    finally:
        _spares = None
        for connection in spares:
            connection.close()


class DatabaseWrapper(base.DatabaseWrapper):
    _has_turn = False
    _may_be_reading = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._in_turn)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        with suppress(IndexError):
            return (_spares or []).pop()
        return super().get_new_connection(conn_params)

    def chunked_cursor(self) -> Any:
        # One that is left unfinished would show the connection's next user an old snapshot.
        self._may_be_reading = True
        return super().chunked_cursor()

    def _close(self) -> None:
        spares = _spares
        clean = not (self.errors_occurred or self._may_be_reading or self.connection.in_transaction)
        self._may_be_reading = False
        if clean and spares is not None and len(spares) < SPARE_CONNECTIONS:
            spares.append(self.connection)
        else:
            super()._close()  # type: ignore[misc]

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
