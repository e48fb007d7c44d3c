from django.contrib import admin
from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerView

from intricacy_web.api import images, members, studies

STUDY = "studies/<int:study_id>/"

docs = SpectacularSwaggerView.as_view(url_name="api:schema", template_name="studies/api_docs.html")
study_patterns = [
    path("", studies.OneStudy.as_view(), name="study"),
    path("checklist/", studies.Checklist.as_view(), name="checklist"),
    path("state/", studies.State.as_view(), name="state"),
    path("duplicate/", studies.Duplicate.as_view(), name="duplicate"),
    path("images/", images.Images.as_view(), name="images"),
    path("images/groups/", images.Groups.as_view(), name="image_groups"),
    path("images/<int:stimulus_id>/", images.OneImage.as_view(), name="image"),
    path("images/<int:stimulus_id>/file/", images.ImageFile.as_view(), name="image_file"),
    path("plates/", images.Plates.as_view(), name="plates"),
    path("plates/<int:plate_id>/", images.OnePlate.as_view(), name="plate"),
    path("members/", members.Members.as_view(), name="members"),
    path("members/<int:member_id>/", members.OneMember.as_view(), name="member"),
]

app_name = "api"
urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", admin.site.admin_view(docs), name="docs"),
    path("studies/", studies.Studies.as_view(), name="studies"),
    path(STUDY, include(study_patterns)),
    path(STUDY, include("intricacy_web.results.api_urls")),
    path(STUDY, include("intricacy_web.exports.api_urls")),
]
