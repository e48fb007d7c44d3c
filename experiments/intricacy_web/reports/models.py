from django.db import models

from intricacy_web.participation.models import Answer, Visit
from intricacy_web.studies.models import Study


class Codebook(models.Model):
    """A study's list of criteria. It is made, with the paper's, when it is first needed."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="codebook")
    # Counts the changes to the criteria and their codes, so that a report can tell its age.
    revision = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"Criteria of {self.study}"

    def mark_changed(self) -> None:
        Codebook.objects.filter(pk=self.pk).update(revision=models.F("revision") + 1)

    def copy_to(self, study: Study) -> None:
        copy = Codebook.objects.create(study=study)
        rows = self.criteria.values("name", "keywords", "measures")
        Criterion.objects.bulk_create(Criterion(codebook=copy, **row) for row in rows)


class Criterion(models.Model):
    codebook = models.ForeignKey(Codebook, models.CASCADE, related_name="criteria")
    name = models.CharField(max_length=80)
    keywords = models.TextField(blank=True, max_length=3000)
    measures = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ["pk"]
        verbose_name_plural = "criteria"

    def __str__(self) -> str:
        return self.name


class Code(models.Model):
    """A researcher's decision on whether an answer uses a criterion. Suggestions are not stored."""

    answer = models.ForeignKey(Answer, models.CASCADE, related_name="codes", db_index=False)
    criterion = models.ForeignKey(Criterion, models.CASCADE, related_name="codes")
    applies = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["answer", "criterion"], name="one_code_per_criterion")
        ]

    def __str__(self) -> str:
        return f"{self.criterion}: {'yes' if self.applies else 'no'}"


class ReportRequest(models.Model):
    """A report that a worker owes."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="report_request")

    def __str__(self) -> str:
        return f"Request for a report of {self.study}"


class Report(models.Model):
    """A study's latest report."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="report")
    made_at = models.DateTimeField(auto_now_add=True)
    made_from = models.JSONField()  # as `reporting.state_of` had it
    release = models.CharField(max_length=40, blank=True)  # of Intricacy
    # Those whose ratings it holds. A withdrawal deletes all that refers to the visit, so this too.
    visits = models.ManyToManyField(Visit, related_name="reports")
    html = models.TextField()
    figures = models.BinaryField()  # a ZIP

    def __str__(self) -> str:
        return f"Report of {self.study}"


class NewImage(models.Model):
    """An image that nobody rates. The present model predicts it from its stored measures."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="new_images")
    name = models.CharField(max_length=255)
    thumbnail = models.BinaryField()
    png = models.BinaryField(null=True)  # until a worker has measured it
    max_side = models.PositiveSmallIntegerField()
    version = models.TextField(blank=True)
    measures = models.JSONField(default=dict)
    fingerprint = models.TextField(blank=True)
    embedding = models.BinaryField(null=True)  # little-endian float32

    def __str__(self) -> str:
        return self.name
