from typing import Any

from django.db import migrations
from django.db.models import Count, F, Max, Min


def find_unscorable(apps: Any, schema_editor: Any) -> None:
    rated = apps.get_model("participation.Trial").objects.filter(kind="main", rating__isnull=False)
    spans = rated.values("visit").annotate(count=Count("pk"), low=Min("rating"), high=Max("rating"))
    scorable = spans.filter(count__gte=3, low__lt=F("high")).values("visit")
    finished = apps.get_model("participation.Visit").objects.filter(status="finished")
    finished.exclude(pk__in=scorable).update(is_scorable=False)


class Migration(migrations.Migration):
    dependencies = [("participation", "0005_visit_is_scorable")]
    operations = [migrations.RunPython(find_unscorable, migrations.RunPython.noop)]
