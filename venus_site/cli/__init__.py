"""The `venus` command. Each subcommand imports what it needs when it runs, so all start fast."""

import pkgutil
from importlib import import_module
from typing import Any

import click

from venus.errors import VenusError


class Commands(click.Group):
    """Each public module of this package holds the command of the same name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [m.name for m in pkgutil.iter_modules(__path__) if not m.name.startswith("_")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except VenusError as error:
            raise click.ClickException(error.message) from error


@click.group(cls=Commands)
@click.version_option(package_name="venus")
def main() -> None:
    """A jury for photographs."""
