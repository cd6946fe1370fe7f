#!/usr/bin/env python
"""Django's own commands, on the same settings and data as `venus`."""

from django.core.management import execute_from_command_line

from venus.errors import VenusError
from venus_site.startup import load_site

if __name__ == "__main__":
    try:
        load_site()
    except VenusError as error:
        raise SystemExit(error.message) from error
    execute_from_command_line()
