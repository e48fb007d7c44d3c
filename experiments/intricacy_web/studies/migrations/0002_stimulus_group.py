from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="stimulus",
            name="group",
            field=models.CharField(
                blank=True,
                default="",
                help_text="Shared by images that belong together, such as versions of one photograph. Cross-validation keeps a group whole. Empty if the image stands alone.",
                max_length=255,
            ),
        ),
    ]
