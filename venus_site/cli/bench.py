from pathlib import Path
from typing import Any

import click

from venus_site.cli._options import check_output, depth_option


@click.command()
@click.argument("scores", metavar="SCORES.csv", type=Path)
@depth_option
@click.option("--genre", metavar="G", help="Judge under this genre, rather than have it found.")
@click.option(
    "--measure",
    type=click.Choice(["total", "technical"]),
    default="total",
    help="The score to compare with people's.",
)
@click.option(
    "--taste", metavar="FILE", type=Path, help="Measure this taste's house score instead."
)
@click.option(
    "--sample",
    metavar="N",
    type=click.IntRange(0),
    default=10,
    show_default=True,
    help="Photos to judge repeatedly, and pairs to compare in both orders.",
)
@click.option(
    "--repeats",
    metavar="N",
    type=click.IntRange(1, 20),
    default=3,
    show_default=True,
    help="Runs for each of those photos.",
)
@click.option(
    "--html",
    metavar="FILE",
    type=Path,
    default="venus-bench.html",
    show_default=True,
    help="The page with plots.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of the table.")
def bench(scores: Path, html: Path, as_json: bool, **options: Any) -> None:
    """Measure the jury against people's scores. Run again, it goes on where it stopped.

    SCORES.csv has the columns `file` (relative to the CSV) and `score` (0-10).
    """
    from venus_site.cli._bench_report import page, table
    from venus_site.cli._benching import run_bench
    from venus_site.terminal import errors

    check_output(html, not_over=scores)
    figures, whole = run_bench(scores, **options)
    click.echo(figures.model_dump_json() if as_json else table(figures))
    html.write_text(page(figures), encoding="utf-8")
    errors.print(f"The plots are in {click.format_filename(html)}.")
    if not whole:
        raise SystemExit(1)
