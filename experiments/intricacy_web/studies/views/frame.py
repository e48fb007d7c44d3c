"""The frame that all of a study's pages share."""

from typing import Any, NamedTuple

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from intricacy_web.studies.access import has_role
from intricacy_web.studies.models import Role, Study
from intricacy_web.studies.recruiting import entry_link

# In three groups of four, which the style sheet sets apart: prepare, collect, analyse.
TABS = {
    "studies:setup": "Setup",
    "studies:images": "Images",
    "studies:settings": "Settings",
    "studies:members": "Team",
    "results:dashboard": "Dashboard",
    "results:participants": "Participants",
    "results:gallery": "Gallery",
    "results:import": "Import",
    "reports:criteria": "Criteria",
    "reports:model": "Model",
    "reports:report": "Report",
    "exports:index": "Exports",
}


class Tab(NamedTuple):
    label: str
    path: str
    is_current: bool


def render_page(request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
    return render(request, template, admin.site.each_context(request) | {"title": title} | context)


def render_study_page(
    request: HttpRequest, study: Study, template: str, title: str, **context: Any
) -> HttpResponse:
    """Render a template that extends studies/page.html."""
    frame = {
        "study": study,
        "study_link": entry_link(request, study),
        "tabs": _tabs(study, request.path),
        "can_edit": has_role(request.user, study, Role.EDITOR),
    }
    return render_page(request, template, title, **frame | context)


def _tabs(study: Study, here: str) -> list[Tab]:
    """The current tab is the one with the longest path that leads here."""
    paths = {label: reverse(name, args=[study.pk]) for name, label in TABS.items()}
    current = max((path for path in paths.values() if here.startswith(path)), key=len, default="")
    return [Tab(label, path, path == current) for label, path in paths.items()]
