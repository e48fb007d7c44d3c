"""Each tool's layouts, with the headers that the tool writes and invented values."""

import json

import pyreadstat
import pytest
from pandas import DataFrame

from tests.library.tables.support import (
    GIVEN,
    IMAGES,
    LONG,
    STEMS,
    entries,
    expected,
    read,
    saved,
    upload,
    ways,
)

OWN = ["StartDate", "Status", "IPAddress", "Progress", "Duration (in seconds)", "Finished"]
TITLES = ["Start Date", "Response Type", "IP Address", *OWN[3:]]
WORDS = ["Extremely simple", "Moderately simple", "Slightly simple", "Neither simple nor complex"]
WORDS += ["Slightly complex", "Moderately complex", "Extremely complex"]


def qualtrics(questions, header=(0, 1, 2), status=(0, 1), show=str):
    """`questions` has an ID, a title, and an image's place or else each person's answer."""
    ids, titles, sources = zip(*questions, strict=True)
    top = [[*OWN, "ResponseId", *ids], [*TITLES, "Response ID", *titles]]
    top.append([json.dumps({"ImportId": name}, separators=(",", ":")) for name in top[0]])
    rows = [
        [
            *("2026-01-02 10:00:00", status[person == "preview"], "10.1.22.3", 100, 300 + n, 1),
            person,
            *(show(given[s]) if isinstance(s, int) else s[n % 4] for s in sources),
        ]
        for n, (person, given) in enumerate([*GIVEN.items(), ("preview", [4] * 6)])
    ]
    return saved(*(top[row] for row in header), *rows)


def each(name, title, images=IMAGES, source=None):
    return [(name.format(n + 1), title.format(i), source or n) for n, i in enumerate(images)]


ABOUT = [
    ("Q90", "Do you consent?", "1111"),
    ("Q91", "How old are you?", [19, 44, 23, 31]),
    ("Q92", "What is your gender? - Selected Choice", "1221"),
    ("Q92_4_TEXT", "What is your gender? - Other - Text", ["", "", "x", ""]),
    ("Q93", "How much do you know of art?", "1635"),
]
TIMERS = [
    question
    for part in ("First Click", "Page Submit")
    for question in each(f"{{}}_Q7_{part}", f"Timing - {{}} - Timing - {part}", source=[1.5, 2] * 2)
]
TRAITS = each("Q50_{}", "I see myself as - {}", ["calm", "shy", "kind"], "1425")
LOOP = each("{}_Q1", "{} - How complex is it?")


@pytest.mark.parametrize(
    ("questions", "header", "images"),
    [
        (ABOUT + LOOP + TIMERS + TRAITS, (0, 1, 2), IMAGES),
        (ABOUT + LOOP + TIMERS, (0, 1), IMAGES),
        (ABOUT + LOOP + TIMERS + TRAITS, (0,), [f"{n}_Q1" for n in range(1, 7)]),
        (ABOUT + LOOP, (0, 2), [f"{n}_Q1" for n in range(1, 7)]),
        (ABOUT + LOOP, (1,), IMAGES),
        (ABOUT + LOOP + each("{}_Q2", "{} - How nice is it?", source="1234"), (0, 1, 2), IMAGES),
        (TRAITS + each("{}_Q1_1", "Rate it: [Field-1] - {} - 1", STEMS), (0, 1, 2), STEMS),
        (ABOUT + each("Q1_{}", "Rate each picture - {}", STEMS), (0, 1, 2), STEMS),
        (ABOUT + each("Q{}", "Rate this picture."), (0, 1, 2), [f"Q{n}" for n in range(1, 7)]),
        (each("Q{}_1", "Rate it - Detail"), (0, 1, 2), [f"Q{n}_1" for n in range(1, 7)]),
        (ABOUT + [(s, "How rich?", n) for n, s in enumerate(STEMS)], (0, 1, 2), STEMS),
    ],
)
def test_qualtrics_gives_the_question_about_images(questions, header, images):
    reading = read(qualtrics(questions, header))
    assert entries(reading.ratings) == expected(images=images)
    assert [entry.participants for entry in reading.summary.left_out] == [["preview"]]


@pytest.mark.parametrize(
    "show",
    [
        lambda v: WORDS[v - 1],
        lambda v: {1: "Very simple", 7: "Very complex"}.get(v, v),
        lambda v: {1: "Not at all\n1", 7: "Extremely<br>7"}.get(v, v),
        lambda v: {1: "1 (kaum)", 4: "4 = mittel", 7: "sehr (7)"}.get(v, v),
        lambda v: {1: "1 not complex", 7: "very complex 7"}.get(v, v),
    ],
)
def test_qualtrics_choice_text(show):
    file = qualtrics(ABOUT + LOOP, status=("IP Address", "Survey Preview"), show=show)
    assert entries(read(file).ratings) == expected()


def test_words_of_no_known_scale_are_asked_for():
    names = ["eins", "zwei", "drei", "vier", "fünf", "sechs", "sieben"]
    file = qualtrics(ABOUT + LOOP + TRAITS, show=lambda v: names[v - 1])
    assert ways(file)[1]["labels"] == ["zwei=NUMBER"]
    labels = {name: number for number, name in enumerate(names, 1)}
    assert entries(read(file, labels=labels).ratings) == expected()


def test_qualtrics_own_code_for_seen_but_unanswered_is_a_gap():
    reading = read(qualtrics(LOOP, show=lambda v: -99 if v == 4 else v))
    assert entries(reading.ratings) == [entry for entry in expected() if entry[2] != 4]


def test_of_two_looped_questions_one_is_chosen():
    file = qualtrics(each("{}_Q1", "{} - Rich?") + each("{}_Q2", "{} - Nice?", source="1234"))
    assert ways(file)[1] == {"columns": ["* - Rich?", "* - Nice?"]}
    for pattern in ("* - Rich?", "*_Q1"):
        assert entries(read(file, columns=[pattern]).ratings) == expected()


def test_a_typo_in_one_question_loses_no_image():
    named = [("1_Q1", "harbour.png - How complex is it ?", 0), *LOOP[1:]]
    assert entries(read(qualtrics(ABOUT + named)).ratings) == expected()
    unnamed = [("Q1", "Rate this picture", 0), *each("Q{}", "Rate this picture.")[1:]]
    assert ways(qualtrics(ABOUT + unnamed))[1] == {"ignore": ["Q1"], "columns": ["Q1"]}


def test_qualtrics_legacy_export():
    own = ["ResponseID", "ResponseSet", "Status", "StartDate", "Finished"]
    file = saved(
        ["V1", "V2", "V3", "V4", "V5", *(f"Q2_{n}" for n in range(6)), "LocationAccuracy", ""],
        [*own, *(f"Rate each one-{image}" for image in IMAGES), "LocationAccuracy", ""],
        *([p, "Default", 0, "2016-06-24 12:27:08", 1, *row, -1, ""] for p, row in GIVEN.items()),
    )
    assert entries(read(file).ratings) == expected()


def test_google_forms_grid():
    asked = [f"{question} [{stem}]" for question in ("How busy?", "How nice?") for stem in STEMS]
    rows = [["2026/01/01 10:00:00 AM GMT+1", 30, *row, *row[::-1]] for row in GIVEN.values()]
    one = saved(["Timestamp", "How old are you?", *asked[:6]], *(row[:8] for row in rows))
    assert entries(read(one).ratings) == expected("1234", STEMS)
    two = saved(["Timestamp", "How old are you?", *asked], *rows)
    assert ways(two)[1] == {"columns": ["How busy? [*]", "How nice? [*]"]}
    assert entries(read(two, columns=["How busy? [*]"]).ratings) == expected("1234", STEMS)


def test_a_few_numbered_names_in_a_form_do_not_push_out_the_other_images():
    names = [*STEMS[:4], "room 1", "room 2"]
    file = saved(["Timestamp", *names], *(["1/2/2026 10:00:00", *row] for row in GIVEN.values()))
    assert entries(read(file).ratings) == expected("1234", names)


def gorilla(objects):
    header = ["Event Index", "Participant Private ID", "Participant Status", "Trial Number"]
    header += ["Display", "Response Type", "Component Name", "Object Name", "Response"]
    rows = [[*header, "Spreadsheet: picture", "Spreadsheet: cross"]]
    for n, (person, image, value) in enumerate([*LONG, ("p5", IMAGES[0], 1)]):
        start = [n, person, "rejectedManual" if person == "p5" else "complete", n, "rating"]
        rows.append([*start, "action", "Slider", objects[0], 4, image, "cross.png"])
        rows += [[*start, "response", "Slider", o, value, image, "cross.png"] for o in objects]
        rows.append([*start, "continue", "Button", "next", "", image, "cross.png"])
    rows.append([0, "p1", "complete", 1, "Practice", "response", "Slider", "a", 3, "x.png", ""])
    return saved(*rows, ["END OF FILE"])


def test_gorillas_second_task_builder():
    assert entries(read(gorilla(["busy"])).ratings) == expected()
    two = gorilla(["busy", "nice"])
    assert ways(two)[1]["where"] == ["Object Name=busy", "Object Name=nice"]
    assert entries(read(two, where={"Object Name": ["nice"]}).ratings) == expected()


def jspsych(trial, people=GIVEN):
    """Each person's trials, between those that any experiment has."""
    for person in people:
        trials = [
            {"trial_type": "preload", "success": True},
            {"trial_type": "html-button-response", "stimulus": "<p>Go</p>", "response": 0},
            *(t for image, v in zip(IMAGES, GIVEN[person], strict=True) for t in trial(image, v)),
            {"trial_type": "survey-text", "response": {"age": str(20 + int(person[1]))}},
        ]
        yield [{**t, "trial_index": n, "time_elapsed": 900 * n} for n, t in enumerate(trials)]


def as_csv(trials, name="t.csv"):
    keys = list(dict.fromkeys(key for trial in trials for key in trial))
    cells = [[trial.get(key, "") for key in keys] for trial in trials]
    rows = [[json.dumps(c) if isinstance(c, dict) else c for c in row] for row in cells]
    return saved(keys, *rows, name=name)


def plugin(name, **data):
    return {"trial_type": name, "rt": 800, **data}


@pytest.mark.parametrize(
    ("trial", "shift"),
    [
        (lambda i, v: [plugin("image-button-response", stimulus=i, button_pressed=v - 1)], -1),
        (lambda i, v: [plugin("image-keyboard-response", stimulus=i, key_press=48 + v)], 0),
        (lambda i, v: [plugin("survey-likert", picture=i, responses={"Q0": v - 1})], -1),
        (lambda i, v: [plugin("html-slider-response", stimulus=f"<img src='{i}'>", response=v)], 0),
        (
            lambda i, v: [plugin("html-button-response", stimulus=f'<img src="{i}"/>', response=v)],
            0,
        ),
        (lambda i, v: [plugin("survey-likert", response={i: v})], 0),
        (
            lambda i, v: [
                plugin("image-keyboard-response", stimulus=i, response=None),
                plugin("html-slider-response", stimulus="<p>How complex?</p>", response=v),
            ],
            0,
        ),
        (
            lambda i, v: [
                plugin("image-slider-response", stimulus="x.png", response=v, task="practice"),
                plugin("image-slider-response", stimulus=i, response=v, task="rating"),
            ],
            0,
        ),
    ],
)
def test_jspsych_6_to_8_in_a_file_each_or_all_in_one(trial, shift):
    runs = dict(zip(GIVEN, jspsych(trial), strict=True))
    as_json = [upload(json.dumps(trials), person) for person, trials in runs.items()]
    for files in (as_json, [as_csv(trials, person) for person, trials in runs.items()]):
        assert entries(read(files).ratings) == expected(shift=shift)
    together = as_csv([trial for trials in runs.values() for trial in trials])
    for file in (together, upload("\n".join(map(json.dumps, runs.values())), "jatos.txt")):
        assert entries(read(file).ratings) == expected("1234", shift=shift)


def psychopy(person, typed, sliders=("slider",)):
    header = ["pic", "practice.thisN", "trials.thisRepN", "trials.thisN", "key_resp.keys"]
    header += [f"{slider}.{part}" for slider in sliders for part in ("response", "rt")]
    rows = [["", "", "", "", "space", *["", ""] * len(sliders)]]
    rows.append(["img/try.png", 0, "", "", "", *[4, 1] * len(sliders)])
    for repetition in (0, 1):
        for n, (image, value) in enumerate(zip(IMAGES, GIVEN[person], strict=True)):
            rows.append([image, "", repetition, n, "", *[value + repetition, 1.25] * len(sliders)])
    rows = [[*row, typed, "2023.2.3", ""] for row in rows]
    return saved([*header, "participant", "psychopyVersion", ""], *rows, name=person)


@pytest.mark.parametrize("typed", [str, lambda person: ""])
def test_psychopy_without_practice_and_with_its_repetitions(typed):
    files = [psychopy(person, typed(person)) for person in GIVEN]
    ratings = read([*files, upload("", "aborted")]).ratings
    assert entries(ratings.first_showings()) == expected()
    assert (len(ratings), set(ratings.response_ms)) == (48, {1250})


def test_two_files_with_one_name_typed_in_are_not_taken_for_retests():
    files = [psychopy(person, person.replace("4", "3")) for person in GIVEN]
    assert ways(files)[1] == {"participant": ["(file)"], "repeats": ["retest"]}
    assert entries(read(files, participant="(file)").ratings.first_showings()) == expected()


def test_of_two_sliders_one_is_chosen():
    files = [psychopy(person, person, ("busy", "nice")) for person in GIVEN]
    assert ways(files)[1] == {"rating": ["busy.response", "nice.response"]}


def mturk(columns, rows):
    header = ["HITId", "Reward", "MaxAssignments", "WorkerId", "AssignmentStatus"]
    header += ["WorkTimeInSeconds", *columns, "Approve", "Reject"]
    return saved(header, *(["H", "$0.02", 4, p, "Submitted", 9, *rest] for p, *rest in rows))


def radio(value):
    return {str(point): point == value for point in range(1, 8)}


@pytest.mark.parametrize(
    "file",
    [
        mturk(
            ["Input.url", *(f"Answer.level.{point}" for point in radio(0))],
            [(p, i, *map(json.dumps, radio(v).values())) for p, i, v in LONG],
        ),
        mturk(
            ["Input.url", "Answer.taskAnswers"],
            [(p, i, json.dumps([{"level": radio(v), "comment": "ok"}])) for p, i, v in LONG],
        ),
        mturk(
            [
                "Input.img1",
                "Input.img2",
                "Input.img3",
                "Answer.age",
                *map("Answer.q{}".format, "123"),
            ],
            [(p, *IMAGES[n : n + 3], 30 + n, *GIVEN[p][n : n + 3]) for p in GIVEN for n in (0, 3)],
        ),
    ],
)
def test_mturk_forms(file):
    assert entries(read(file).ratings) == expected()


@pytest.mark.parametrize(("suffix", "code"), [("sav", 9), ("dta", "a")])
def test_spss_and_stata_with_their_codes_and_labels(tmp_path, suffix, code):
    rows = [(p, IMAGES.index(image) + 1, value) for p, image, value in LONG] + [("p1", 1, code)]
    labels = {"image": dict(enumerate(IMAGES, 1)), "rating": {1: "einfach", 7: "7 = komplex"}}
    declared = {"missing_ranges" if suffix == "sav" else "missing_user_values": {"rating": [code]}}
    frame, path = DataFrame(rows, columns=["participant", "image", "rating"]), tmp_path / "t"
    getattr(pyreadstat, f"write_{suffix}")(frame, path, variable_value_labels=labels, **declared)
    reading = read(path)
    assert (entries(reading.ratings), reading.summary.gaps) == (expected(), 1)
    assert "not a readable" in ways(upload(path.read_bytes()[:300]))[0]


def test_a_labelled_code_that_is_not_declared_as_missing_stops(tmp_path):
    frame = DataFrame([*LONG, ("p5", IMAGES[0], 8)], columns=["participant", "image", "rating"])
    pyreadstat.write_sav(frame, tmp_path / "t", variable_value_labels={"rating": {8: "Don't know"}})
    assert "looks like a code" in ways(tmp_path / "t")[0]
    assert entries(read(tmp_path / "t", missing=["8"]).ratings) == expected()
