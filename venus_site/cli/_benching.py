"""`venus bench` at work."""

from collections import defaultdict
from pathlib import Path

from venus.errors import Refused
from venus.genres import genre_named
from venus.learning import Taste
from venus.learning.bench import Bench, Result, bench_of, order_of, repeats_of
from venus.learning.fitting import check_ratings
from venus.text import Phrase
from venus.usage import total_usage
from venus_site.cli._kept import Finished, Job, KeptReviews
from venus_site.cli._scores import read_scores


def run_bench(
    sheet: Path,
    *,
    depth: str,
    genre: str | None,
    measure: str,
    taste: Path | None,
    sample: int,
    repeats: int,
) -> tuple[Bench, bool]:
    """The figures, and whether they rest on every photo."""
    house = Taste.load(taste) if taste else None
    reviews = KeptReviews(depth=depth, genre=genre and genre_named(genre).key)
    photos, whole = read_scores(sheet)
    # They are in the order of their hashes, so the first few are a fair sample.
    jobs = [Job((photo,)) for photo in photos]
    jobs += [Job((photo,), run) for photo in photos[:sample] for run in range(1, repeats)]
    jobs += [Job(pair) for pair in zip(photos[::2], photos[1::2], strict=False)][:sample]
    finished = reviews.run(jobs)

    def score_of(done: Finished) -> float:
        score = house.score(done.evidence) if house else getattr(done.verdict, measure)
        if score is None:
            raise Refused(Phrase("This taste needs the image model. Run `venus doctor`."))
        return score

    results, comparisons, runs = [], [], defaultdict(list)
    for job, done in finished.items():
        photo, *others = job.photos
        if others:
            comparisons.append(done.verdict)
            continue
        runs[photo].append(score_of(done))
        if job.run == 0:
            results.append(Result.of(photo.name, photo.score, score_of(done), done.verdict))
    check_ratings([result.people for result in results])
    figures = bench_of(
        sorted(results, key=lambda result: result.file),
        judge=", ".join(reviews.engine.judges),
        depth=depth,
        measured="house_score" if house else measure,
        repeats=repeats_of(list(runs.values())),
        order=order_of(comparisons),
        usage=total_usage(done.verdict.usage for done in finished.values()),
    )
    return figures, whole and len(finished) == len(jobs)
