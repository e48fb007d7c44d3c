"""What an archive says about itself."""

import json
from typing import Any

from django.template.loader import render_to_string
from django.utils import timezone

from intricacy_web.exports import codebook
from intricacy_web.exports.columns import Options
from intricacy_web.results import read
from intricacy_web.results.api.serializers import FitSerializer, ScoringSerializer
from intricacy_web.results.models import Scoring
from intricacy_web.results.versions import release
from intricacy_web.studies import wording
from intricacy_web.studies.editing import settings_of
from intricacy_web.studies.models import Stimulus, Study
from intricacy_web.studies.models.settings import Analysis, Protocol, Wording

ARCHIVE_VERSION = 1
# The rest of recruiting stays out: completion codes and exit addresses earn payment or credit.
RECRUITING_SETTINGS = ("recruiter", "participant_quota", "target_ratings", "resume_hours")


def data_path(table: str) -> str:
    return f"data/description-{table}_data.csv"


def dataset_description(study: Study, options: Options) -> dict[str, Any]:
    """The schema.org record that Psych-DS requires. It must list every column of every table."""
    columns = {c.name: c for table in codebook.TABLES.values() for c in table.columns(options)}
    about = "Ratings of how complex images look, with the images' measures and a fitted model."
    return {
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "name": str(study),
        "description": f"{codebook.SIMULATED} {about}" if study.is_simulated else about,
        "dateCreated": timezone.now().date().isoformat(),
        "variableMeasured": [
            {"@type": "PropertyValue", "name": name, "description": column.description}
            for name, column in columns.items()
        ],
    }


def settings(study: Study, images: dict[str, Stimulus]) -> dict[str, Any]:
    groups = (Wording, Protocol, Analysis)
    names = [field.name for group in groups for field in group._meta.fields]
    values = settings_of(study)
    return {
        "format": "intricacy-study",
        "version": ARCHIVE_VERSION,
        "intricacy": release(),
        "computed_with": read.scoring(study).versions,
        "name": study.name,
        "simulated": study.is_simulated,
        "settings": {name: values[name] for name in [*names, *RECRUITING_SETTINGS]},
        "wording": {name: wording.text(study, name) for name in wording.STANDARD},
        "consent_texts": list(study.consents.order_by("pk").values_list("text", flat=True)),
        "image_files": {stimulus.name: path for path, stimulus in images.items()},
    }


def summary(scoring: Scoring) -> bytes:
    """The dashboard's figures, under the names that the API's `progress` gives them."""
    figures = {
        "study": str(scoring.study),
        "settings": scoring.settings,
        "scoring": ScoringSerializer(scoring).data,
        "fit": scoring.fit and FitSerializer(scoring.fit).data,
    }
    return as_json(figures, sort_keys=True)  # PostgreSQL does not keep their order


def as_json(document: object, sort_keys: bool = False) -> bytes:
    return json.dumps(document, ensure_ascii=False, indent=2, sort_keys=sort_keys).encode() + b"\n"


def readme(study: Study, has_folds: bool) -> str:
    scoring = read.scoring(study)
    context = {
        "study": study,
        "version": release(),
        "simulated": codebook.SIMULATED,
        "tables": {data_path(name): table for name, table in codebook.TABLES.items()},
        "scoring": scoring,
        "commands": _commands(scoring),
        "has_folds": has_folds,
        "ratings_path": data_path("ratings"),
        "images_path": data_path("images"),
    }
    return render_to_string("exports/archive-readme.md", context)


def _commands(scoring: Scoring) -> list[str]:
    """What computes the study's scores and weights again, from inside the archive."""
    commands, used = [], scoring.settings
    if scoring.images and not scoring.is_imported:
        options = f"--estimator {used['estimator']}"
        if used["estimator"] != Study.Estimator.P913:
            options += f" --outlier-sd {used['outlier_sd']}"
        commands.append(f"intricacy scores {data_path('ratings')} {options} -o scores.csv")
    if fit := scoring.fit:
        # The table of images has the same scores, and the groups as well.
        commands.append(
            f"intricacy fit {data_path('images')} --images materials/stimuli "
            f"--max-side {used['max_side']} --model {fit.kind} --seed {fit.seed} -o model.json"
        )
    return commands
