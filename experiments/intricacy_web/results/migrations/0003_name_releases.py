"""Say which release made each stored result, and hold back the ceilings that may be chance."""

from typing import Any

from django.db import migrations


def name_releases(apps: Any, _: Any) -> None:
    for name in ("Scoring", "Fit"):
        made = apps.get_model("results", name).objects.exclude(versions="")
        made.update(release="0.2.0")
        made.filter(versions__contains="fitting=1 ").update(release="0.1.0")


def hold_back_ceilings(apps: Any, _: Any) -> None:
    for scoring in apps.get_model("results", "Scoring").objects.all():
        found = scoring.reliability
        if found and (not found["split_half_low"] or found["separate_sets"] > 1):
            found["ceiling"] = None
            scoring.save(update_fields=["reliability"])


class Migration(migrations.Migration):
    dependencies = [("results", "0002_plain_means_and_kept_files")]

    operations = [migrations.RunPython(name_releases), migrations.RunPython(hold_back_ceilings)]
