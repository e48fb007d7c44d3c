from intricacy_web.results.models.fits import Artifact, Fit, Prediction
from intricacy_web.results.models.images import Embedding, Measurement
from intricacy_web.results.models.imports import Import, ImportedScore
from intricacy_web.results.models.kept import KeptFile
from intricacy_web.results.models.scores import Rater, Score, Scoring
from intricacy_web.results.models.work import Heartbeat, Job

__all__ = [
    "Artifact",
    "Embedding",
    "Fit",
    "Heartbeat",
    "Import",
    "ImportedScore",
    "Job",
    "KeptFile",
    "Measurement",
    "Prediction",
    "Rater",
    "Score",
    "Scoring",
]
