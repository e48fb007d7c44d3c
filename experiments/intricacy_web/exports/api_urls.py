from django.urls import path

from intricacy_web.exports import api

urlpatterns = [
    path("exports/kept/", api.KeptFiles.as_view(), name="kept-files"),
    path("exports/kept/<int:file_id>/", api.OneKeptFile.as_view(), name="kept-file"),
    path("exports/<str:file>", api.ExportView.as_view(), name="export"),
]
