from django.urls import path

from intricacy_web.results.api import imports, views

urlpatterns = [
    path("progress/", views.Progress.as_view(), name="progress"),
    path("retry/", views.Retry.as_view(), name="retry"),
    path("renew/", views.Renew.as_view(), name="renew"),
    path("scores/", views.Scores.as_view(), name="scores"),
    path("fits/", views.Fits.as_view(), name="fits"),
    path("model/", views.CurrentModel.as_view(), name="model"),
    path("participants/", views.Participants.as_view(), name="participants"),
    path("participants/<int:visit_id>/exclusion/", views.Exclude.as_view(), name="exclusion"),
    path("imports/", imports.Imports.as_view(), name="imports"),
    path("imports/preview/", imports.ImportPreview.as_view(), name="import-preview"),
    path("imports/<int:import_id>/", imports.OneImport.as_view(), name="import"),
]
