"""How a command gets a working Django."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import django
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connections

from venus.errors import Misconfigured
from venus.text import Phrase
from venus_site.data_folder import folder_lock


def load_site() -> None:
    os.umask(0o077)  # Databases and photos are for this user alone, wherever they are kept.
    # Not setdefault: a shell may still name another project's settings.
    os.environ["DJANGO_SETTINGS_MODULE"] = "venus_site.settings"
    django.setup()


def database_ping() -> None:
    with _own_connection():
        pass


@contextmanager
def _own_connection() -> Iterator[Any]:
    """Past the pool, which waits half a minute for a database that is down, and hides why."""
    database: Any = connections["default"]
    with (
        database.wrap_database_errors,
        closing(database.Database.connect(**database.get_connection_params())) as own,
    ):
        yield own


def migrate() -> None:
    try:
        with folder_lock(settings.VENUS.data_dir), _own_connection() as own:
            if settings.VENUS.database_url:
                # Machines that start together take turns. The lock ends with the connection.
                own.autocommit = True
                own.execute("SELECT pg_advisory_lock(hashtext('venus migrations'))")
            call_command("migrate", interactive=False, verbosity=0)
    except DatabaseError as error:
        message = Phrase(
            "The database cannot be used: {reason}\nCheck {name}.",
            reason=str(error).strip(),
            name="VENUS_DATABASE_URL" if settings.VENUS.database_url else "VENUS_DATA_DIR",
        )
        raise Misconfigured(message) from error
    finally:
        connections.close_all()


def open_site() -> None:
    load_site()
    migrate()
