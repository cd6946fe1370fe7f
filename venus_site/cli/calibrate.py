from pathlib import Path

import click

from venus_site.cli._options import check_output, depth_option


@click.command()
@click.argument("scores", metavar="SCORES.csv", type=Path)
@click.option("--out", metavar="FILE", type=Path, required=True, help="The taste file to write.")
@depth_option
def calibrate(scores: Path, out: Path, depth: str) -> None:
    """Fit a taste to your own scores, for `venus review --taste`.

    SCORES.csv has the columns `file` (relative to the CSV) and `score` (0-10).
    """
    from venus.learning import Rated, fit_taste
    from venus_site.cli._kept import Job, KeptReviews
    from venus_site.cli._scores import read_scores
    from venus_site.terminal import errors

    check_output(out, not_over=scores)
    photos, whole = read_scores(scores)
    finished = KeptReviews(depth=depth, genre=None).run([Job((photo,)) for photo in photos])
    ratings = [Rated(done.evidence, job.photos[0].score) for job, done in finished.items()]
    taste = fit_taste(ratings, source=click.format_filename(scores.name))
    out.write_text(taste.dumps(), encoding="ascii")

    trial = taste.trial
    click.echo(
        f"Fitted on {taste.fitted_on.photos} photos, and written to {click.format_filename(out)}."
    )
    click.echo(
        f"Spearman with your scores in cross-validation: {trial.taste:.2f} for the house score, "
        f"{trial.jury:.2f} for the jury's total."
    )
    if not trial.wins:
        rival = "the jury's total" if trial.beats_chance else "chance"
        errors.print(f"This taste did no better than {rival}. Score more photos before you use it.")
    if taste.fitted_on.image_model is None:
        errors.print("The image model was not available, so it rests on measurements alone.")
    if max(photo.score for photo in photos) <= 1:
        errors.print("No score is above 1, so house scores will be coarse. Rescale to 0-10.")
    if not whole or len(finished) < len(photos):
        raise SystemExit(1)
