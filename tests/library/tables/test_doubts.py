"""Reading stops where a file does not settle it, and only there."""

import numpy as np
import pytest

from intricacy.tables import Description, understand
from tests.library.tables.support import (
    BY_IMAGE,
    GIVEN,
    IMAGES,
    LONG,
    STEMS,
    entries,
    expected,
    read,
    saved,
    ways,
)

HEADER = ["participant", "image", "rating"]


def by_image(name, cells, people=GIVEN):
    return saved(["image", *people, name], *([*r, c] for r, c in zip(BY_IMAGE, cells, strict=True)))


@pytest.mark.parametrize("codes", [[-1], [-9], [99], [77], [55], [-999], [98, 99]])
def test_a_lone_value_stops_until_it_is_called_a_code_or_within_the_scale(codes):
    file = saved(HEADER, *LONG, *(("p5", IMAGES[n], code) for n, code in enumerate(codes)))
    assert ways(file)[1] == {"missing": [str(codes[0])], "scale": []}
    assert entries(read(file, missing=list(map(str, codes))).ratings) == expected()
    assert len(read(file, scale=(-999, 99)).ratings) == 24 + len(codes)


def test_zeros_that_fill_a_sparse_matrix_stop():
    random = np.random.default_rng(0)
    grid = random.integers(1, 8, (30, 10)) * (random.random((30, 10)) < 0.3)
    assert ways(saved(*grid), layout="images-in-rows")[1]["missing"] == ["0"]


@pytest.mark.parametrize("scale", [(1, 5), (1, 7), (1, 9), (0, 10), (-3, 3), (0, 100), (-50, 50)])
def test_simulated_honest_tables_are_read_whole_in_every_layout(scale):
    random = np.random.default_rng(scale[1])
    for people, images in [(3, 8), (5, 20), (12, 30), (20, 10)] * 2:
        level = random.normal(random.uniform(0.35, 0.65), 0.2, images)
        level = (
            level + random.normal(0, 0.07, (people, 1)) + random.normal(0, 0.1, (people, images))
        )
        grid = np.rint(level.clip(0, 1) * np.ptp(scale) + scale[0]).astype(int)
        who, what = (
            [f"p{n}" for n in range(people)],
            [f"x{chr(97 + n % 26)}{'y' * (n // 26)}" for n in range(images)],
        )
        given = sorted((who[p], what[i], v) for (p, i), v in np.ndenumerate(grid))
        for file in (
            saved(HEADER, *given),
            saved(["participant", *what], *([p, *row] for p, row in zip(who, grid, strict=True))),
            saved(["image", *who], *([i, *row] for i, row in zip(what, grid.T, strict=True))),
        ):
            assert entries(understand(file).checked(print).ratings) == given


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Mittel", [2, 6.5, 5, 1.25, 5.5, 3.75]),
        ("Streuung", [0.82, 0.58, 0.82, 0.5, 1, 0.96]),
        ("Punkte", [8, 26, 20, 5, 22, 15]),
        ("pixels", [640, 800, 640, 1024, 800, 640]),
        ("entropy", [5.1, 6.3, 4.2, 3.9, 6.6, 5.7]),
        ("ci_low", [1, 6, 4, 1, 4, 2]),
        ("taken", ["2026-01-01"] * 6),
    ],
)
def test_a_column_that_proves_to_be_no_rater_is_left_and_named(name, cells):
    reading = read(by_image(name, cells))
    assert (entries(reading.ratings), reading.summary.columns_left) == (expected(), [name])


@pytest.mark.parametrize(
    ("people", "cells"),
    [(GIVEN, [1, 2, 1, 3, 2, 3]), (["ann", "bo", "cy", "di"], [640, 800, 640, 1024, 800, 640])],
)
def test_a_column_that_is_odd_in_only_its_name_or_its_values_stops(people, cells):
    file = by_image("kind", cells, people)
    assert ways(file)[1] == {"ignore": ["kind"], "columns": ["*"]}
    assert entries(read(file, ignore=["kind"]).ratings) == expected(people)
    assert read(file, columns=["*"], scale=(0, 2000)).summary.participants == 5


@pytest.mark.parametrize("name", ["Max", "SD"])
def test_a_person_may_be_called_like_a_statistic(name):
    people = ["AB", "CD", name, "EF"]
    assert entries(read(saved(["image", *people], *BY_IMAGE)).ratings) == expected(people)
    assert entries(read(saved(HEADER, *expected(people))).ratings) == expected(people)


@pytest.mark.parametrize("people", [["ann", "bo", "cy"], ["rating_ann", "rating_bo", "rating_cy"]])
def test_named_raters_with_fractions_beside_their_mean_are_no_table_of_means(people):
    rows = [[image, *(v + 0.3 for v in row[:3])] for image, *row in BY_IMAGE]
    rows = [[*row, np.mean(row[1:]), np.std(row[1:])] for row in rows]
    assert read(saved(["image", *people, "Mean", "SD"], *rows)).summary.columns == people


def test_a_row_of_means_under_an_unknown_name_stops():
    rows = [[person, *row] for person, row in GIVEN.items()]
    file = saved(["participant", *STEMS], *rows, ["MW", 2, 6.5, 5, 1.25, 5.5, 3.75])
    assert ways(file)[1] == {"where": ["participant!=MW"]}


@pytest.mark.parametrize(
    "header", [["M", "SD"], ["MOS", "CI"], ["complexity", "liking"], ["VC", "VC_sd"]]
)
def test_a_table_of_means_is_no_table_of_ratings(header):
    file = saved(["image", *header], *((i, n + 1.25, 0.5 + n / 10) for n, i in enumerate(IMAGES)))
    assert ways(file)[1]["score"] == [name for name in header if name[-2:].upper() not in "SD CI"]
    scores = understand(file, Description(score=header[0]), "either").scores
    assert scores == {image: n + 1.25 for n, image in enumerate(IMAGES)}


def test_votes_for_each_point_of_the_scale_are_no_raters():
    rows = [[i, *(row.count(point) for point in range(1, 8)), np.mean(row)] for i, *row in BY_IMAGE]
    assert ways(saved(["image", *(f"c{n}" for n in range(1, 8)), "MOS"], *rows))[1]["score"] == [
        "MOS"
    ]


def test_rows_about_the_raters_are_no_images():
    file = saved(["image", *GIVEN], ["Age", 19, 44, 23, 31], ["Gender", *"fmfx"], *BY_IMAGE)
    assert entries(read(file).ratings) == expected()


def test_a_long_table_needs_its_people():
    file = saved(["gender", "image", "rating"], *LONG)
    assert "another that identifies people" in ways(file)[0]
    halves = [saved(["image", "rating"], *(row[1:] for row in LONG), name=name) for name in "ab"]
    assert "no column that identifies people" in ways(halves)[0]


def test_repeated_headers_are_other_images_or_retests_as_stated():
    file = saved(["participant", *["rating of it"] * 6], *([p, *r] for p, r in GIVEN.items()))
    assert ways(file)[1] == {"repeats": ["separate", "retest"]}
    assert entries(read(file, repeats="separate").ratings) == expected(images="123456")
    assert len(read(file, repeats="retest").ratings.first_showings()) == 4


@pytest.mark.parametrize(
    ("name", "kinds", "is_retest"),
    [
        ("task", ["busy", "nice"], False),
        ("block", [1, 2], False),
        ("repetition", [1, 2], True),
        ("trial_type", ["main", "repeat"], True),
    ],
)
def test_repeats_that_a_column_tells_apart(name, kinds, is_retest):
    rows = [(p, i, 8 - v if n else v, kind) for n, kind in enumerate(kinds) for p, i, v in LONG]
    file = saved([*HEADER, name], *rows)
    if not is_retest:
        assert ways(file)[1]["where"] == [f"{name}={kind}" for kind in kinds]
        assert entries(read(file, where={name: [str(kinds[0])]}).ratings) == expected()
    ratings = read(file, repeats=None if is_retest else "retest").ratings
    assert (len(ratings), entries(ratings.first_showings())) == (48, expected())


def test_a_second_question_in_a_wide_table_or_for_other_people_stops():
    rows = [[p, kind, *row] for kind in ("busy", "nice") for p, row in GIVEN.items()]
    wide = saved(["participant", "task", *STEMS], *rows)
    assert ways(wide)[1]["where"] == ["task=busy", "task=nice"]
    assert entries(read(wide, where={"task": ["busy"]}).ratings) == expected(images=STEMS)
    between = saved([*HEADER, "scale"], *((*r, "busy" if r[0] < "p3" else "nice") for r in LONG))
    assert ways(between)[1] == {"where": ["scale=busy", "scale=nice"]}


@pytest.mark.parametrize(
    ("forms", "images"),
    [
        (("{}_complexity", "{}_liking"), STEMS),
        (("{}.png", "{}.png_rt"), IMAGES),
        (("complexity_{}.png", "beauty_{}.png"), IMAGES),
    ],
)
def test_of_two_columns_for_each_image_that_of_complexity_is_read(forms, images):
    header = [form.format(stem) for form in forms for stem in STEMS]
    file = saved(["participant", *header], *([p, *r, *r[::-1]] for p, r in GIVEN.items()))
    assert entries(read(file).ratings) == expected(images=images)


def test_groups_are_taken_only_where_they_are_about_images():
    def groups(group):
        return read(saved([*HEADER, "group"], *((*row, group(*row)) for row in LONG))).groups

    assert groups(lambda p, image, v: image[-5]) == {image: image[-5] for image in IMAGES}
    assert groups(lambda person, i, v: person < "p3") == {}
    assert groups(lambda p, i, v: "all") == {}
