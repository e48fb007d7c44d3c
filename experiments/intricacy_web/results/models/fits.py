"""Every fit keeps a summary. What grows with the images is kept for the present fit alone."""

from django.db import models

from intricacy_web.studies.models import Stimulus, Study


class Fit(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="fits")
    created_at = models.DateTimeField(auto_now_add=True)
    kind = models.CharField(max_length=10)
    seed = models.PositiveIntegerField()
    settings = models.JSONField()
    versions = models.TextField()
    release = models.CharField(max_length=40, blank=True)  # of Intricacy
    data_version = models.PositiveIntegerField()
    participants = models.PositiveIntegerField()
    ratings = models.PositiveBigIntegerField()
    images = models.PositiveIntegerField()

    train_pearson = models.FloatField()
    cv_pearson = models.FloatField()
    cv_spearman = models.FloatField()
    cv_rmse = models.FloatField()
    # As the library's `Fit` has them. `summary` holds its cv, runs and notes, and the terms,
    # intercept and logistic of its model.
    weights = models.JSONField()
    summary = models.JSONField()
    # The library's `Comparison` with the other models, which follows a little later.
    comparison = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Fit of {self.study} to {self.participants} participants"


class Prediction(models.Model):
    stimulus = models.OneToOneField(
        Stimulus, models.CASCADE, primary_key=True, related_name="predicted"
    )
    study = models.ForeignKey(Study, models.CASCADE, related_name="predictions")
    fitted = models.FloatField()
    cross_validated = models.FloatField()  # by a model that was fitted without this image

    def __str__(self) -> str:
        return f"Prediction for {self.stimulus}"


class Artifact(models.Model):
    """A figure, or the whole of the present fit, ready to be served."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="artifacts", db_index=False)
    # Empty for a figure of the scores.
    fit = models.ForeignKey(Fit, models.CASCADE, null=True, related_name="artifacts")
    name = models.CharField(max_length=40)
    content = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "name"], name="one_artifact_per_name")
        ]

    def __str__(self) -> str:
        return self.name
