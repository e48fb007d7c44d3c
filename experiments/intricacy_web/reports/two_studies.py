"""The table and figure of an analysis of two studies, as files that name both."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from intricacy_web.reports.downloads import file_name, labelled_csv
from intricacy_web.results.models import Scoring
from intricacy_web.studies.models import Study

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Row = tuple[str | float | None, ...]
LONGEST_LABEL = 34  # characters, which fit along the narrowest axis


@dataclass(frozen=True)
class Files:
    """The three are data URLs, so that a page's downloads are exactly what it shows."""

    stem: str
    svg: str
    pdf: str
    csv: str  # with every digit

    @classmethod
    def of(
        cls,
        study: Study,
        relation: str,
        other: Study,
        figure: "Figure",
        columns: Sequence[str],
        rows: Iterable[Row],
    ) -> Self:
        from intricacy.report import figures
        from intricacy.report.formats import data_url

        if is_simulated := study.is_simulated or other.is_simulated:
            figures.mark_simulated(figure)
        named = ((*row, study.name, other.name) for row in rows)
        table = labelled_csv([*columns, "study", "other_study"], named, is_simulated)
        return cls(
            stem=file_name(study, f"{relation}-{file_name(other, '').rstrip('-')}"),
            svg=data_url(".svg", figures.to_svg(figure)),
            pdf=data_url(".pdf", figures.to_pdf(figure)),
            csv=data_url(".csv", table),
        )


def ceiling_of(scoring: Scoring) -> float | None:
    return scoring.reliability["ceiling"] if scoring.reliability else None


def axis_label(lead: str, study: Study) -> str:
    """A long name keeps its end, which is where a duplicate's differs from its original's."""
    name, half = " ".join(study.name.split()), LONGEST_LABEL // 2
    return f"{lead}\n{name if len(name) <= LONGEST_LABEL else f'{name[:half]}…{name[-half:]}'}"
