"""`intricacy scores`: from raw ratings to one score per image."""

from collections.abc import Iterable
from dataclasses import asdict
from enum import StrEnum
from importlib import import_module
from json import dumps
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Annotated

import typer

from intricacy.cli.describing import describing, read
from intricacy.cli.options import check_output, say
from intricacy.errors import InputError

if TYPE_CHECKING:
    from intricacy.scoring import Quality, RaterModel, Reliability, Scores
    from intricacy.tables import Description


class Estimator(StrEnum):
    ADJUSTED = "adjusted"
    ZSCORE = "zscore"
    P913 = "p913"


ESTIMATOR_HELP = (
    "Z-scores adjusted for who saw which images (the default), the paper's plain z-scores, or the "
    "rater model of ITU-T P.913."
)
OUTLIER_HELP = "Drop z-scores further than this many SDs from an image's mean. By default, 2."


def outlier_limit(given: float | None, estimator: Estimator | None) -> float:
    from intricacy.scoring import OUTLIER_SD

    # The commands in an archive spell out the default, whatever the estimator.
    if given not in (None, OUTLIER_SD) and estimator is Estimator.P913:
        raise InputError("--outlier-sd has no effect with --estimator p913, which drops no rating.")
    return OUTLIER_SD if given is None else given


@describing
def scores(
    ratings: Annotated[list[Path], typer.Argument(help="Tables of ratings, or folders of them.")],
    stated: "Description",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A .csv, .xlsx, .xls or .json file for the scores."),
    ] = None,
    participants_output: Annotated[
        Path | None, typer.Option(help="A file for the table of each participant's quality.")
    ] = None,
    estimator: Annotated[
        Estimator, typer.Option(help=ESTIMATOR_HELP, show_default=False)
    ] = Estimator.ADJUSTED,
    outlier_sd: Annotated[float | None, typer.Option(help=OUTLIER_HELP)] = None,
    json: Annotated[
        bool, typer.Option("--json", help="Print scores, reliability and participants as JSON.")
    ] = False,
) -> None:
    """Score each image from raw ratings, and say how reliable the scores are.

    The table goes to standard output unless -o names a file. The summary goes to standard error.
    """
    from concurrent.futures import ThreadPoolExecutor

    from intricacy import scoring, tables

    for path in (output, participants_output):
        tables.table_format(path)
        check_output(path)
        if path and path.exists() and any(map(path.samefile, ratings)):
            raise InputError(f"{path} holds the ratings. Choose another file to write to.")
        if path and any(folder.resolve() in path.resolve().parents for folder in ratings):
            raise InputError(f"{path} would be read as ratings. Write it outside their folder.")
    if output and participants_output and output.resolve() == participants_output.resolve():
        raise InputError("The scores and the participants each need a file of their own.")
    limit = outlier_limit(outlier_sd, estimator)
    # The intervals need it. It loads while the file is parsed, which leaves Python idle.
    Thread(target=import_module, args=["scipy.special"]).start()
    try:
        reading = read(ratings, stated, "ratings")
    except tables.UnsettledError as error:
        means = tables.Way("", "`fit` and `report` take a column of means with --score-column.")
        ways = (means if way.part == "score" else way for way in error.ways)
        raise tables.UnsettledError(error.cause, *ways) from None
    given = reading.ratings
    assert given is not None
    assert reading.summary
    found = scoring.estimate(given, limit, estimator.value)
    result, model = found.scores, found if isinstance(found, scoring.RaterModel) else None
    if not result.images:
        reasons = " or ".join(sorted(set(result.left_out.values())))
        raise InputError(f"Nothing can be scored: every participant {reasons}.")
    is_listed = json or participants_output
    with ThreadPoolExecutor(1) as other_core:
        estimating = other_core.submit(scoring.reliability_of, found)
        quality = scoring.participant_quality(given, only_flagged=not is_listed, estimator=found)
    agreement = estimating.result()
    people = [_participant(person, result, model) for person in quality] if is_listed else []

    if output or not json:
        tables.write_table(output, *_table(result, reading.groups))
    if participants_output:
        rows = [list(person.values()) for person in people]
        tables.write_table(participants_output, list(people[0]), rows)
    if json:
        document = {
            "version": scoring.VERSION,
            "estimator": estimator,
            "read": reading.summary.to_json(),
            "description": reading.description.to_json(),
            "reliability": agreement and asdict(agreement),
            "participants": people,
            "scores": tables.records(*_table(result, reading.groups)),
        }
        print(dumps(document, indent=2))

    say(f"Scored {len(result.images):,} images from {result.participants:,} participants.")
    if repeats := len(given.repeats[0]):
        say(f"Repeated showings, which only measure consistency: {repeats:,}.")
    for reason in sorted(set(result.left_out.values())):
        _say_names(
            f"Left out, as they {reason}", [n for n, r in result.left_out.items() if r == reason]
        )
    if len(result.images) < len(given.images):
        scored, rated = set(result.images), (given.images[c] for c in given.images_by_name.tolist())
        _say_names("No usable rating, so no score", [name for name in rated if name not in scored])
    _say_reliability(agreement)
    if agreement and agreement.unequal_lists:
        say(scoring.UNEQUAL_LISTS)
    flagged = [person for person in quality if person.flags]
    for flag in scoring.FLAGS:
        _say_names(f"Flagged as '{flag}'", [p.participant for p in flagged if flag in p.flags])
    if model:
        noisiest = sorted(model.inconsistency.items(), key=lambda entry: (-entry[1], entry[0]))
        say("Least consistent: " + ", ".join(f"{n} ({sd:.2f})" for n, sd in noisiest[:8]) + ".")
    if flagged:
        say("Flags exclude nobody. --participants-output FILE writes the figures behind them.")


def _table(
    result: "Scores", groups: dict[str, str]
) -> tuple[tuple[str, ...], Iterable[tuple[str | float | None, ...]]]:
    """With the images' groups, if there are any: without them, a fit to it would flatter."""
    from intricacy.scoring import COLUMNS

    if not groups:
        return COLUMNS, result.rows()
    named = zip(result.rows(), result.images, strict=True)
    return (*COLUMNS, "group"), ((*row, groups.get(image)) for row, image in named)


def _participant(
    quality: "Quality", result: "Scores", model: "RaterModel | None"
) -> dict[str, str | float | None]:
    name = quality.participant
    row = vars(quality) | {"flags": " ".join(quality.flags), "left_out": result.left_out.get(name)}
    if model:
        row |= {"bias": model.bias.get(name), "inconsistency": model.inconsistency.get(name)}
    return row


def _say_reliability(found: "Reliability | None") -> None:
    if found is None:
        say("Too few images have ratings from two participants to estimate reliability.")
        return
    say(
        f"Split-half reliability (Spearman-Brown): {found.split_half:.3f}, "
        f"95% interval {found.split_half_low:.3f} to {found.split_half_high:.3f}.\n"
        f"ICC(2,1): {found.icc_single:.3f}. ICC(2,k): {found.icc_average:.3f}, "
        f"with {found.ratings_per_image:.1f} ratings per image."
    )
    if found.ceiling is not None:
        say(f"Ceiling for any predictor: r = {found.ceiling:.3f}.")
    if found.more_participants is None:
        say("The participants' agreement could be chance.")
    elif found.more_participants:
        say(f"Further participants for a reliability of 0.9: about {found.more_participants:,}.")
    if found.separate_sets > 1:
        say(
            f"The images fall into {found.separate_sets:,} sets with no participant in common. "
            "Scores from different sets cannot be compared."
        )


def _say_names(what: str, names: list[str]) -> None:
    from intricacy.tables import listing

    if names:
        say(f"{what}: {listing(names, 10)}.")
