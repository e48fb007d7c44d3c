"""The admin lends its frame and its sign-in. None of its pages for models is used."""

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.urls import path
from rest_framework.authtoken import admin as token_admin

from intricacy_web.studies.views.home import new_study

admin.site.unregister([auth_admin.Group, auth_admin.User, token_admin.TokenProxy])  # type: ignore[attr-defined]
admin.site.index_title = "Studies"
admin.site.extra_urls = lambda: [  # type: ignore[attr-defined]
    path("study/new/", admin.site.admin_view(new_study), name="new_study"),
]
