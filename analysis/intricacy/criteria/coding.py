"""Answers with their criteria, and how often each criterion is used."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from intricacy.criteria.rules import Criterion, suggest


@dataclass(frozen=True)
class Coding:
    """The criteria that one answer uses, by name."""

    confirmed: frozenset[str]
    suggested: dict[str, str]  # criterion: the keyword that was found
    is_confirmed: bool  # whether a person has decided on every criterion
    # If they have decided on only some, the others: those that were added to the list later.
    unchecked: frozenset[str] = frozenset()

    @property
    def is_checked(self) -> bool:
        """Whether a person has decided on any criterion."""
        return self.is_confirmed or bool(self.unchecked)


@dataclass(frozen=True)
class Frequency:
    criterion: Criterion
    confirmed: int
    suggested: int

    @property
    def count(self) -> int:
        return self.confirmed + self.suggested


@dataclass(frozen=True)
class Tally:
    frequencies: list[Frequency]  # the most used first
    answers: int
    unconfirmed: int
    uncoded: int  # answers with none of the criteria
    partly: int = 0  # of the unconfirmed answers, those that are confirmed but for some criteria
    unchecked: Sequence[str] = ()  # those criteria

    @property
    def untouched(self) -> int:
        return self.unconfirmed - self.partly


def code(answer: str, criteria: Sequence[Criterion], decided: Mapping[str, bool]) -> Coding:
    """Code an answer. `decided` says which criteria a person found in it, and which not.

    The keywords speak only for the others, such as a criterion that was added later.
    """
    undecided = [criterion for criterion in criteria if criterion.name not in decided]
    confirmed = frozenset(name for name, applies in decided.items() if applies)
    unchecked = frozenset(criterion.name for criterion in undecided if decided)
    return Coding(confirmed, suggest(answer, undecided), not undecided, unchecked)


def tally(codings: Iterable[Coding], criteria: Sequence[Criterion]) -> Tally:
    """Count the codings: one for each participant who wrote an answer."""
    codings = list(codings)
    frequencies = [
        Frequency(
            criterion,
            confirmed=sum(criterion.name in coding.confirmed for coding in codings),
            suggested=sum(criterion.name in coding.suggested for coding in codings),
        )
        for criterion in criteria
    ]
    return Tally(
        frequencies=sorted(frequencies, key=lambda frequency: -frequency.count),
        answers=len(codings),
        unconfirmed=sum(not coding.is_confirmed for coding in codings),
        uncoded=sum(not (coding.confirmed or coding.suggested) for coding in codings),
        partly=sum(bool(coding.unchecked) for coding in codings),
        unchecked=sorted({name for coding in codings for name in coding.unchecked}),
    )
