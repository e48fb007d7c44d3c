"""Put findings into words: one HTML page that needs no other file."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from intricacy import scoring
from intricacy.measures import MEASURES
from intricacy.models import pso, swarm
from intricacy.report import figures, formats
from intricacy.report.drawings import draw
from intricacy.report.findings import Findings
from intricacy.report.labels import in_sentence, label, label_with_symbol
from intricacy.tables import excel_csv_chunks

FIGURE_FILE = re.compile(r"figure-\d-(stimuli|weights|fit|models|measures)\.(svg|pdf)")


@dataclass(frozen=True)
class Report:
    html: str
    figures: dict[str, bytes]  # by file name: each figure as SVG and as PDF

    def write(self, page: Path) -> Path | None:
        """Write the page, and its figures to a folder beside it, which is returned."""
        page.write_bytes(self.html.encode())
        folder = page.with_name(f"{page.stem}-figures")
        # Those of an earlier report would pass for this one's.
        for old in folder.glob("figure-*"):
            if FIGURE_FILE.fullmatch(old.name):
                old.unlink()
        if not self.figures:
            return None
        folder.mkdir(exist_ok=True)
        for name, content in self.figures.items():
            (folder / name).write_bytes(content)
        return folder


def render(findings: Findings) -> Report:
    files: dict[str, bytes] = {}
    drawn: dict[str, dict[str, Any]] = {}
    for number, (name, figure) in enumerate(draw(findings), 1):
        if findings.is_simulated:
            figures.mark_simulated(figure)
        stem = f"figure-{number}-{name}"
        files |= {f"{stem}.svg": figures.to_svg(figure), f"{stem}.pdf": figures.to_pdf(figure)}
        drawn[name] = {"number": number, "stem": stem, "inches": figure.get_figwidth()}
    attachments = files | {"images.csv": _image_table(findings)}
    html = (
        _templates()
        .get_template("report.html")
        .render(
            findings=findings,
            rated=findings.rated,
            modelled=findings.modelled,
            drawn=drawn,
            attached={
                name: formats.data_url(name, content) for name, content in attachments.items()
            },
            next_table=count(1).__next__,
            made=datetime.now(UTC),
        )
    )
    return Report(html, files)


def _image_table(findings: Findings) -> bytes:
    """Every image's score, with whatever else is known of it."""
    columns: dict[str, dict[str, Any]] = {"score": dict(findings.scores)}
    if findings.rated:
        scores = findings.rated.scores
        for name in scoring.COLUMNS[1:]:
            columns[name] = dict(zip(scores.images, getattr(scores, name).tolist(), strict=True))
    if modelled := findings.modelled:
        fit, inputs = modelled.fit, modelled.inputs
        arrays = {"prediction": fit.predictions, "cv_prediction": fit.out_of_fold[0]}
        # The cross-validated r is a mean over the folds of every repeat, so it takes them all.
        for repeat, folds in enumerate([] if fit.held_out_in is None else fit.held_out_in):
            arrays[f"fold_{repeat + 1}"] = folds + 1
            arrays[f"cv_prediction_{repeat + 1}"] = fit.out_of_fold[repeat]
        arrays |= {name: inputs.measures[name] for name in inputs.available(MEASURES)}
        for name, values in arrays.items():
            columns[name] = dict(zip(fit.names, values.tolist(), strict=True))
    if findings.is_simulated:
        columns["simulated"] = dict.fromkeys(findings.scores, True)
    rows = ([name, *(column.get(name) for column in columns.values())] for name in findings.ranked)
    return b"".join(excel_csv_chunks(["image", *columns], rows))


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("intricacy.report"),
        autoescape=True,
        undefined=StrictUndefined,
    )
    filters = [formats.number, formats.bounded, formats.significant, formats.counted, formats.span]
    filters += [
        formats.percent,
        formats.quoted,
        formats.series,
        formats.part_of,
        formats.day,
        in_sentence,
        label,
        label_with_symbol,
    ]
    environment.filters |= {function.__name__: function for function in filters}
    environment.globals |= {
        "version": version("intricacy"),
        "MEASURES": MEASURES,
        "FLAGS": scoring.FLAGS,
        "UNEQUAL_LISTS": scoring.UNEQUAL_LISTS,
        "pso": pso,
        "swarm": swarm,
    }
    return environment
