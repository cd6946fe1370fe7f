"""A benchmark's table, whose missed rows decide its exit status."""

import sys
from typing import NamedTuple, NoReturn

from rich.console import Console
from rich.table import Table


class Finding(NamedTuple):
    name: str
    measured: object
    must: str = ""
    met: bool = True


def none_of(name: str, count: int) -> Finding:
    return Finding(name, count, "0", count == 0)


def conclude(title: str, findings: list[Finding]) -> NoReturn:
    table = Table("", "Measured", "Must", "", title=title)
    for name, measured, must, met in findings:
        table.add_row(name, str(measured), must, "MISSED" if not met else "met" if must else "")
    Console(width=100).print(table)
    sys.exit(0 if all(finding.met for finding in findings) else 1)
