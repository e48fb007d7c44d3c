"""The Import page's controls: one for each part of a description, offering the file's own names."""

from collections.abc import Iterator
from itertools import zip_longest

from django import forms
from django.http import QueryDict

from intricacy.errors import InputError
from intricacy.tables import LAYOUTS, Description, Reading, UnsettledError, Way
from intricacy.tables.derived import FILE, ROW
from intricacy.tables.description import ROLES, label_of
from intricacy.tables.proposing import APPLYING
from intricacy_web.results.importing.pooling import scale_of

LISTS = ("columns", "ignore")
LINES = ("missing", "labels", "exclude")
CONDITION = ("condition_column", "condition_test", "condition_value")
SELDOM = ("trial", "time", "repeats", "header_row", "encoding", *LINES)
OTHER_LABELS = {"where": "Rows to read", "unless": "Rows to read", "scale": "Scale"}
REPEATS = {"retest": "A retest of the first", "separate": "Another image or participant"}
IN_WORDS = {str(name): words for name, words in LAYOUTS.items()} | REPEATS | {"*": "all"}
MOST_SUGGESTIONS = 12
MOST_COLUMNS = 40  # in the table of first rows


def _one_of(label: str) -> forms.Field:
    """Its choices come from the file. The reader checks them, and says what is wrong."""
    return forms.CharField(label=label, required=False, strip=False, widget=forms.Select)


def _lines(label: str, help_text: str) -> forms.Field:
    widget = forms.Textarea({"rows": 2})
    return forms.CharField(label=label, required=False, widget=widget, help_text=help_text)


class Controls(forms.Form):
    """They hold only what the researcher chose. The rest is proposed anew at each reading."""

    sheet = _one_of("Sheet")
    layout = _one_of("Layout")
    participant = _one_of("Participants' column")
    image = _one_of("Images' column")
    rating = _one_of("Ratings' column")
    score = _one_of("Scores' column")
    trial = _one_of("Order of showing")
    time = _one_of("Response times")
    columns = forms.Field(label="Columns to read", required=False, widget=forms.SelectMultiple)
    ignore = forms.Field(label="Columns to leave out", required=False, widget=forms.SelectMultiple)
    repeats = _one_of("A name that comes again")
    header_row = forms.IntegerField(
        label="Header row", required=False, min_value=0, help_text="From 1; 0 if there is none."
    )
    encoding = forms.CharField(required=False, label="Encoding", help_text="Such as cp1250.")
    missing = _lines("Codes for not rated", "One to a line, such as -99.")
    labels = _lines("Answers in words", "One to a line, such as Very simple=1.")
    exclude = _lines("Participants to leave out", "One to a line, as the file names them.")
    scale_low = forms.FloatField(label="Lowest possible rating", required=False)
    scale_high = forms.FloatField(label="Highest possible rating", required=False)

    data: QueryDict
    message = ""
    suggestions: list[tuple[str, str]] = []  # a button's words, and its value under `apply`

    def __init__(self, data: QueryDict) -> None:
        super().__init__(_applied(data))

    def description(self) -> Description:
        if not self.is_valid():
            raise InputError("A choice below is not valid.")
        given = self.cleaned_data
        parts = {name: value for name, value in given.items() if value or value == 0}
        parts |= {name: _split(given[name]) for name in LINES}
        parts["labels"] = dict(map(_label, parts["labels"]))
        if {"scale_low", "scale_high"} & parts.keys():
            parts["scale"] = scale_of(parts.pop("scale_low", None), parts.pop("scale_high", None))
        for column, test, value in self.conditions():
            part = "unless" if test == "is not" else "where"
            parts.setdefault(part, {}).setdefault(column, []).append(value)
        return Description.from_json(parts)

    def conditions(self) -> list[tuple[str, ...]]:
        rows = zip_longest(*map(self.data.getlist, CONDITION), fillvalue="")
        return [row for row in rows if row[0]]

    def condition_rows(self) -> list[tuple[str, ...]]:
        return [*self.conditions(), ("", "is", "")]

    def offer(self, reading: Reading | None, problem: InputError | None) -> None:
        """Fill in the choices, and word the problem in terms of these controls."""
        reading = reading or Reading(Description())
        proposed, preview = reading.description, reading.preview
        self._keep_first_rows(reading)
        self.ways = [way for way in getattr(problem, "ways", ()) if way.part]
        self.message = str(problem or "")
        if isinstance(problem, UnsettledError):
            self.message = problem.worded(self._action)
        self.suggestions = list(self._suggestions())[:MOST_SUGGESTIONS]
        self.file_columns = {
            name: f"{name}: {title[:60]}" if title and title != name else name
            for name, title in zip_longest(preview.columns, preview.titles, fillvalue="")
        }
        self.applying = APPLYING[proposed.layout] if proposed.layout else {*self.fields} - {*LISTS}
        if len(preview.sheets) < 2:
            self.applying = self.applying - {"sheet"}

        choices = dict.fromkeys(ROLES, self.file_columns)
        if proposed.layout != "long":
            choices |= dict.fromkeys(ROLES[:2], self.file_columns | {ROW: "(the row's number)"})
        choices |= {
            "sheet": {sheet: sheet for sheet in preview.sheets},
            "layout": {name: words.capitalize() for name, words in LAYOUTS.items()},
            "repeats": REPEATS,
        }
        for name, options in choices.items():
            chosen, found = self[name].value(), getattr(proposed, name)
            automatic = f"Automatic: {options.get(found, found)}" if found and not chosen else ""
            options = (
                {"": automatic or "Automatic"} | ({chosen: chosen} if chosen else {}) | options
            )
            self.fields[name].widget.choices = options.items()

    def _keep_first_rows(self, reading: Reading) -> None:
        """Keep the first rows for the page, with the columns that were taken first."""
        described, preview = reading.description, reading.preview
        roles = dict.fromkeys(described.columns, "rating")
        roles |= {getattr(described, role): role for role in ROLES}
        places = [p for p, name in enumerate(preview.columns) if name != FILE or name in roles]
        places.sort(key=lambda place: preview.columns[place] not in roles)
        shown, self.columns_not_shown = places[:MOST_COLUMNS], len(places[MOST_COLUMNS:])
        self.header = [(preview.columns[p], roles.get(preview.columns[p], "")) for p in shown]
        self.rows = [[row[place] for place in shown] for row in preview.rows]

    def usual(self) -> list[forms.BoundField]:
        names = [name for name in ("sheet", "layout", *ROLES) if name not in SELDOM]
        return [self[name] for name in names if self._is_shown(name)]

    def seldom(self) -> list[forms.BoundField]:
        return [self[name] for name in SELDOM if self._is_shown(name)]

    def seldom_are_needed(self) -> bool:
        return any(map(self._is_needed, SELDOM))

    def lists(self) -> Iterator[tuple[forms.BoundField, dict[str, str], set[str]]]:
        """Each list of columns, with its options and those that are ticked."""
        for name in filter(self._is_shown, LISTS):
            ticked = self.data.getlist(name)
            yield self[name], {value: value for value in ticked} | self.file_columns, set(ticked)

    def _is_needed(self, name: str) -> bool:
        return bool(self[name].value()) or any(way.part == name for way in self.ways)

    def _is_shown(self, name: str) -> bool:
        return name in self.applying or self._is_needed(name)

    def _label_of(self, part: str) -> str:
        return OTHER_LABELS.get(part) or str(self.fields[part].label)

    def _action(self, way: Way) -> str:
        control = f"“{self._label_of(way.part)}”"
        if way.is_mistaken:
            return f"correct or clear {control}"
        return (
            f"enter {way.choices[0]} under {control}" if way.part == "labels" else f"use {control}"
        )

    def _suggestions(self) -> Iterator[tuple[str, str]]:
        for way in self.ways:
            label = self._label_of(way.part)
            if way.is_mistaken:
                yield f"Clear “{label}”", way.part
            elif way.part != "labels":
                for choice in way.choices:
                    words = IN_WORDS.get(choice, choice)
                    yield f"{label}: {words}", f"{way.part}:{choice}"


def _applied(sent: QueryDict) -> QueryDict:
    """With the suggestion that was pressed: PART:CHOICE, or a part alone to clear it."""
    data = sent.copy()
    part, is_set, choice = data.get("apply", "").partition(":")
    if not is_set:
        names = {"where": CONDITION, "unless": CONDITION, "scale": ("scale_low", "scale_high")}
        for name in names.get(part, [part]):
            data.pop(name, None)
    elif part == "where":
        column, _, value = choice.partition("=")
        for name, cell in zip(CONDITION, (column, "is", value), strict=True):
            data.appendlist(name, cell)
    elif part in LISTS:
        data.appendlist(part, choice)
    else:
        data[part] = f"{data.get(part, '')}\n{choice}".strip() if part in LINES else choice
        if part == "score":  # whichever layout was chosen before
            data["layout"] = "scores"
    return data


def _split(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _label(line: str) -> tuple[str, float]:
    try:
        return label_of(line)
    except ValueError:
        raise InputError(f"Under “Answers in words”, “{line}” lacks = and a number.") from None
