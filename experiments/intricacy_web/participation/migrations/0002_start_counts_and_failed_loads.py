from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("participation", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="StartCount",
            fields=[
                ("source", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("starts", models.PositiveIntegerField()),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.AddField(
            model_name="trial",
            name="failed_loads",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
    ]
