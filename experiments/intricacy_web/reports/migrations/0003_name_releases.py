"""Say which release made each stored report."""

from typing import Any

from django.db import migrations


def name_releases(apps: Any, _: Any) -> None:
    reports = apps.get_model("reports", "Report").objects
    for pk, made_from in list(reports.values_list("pk", "made_from")):
        versions = made_from["results"][2]
        reports.filter(pk=pk).update(release="0.1.0" if "fitting=1 " in versions else "0.2.0")


class Migration(migrations.Migration):
    dependencies = [("reports", "0002_report_release")]

    operations = [migrations.RunPython(name_releases)]
