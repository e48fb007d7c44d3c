from typing import Any

from django.db import migrations


def note_services(apps: Any, schema_editor: Any) -> None:
    for study in apps.get_model("studies.Study").objects.all():
        study.visits.filter(kind="participant").update(recruiter=study.recruiter)


class Migration(migrations.Migration):
    dependencies = [("participation", "0003_service_and_previewer")]
    operations = [migrations.RunPython(note_services, migrations.RunPython.noop)]
