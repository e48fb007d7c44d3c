"""The tables of what the workers computed: scores and measures per image, and fits."""

from datetime import UTC
from typing import Any

from django.db.models import F, QuerySet

from intricacy.measures import MEASURES
from intricacy_web.exports.collected import GROUP
from intricacy_web.exports.columns import Column, ExportTable, Options
from intricacy_web.results import read
from intricacy_web.studies.models import Study


def _images(study: Study, options: Options) -> QuerySet[Any, Any]:
    return read.image_rows(study).annotate(
        max_side=F("study__max_side"), gray_thumbnail=F("measurement__fingerprint")
    )


def _features() -> list[Column]:
    from intricacy.models import FEATURES

    description = "Not in the paper: gradients or corners at one scale, for the ridge model."
    return [Column(name, "number", description) for name in FEATURES]


def _for_models() -> list[Column]:
    description = "12 x 12 gray levels in base64, by which fit and evaluate recognise copies."
    return [*_features(), Column("thumbnail", "text", description, "gray_thumbnail")]


def _feature_weights() -> list[Column]:
    return [_weight(feature.name) for feature in _features()]


def _weight(name: str) -> Column:
    return Column(f"weight_{name}", "number", f"The weight of {name}, if the model uses it.")


def _fits(study: Study, options: Options) -> QuerySet[Any, Any]:
    return study.fits.order_by("pk").values().annotate(current=F("study__scoring__fit"))


def _unpack_fit(fit: dict[str, Any]) -> dict[str, Any]:
    return {
        **fit["settings"],
        **fit,
        **{f"weight_{weight['measure']}": weight["value"] for weight in fit["weights"]},
        "is_current": fit["id"] == fit["current"],
        "fitted_at": f"{fit['created_at'].astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
    }


IMAGES = ExportTable(
    "images",
    "Scores and measures",
    "A row per image: its score, the model's prediction, and every measure.",
    [
        Column("image", "text", "The image's name.", "name"),
        Column("n", "integer", "Ratings that count towards the score, without the outliers."),
        Column("outliers", "integer", "Ratings dropped as too far from the image's mean z-score."),
        Column(
            "score",
            "number",
            "The mean z-score, which the adjusted estimator corrects for the images that each "
            "participant saw. With the P.913 estimator it is on the scale of the ratings, and an "
            "imported score is as it was imported.",
        ),
        Column(
            "mean_rating", "number", "The mean rating without the outliers. For norms, use mean."
        ),
        Column("ci_low", "number", "The lower end of the score's 95% interval."),
        Column("ci_high", "number", "The upper end of the score's 95% interval."),
        Column("mean", "number", "The plain mean of the included first ratings, outliers too."),
        Column("sd", "number", "The sample standard deviation of those ratings."),
        Column("count", "integer", "The number of those ratings: n plus outliers."),
        Column("group", "text", GROUP),
        Column("rank", "integer", "1 for the highest score."),
        Column(
            "prediction", "number", "The score as predicted by the model, which was fitted to it."
        ),
        Column(
            "cv_prediction",
            "number",
            "The score as predicted by a model fitted without this image, in the first repeat of "
            "the cross-validation. Its r with the score is not cv_pearson, which is taken within "
            "folds and over all repeats: the archive has those, in results/held-out.csv.",
        ),
        Column("width", "integer", "In pixels, as shown and measured."),
        Column("height", "integer", "In pixels, as shown and measured."),
        Column("max_side", "integer", "The limit on the longer side, in pixels, when measuring."),
        *(Column(m.name, "number", f"{m.symbol}. {m.description}") for m in MEASURES.values()),
    ],
    _images,
    lambda image: image | (image["measures"] or {}),
    _for_models,
)

FITS = ExportTable(
    "fits",
    "Fits",
    "A row per fit of the model, as participants accumulated: its accuracy and its weights.",
    [
        Column("fitted_at", "time", "When the fit was made."),
        Column("is_current", "boolean", "TRUE for the fit that the dashboard shows."),
        Column("model", "text", f"One of: {', '.join(Study.ModelKind.values)}.", "kind"),
        Column("seed", "integer", "Of the search and the resamples (up to 0.2.0, also the folds)."),
        Column("estimator", "text", f"Of the scores. One of: {', '.join(Study.Estimator.values)}."),
        Column("outlier_sd", "number", "The limit for outliers, in SDs. P.913 drops none."),
        Column("n_participants", "integer", "Participants behind the scores.", "participants"),
        Column("n_ratings", "integer", "Ratings behind the scores.", "ratings"),
        Column("n_images", "integer", "Images that the model was fitted to.", "images"),
        Column("train_pearson", "number", "Pearson's r on those same images, which flatters."),
        Column("cv_pearson", "number", "Cross-validated Pearson's r."),
        Column("cv_spearman", "number", "Cross-validated Spearman's rho."),
        Column("cv_rmse", "number", "Cross-validated root mean squared error, in units of score."),
        Column("versions", "text", "The versions of the scoring, the fitting and each measure."),
        Column("release", "text", "The version of Intricacy that made the fit."),
        *map(_weight, MEASURES),
    ],
    _fits,
    _unpack_fit,
    _feature_weights,
)
