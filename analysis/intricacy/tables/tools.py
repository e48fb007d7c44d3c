"""Recognise the files of the usual tools, and propose what their columns and rows mean."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from intricacy.tables import derived, headers, roles, rows
from intricacy.tables.description import Description, UnsettledError, Way
from intricacy.tables.names import file_in, is_file, shown_in
from intricacy.tables.table import Table, listing, squashed
from intricacy.tables.values import is_answer, split_label

# The headers by which a tool's file is found under a title, or among sheets.
MARKS = (
    *("trial_type", "trial_index", "event_index", "zone_type", "psychopy_version", "exp_name"),
    *("hit_id", "assignment_status", "timestamp", "start_date", "response_id"),
)
_TIMESTAMP = (  # Google Forms' first column, in the form's language
    *("timestamp", "zeitstempel", "horodateur", "horodatage", "marcatemporal", "tijdstempel"),
    *("carimbodedata/hora", "informazionicronologiche", "sygnaturaczasowa", "タイムスタンプ"),
    *("отметкавремени", "时间戳记", "時間戳記", "타임스탬프"),
)
# Qualtrics' Status is a sum of flags: 1 for a preview, 2 for a test and 8 for spam.
_NOT_A_RESPONSE = 1 | 2 | 8
# jsPsych 6 saves a key as its code: 48 to 57 for the digits, and 96 to 105 on the number pad.
_DIGIT_KEYS = {str(start + digit): digit for start in (48, 96) for digit in range(10)}


class Tool(NamedTuple):
    name: str
    wrote: Callable[[Table], object]
    propose: Callable[[Table, Description], Description]
    derive: Callable[[Table], Table] = lambda table: table
    is_survey: bool = False  # its file has other questions beside the ratings


def recognise(table: Table) -> Tool | None:
    return next((tool for tool in TOOLS if tool.wrote(table)), None)


def _has(table: Table, *names: str) -> int:
    return len(set(map(squashed, names)).intersection(map(squashed, table.header)))


def _marked(table: Table, name: str, test: Callable[[str], object]) -> dict[str, list[str]]:
    """A condition on those of a column's values that pass the test, if the table has it."""
    column = roles.named(table, [name])
    return {column: list(filter(test, table[column].distinct))} if column else {}


def _is_no_response(status: str) -> bool:
    code = split_label(status)[0]
    if code.isdecimal():
        return bool(int(code) & _NOT_A_RESPONSE)
    return bool(re.search(r"(?i)preview|test|spam", status))


def _is_qualtrics(table: Table) -> bool:
    return _has(table, *headers.SURVEY) > max(2, _has(table, "status", "progress", "finished"))


def _qualtrics(table: Table, stated: Description) -> Description:
    unless = _marked(table, "status", _is_no_response) or _marked(
        table, "response_type", _is_no_response
    )
    unless |= _marked(table, "distribution_channel", ("preview", "test").__contains__)
    stated = stated.filled(unless=unless)
    if stated.layout or stated.image or stated.rating or roles.named(table, ["rating"]):
        return stated
    person = roles.named(table, headers.PARTICIPANT)
    if not person or not all(rows.meeting(table, stated)[person].distinct):
        person = roles.named(table, ["response_id"])
    return stated.filled(layout="participants-in-rows", participant=person)


def _is_form(table: Table) -> bool:
    is_long = _has(table, *headers.IMAGE, *headers.PERHAPS_IMAGE, *headers.RATING[:3])
    is_first = squashed(table.header[0]) in _TIMESTAMP
    return is_first and not is_long and not roles.file_columns(table)


def _google_forms(table: Table, stated: Description) -> Description:
    if stated.image or stated.rating:
        return stated
    return stated.filled(layout="participants-in-rows")


def _is_gorilla(table: Table) -> bool:
    marks = _has(table, "participant_private_id", "participant_public_id", "event_index")
    if _has(table, "response"):
        return bool(marks and _has(table, "zone_type", "response_type", "question_key"))
    return bool(marks) and any(name.lower().endswith("quantised") for name in table.header)


def _gorilla(table: Table, stated: Description) -> Description:
    rejected = _marked(table, "participant_status", lambda cell: "reject" in cell.lower())
    stated = stated.filled(
        participant=roles.named(table, ["participant_private_id", "participant_public_id"]),
        unless=rejected,
    )
    if not _has(table, "response"):  # a questionnaire in short form
        return stated if stated.image else stated.filled(layout="participants-in-rows")
    if not _has(table, "zone_type") and (key := roles.named(table, ["question_key", "key"])):
        return _gorilla_questions(table, stated, key)
    if kind := roles.named(table, ["zone_type"]):  # Task Builder 1
        # A slider also reports where it started, and where it was moved to.
        final = re.compile(r"(?i)response_(?!slider_(?!endValue))")
        kinds = list(filter(final.match, table[kind].distinct))
    else:
        stated = stated.filled(where=_marked(table, "response_type", "response".__eq__))
        kind = roles.named(table, ["component_name", "object_name"])
        kinds = table[kind].distinct if kind else []
    stated = _trials(table, stated, [table.called[table.require("response")]], kind, kinds)
    return stated.filled(time=roles.named(table, ["reaction_time"]))


def _gorilla_questions(table: Table, stated: Description, key: str) -> Description:
    """A questionnaire has each answer twice: as given, and as its place among the options."""
    if not stated.image:
        names = [n for n in ("Question Key", "Object Name", "Question") if n in table.called]
        raise UnsettledError(
            f"{table.name} is a questionnaire, which does not tell what is about images.",
            Way("image", "take each question for an image", names),
        )
    twins = _marked(table, key, re.compile("quantised$|^(BEGIN|END) QUESTIONNAIRE$|^$").search)
    answers = _marked(table, "response_type", "response".__eq__)
    return stated.filled(layout="long", unless=twins, where=answers)


def _is_jspsych(table: Table) -> bool:
    counters = _has(table, "trial_index", "time_elapsed")
    if not counters or not (kind := roles.named(table, ["trial_type"])):
        return False
    return counters == 2 or bool(re.search("-response|survey-", " ".join(table[kind].distinct)))


def _jspsych_columns(table: Table) -> Table:
    table = derived.with_json(table, "response", "responses")
    counter = table.require("trial_index", "time_elapsed")
    table = derived.with_runs(table, table.columns[counter])
    shown = roles.file_columns(table)
    return derived.with_last_image(table, table[shown[0]]) if len(shown) == 1 else table


def _jspsych(table: Table, stated: Description) -> Description:
    answers = [
        name for name in table.called if re.fullmatch(r"(?i)responses?(\..+)?|button_pressed", name)
    ]
    if "key_press" in table.called and _DIGIT_KEYS.keys() & set(table["key_press"].distinct):
        answers.append("key_press")
    if _has_images_as_questions(answers, stated):
        person = roles.person_column(table)
        return stated.filled(layout="participants-in-rows", participant=person)
    kind = table.called[table.require("trial_type")]
    stated = _trials(table, stated, answers, kind, table[kind].distinct)
    if stated.rating == "key_press":
        keys = rows.meeting(table, stated)["key_press"].distinct
        stated = stated.filled(labels={key: _DIGIT_KEYS[key] for key in keys if key in _DIGIT_KEYS})
    return stated.filled(time=roles.named(table, ["rt"]))


def _is_psychopy(table: Table) -> bool:
    return bool(_has(table, "psychopy_version")) or any(
        name.lower().endswith((".thisn", ".thistrialn")) for name in table.header
    )


def _psychopy(table: Table, stated: Description) -> Description:
    is_practice = re.compile(r"(?i)pra[ck]|warm.?up|example|demo(?!gr)").search
    loops = [name for name in table.called if name.lower().endswith(".thisn")]
    warm_ups = [name for name in loops if is_practice(name) and any(table[name].distinct)]
    if len(warm_ups) < len(loops):
        stated = stated.filled(
            where={name: [""] for name in warm_ups if "" in table[name].distinct}
        )
    answers = [
        name for name in table.called if name.lower().endswith((".response", ".rating", ".keys"))
    ]
    stated = _trials(table, stated, [name for name in answers if not is_practice(name)] or answers)
    component = (stated.rating or "").rpartition(".")[0]
    return stated.filled(time=roles.named(table, [f"{component}.rt"]) if component else None)


def _mturk_columns(table: Table) -> Table:
    table = derived.with_choices(derived.with_json(table, "Answer.taskAnswers"))
    return derived.one_image_a_row(table)


def _mturk(table: Table, stated: Description) -> Description:
    rejected = _marked(table, "assignment_status", lambda cell: cell.lower() == "rejected")
    # The requester fills in this last column, to upload it again.
    rejected |= _marked(table, "reject", bool)
    stated = stated.filled(participant=roles.named(table, ["worker_id"]), unless=rejected)
    answers = [name for name in roles.answer_columns(table) if name.startswith("Answer.")]
    if _has_images_as_questions(answers, stated):
        return stated.filled(layout="participants-in-rows")
    inputs = [name for name in table.called if name.startswith("Input.")]
    numbered = [re.sub(r"\d+", "*", name) for name in answers if re.search(r"\d", name)]
    is_one_hit = not (inputs or stated.image or stated.rating)  # its page holds all the images
    if is_one_hit and len(numbered) > 2 and len(set(numbered)) == 1:
        return stated.filled(layout="participants-in-rows", columns=numbered[:1])
    if len(inputs) == 1:
        stated = stated.filled(image=inputs[0])
    return _trials(table, stated, answers)


def _has_images_as_questions(answers: Sequence[str], stated: Description) -> bool:
    return not stated.rating and sum(bool(file_in(name)) for name in answers) > 1


class _Option(NamedTuple):
    rating: str
    kind: str
    image: str | None
    rated: Table


def _trials(
    table: Table,
    stated: Description,
    answers: Sequence[str],
    kind: str | None = None,
    kinds: Sequence[str] = ("",),
) -> Description:
    """Find the trials in which an image got a number, among instructions and other questions."""
    if stated.layout not in (None, "long"):
        return stated
    stated = stated.filled(layout="long", unless=rows.practice(table))
    own = roles.named(table, ["rating", "complexity"])  # which the researcher's script added
    if stated.rating or (own and roles.holds_answers(table[own])):
        answers = [stated.rating or own or ""]
    kept = rows.meeting(table, stated)
    if not kind or kind in stated.where:
        kind, kinds = None, [""]
    parts = {k: kept.take(rows.having(kept[kind], [k])) if kind else kept for k in kinds}
    options = [
        _Option(answer, value, stated.image or roles.image_column(rated), rated)
        for answer in answers
        for value, part in parts.items()
        # A button that only leads on gives one answer, and the keys F and J give no digit.
        if len(set(filter(_reads_as_number(answer), part[answer].distinct))) > 1
        if (rated := part.take(part[answer].test(_reads_as_number(answer))))
    ]
    if not options:
        return stated
    best = _choose(table, _with_images(options), kind)
    stated = stated.filled(rating=best.rating, image=best.image)
    if kind and len(table[kind].distinct) > 1:
        stated = stated.filled(where={kind: [best.kind]})
    if best.image and any(is_file(shown_in(cell)) for cell in best.rated[best.image].distinct):
        shown = rows.meeting(table, stated)[best.image].distinct
        others = [cell for cell in shown if not is_file(shown_in(cell))]
        stated = stated.filled(unless={best.image: others})
    return stated.filled(participant=roles.person_column(best.rated))


def _reads_as_number(column: str) -> Callable[[str], bool]:
    return _DIGIT_KEYS.__contains__ if column == "key_press" else is_answer


def _with_images(options: list[_Option]) -> list[_Option]:
    if pictured := [option for option in options if option.image]:
        return pictured
    last = derived.LAST_IMAGE
    # A question at the end follows an image too, but only one in each run.
    return [
        option._replace(image=last)
        for option in options
        if last in option.rated.called
        if len(option.rated) > len(option.rated[derived.RUN].distinct)
    ] or options


def _choose(table: Table, options: list[_Option], kind: str | None) -> _Option:
    columns = roles.about_complexity(dict.fromkeys(option.rating for option in options))
    options = [option for option in options if option.rating in columns]
    if len(columns) > 1:
        raise UnsettledError(
            f"{table.name} has answers under several columns: {listing(columns)}.",
            Way("rating", "choose one", columns),
        )
    if len(options) > 1:
        kinds = [option.kind for option in options]
        raise UnsettledError(
            f"{table.name} has answers from several kinds of trial: {listing(kinds)}.",
            Way("where", "choose one", [f"{kind}={value}" for value in kinds]),
        )
    return options[0]


TOOLS = (
    Tool("Qualtrics", _is_qualtrics, _qualtrics, is_survey=True),
    Tool(
        "Gorilla",
        _is_gorilla,
        _gorilla,
    ),
    Tool("jsPsych", _is_jspsych, _jspsych, _jspsych_columns),
    Tool("PsychoPy", _is_psychopy, _psychopy),
    Tool(
        "MTurk",
        lambda t: _has(t, "worker_id") and _has(t, "hit_id", "assignment_id", "assignment_status"),
        _mturk,
        _mturk_columns,
    ),
    Tool("Google Forms", _is_form, _google_forms, is_survey=True),
)
