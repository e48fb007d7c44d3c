from django.apps import AppConfig
from django.db.backends.signals import connection_created


class Operations(AppConfig):
    name = "intricacy_web.operations"

    def ready(self) -> None:
        from intricacy_web.operations.occupancy import keep_out_during_a_restore

        connection_created.connect(keep_out_during_a_restore)
