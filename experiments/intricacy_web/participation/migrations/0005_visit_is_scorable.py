from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("participation", "0004_services_of_stored_visits")]
    operations = [
        migrations.AddField(
            model_name="visit",
            name="is_scorable",
            field=models.BooleanField(db_default=True, default=True),
        ),
    ]
