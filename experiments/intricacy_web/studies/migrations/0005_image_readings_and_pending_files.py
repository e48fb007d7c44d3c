from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0004_update_stored_settings"),
    ]

    operations = [
        migrations.CreateModel(
            name="PendingFiles",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tokens", models.JSONField()),
                ("touched_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "verbose_name_plural": "pending files",
            },
        ),
        migrations.AddField(
            model_name="stimulus",
            name="note",
            field=models.CharField(
                blank=True,
                default="",
                help_text="Which of several frames was used.",
                max_length=100,
            ),
        ),
        migrations.AddField(
            model_name="stimulus",
            name="reading",
            field=models.JSONField(blank=True, default=dict),
        ),
    ]
