import hashlib

from django.apps.registry import Apps
from django.db import migrations


def hash_tokens(apps: Apps, schema_editor: object) -> None:
    tokens = apps.get_model("authtoken", "Token").objects
    for key in list(tokens.values_list("key", flat=True)):
        tokens.filter(key=key).update(key=hashlib.sha256(key.encode()).hexdigest()[:40])


class Migration(migrations.Migration):
    dependencies = [("authtoken", "0004_alter_tokenproxy_options")]
    operations = [migrations.RunPython(hash_tokens)]
