from django.urls import path

from intricacy_web.results.views import dashboard, gallery, imports, participants

app_name = "results"
urlpatterns = [
    path("dashboard/", dashboard.dashboard, name="dashboard"),
    path("dashboard/sections/", dashboard.sections, name="sections"),
    path("dashboard/retry/", dashboard.retry, name="retry"),
    path("dashboard/renew/", dashboard.renew, name="renew"),
    path("dashboard/figures/<str:name>", dashboard.figure, name="figure"),
    path("gallery/", gallery.gallery, name="gallery"),
    path("gallery/<int:stimulus_id>/", gallery.image, name="image"),
    path("gallery/<int:stimulus_id>/maps.png", gallery.maps, name="maps"),
    path("participants/", participants.participants, name="participants"),
    path("participants/<int:visit_id>/", participants.participant, name="participant"),
    path("import/", imports.imports, name="import"),
    path("import/<int:import_id>/remove/", imports.remove, name="remove-import"),
]
