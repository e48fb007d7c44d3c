from django.urls import path

from intricacy_web.exports import views

app_name = "exports"
urlpatterns = [
    path("exports/", views.index, name="index"),
    path("exports/kept/<int:file_id>/", views.kept_file, name="kept-file"),
    path("exports/<str:file>", views.download, name="download"),
]
