from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

from intricacy_web.operations.health import health

STUDY_PAGES = "admin/study/<int:study_id>/"

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("", include("intricacy_web.participation.urls")),
    path("api/", include("intricacy_web.api.urls")),
    path("health/", health, name="health"),
    path("health/<part>/", health, name="health-part"),
    path("", include("intricacy_web.accounts.urls")),
    path(STUDY_PAGES, include("intricacy_web.studies.urls")),
    path(STUDY_PAGES, include("intricacy_web.participation.submissions.urls")),
    path(STUDY_PAGES, include("intricacy_web.results.urls")),
    path(STUDY_PAGES, include("intricacy_web.reports.urls")),
    path(STUDY_PAGES, include("intricacy_web.exports.urls")),
    path("admin/password_change/", RedirectView.as_view(pattern_name="accounts:account")),
    path("admin/", admin.site.urls),
]
