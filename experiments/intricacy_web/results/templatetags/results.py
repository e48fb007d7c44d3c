from typing import Any

from django import template
from django.template import RequestContext

from intricacy_web.results import read, upgrades
from intricacy_web.results.versions import release

register = template.Library()


@register.inclusion_tag("results/parts/earlier.html", takes_context=True)
def earlier_results(context: RequestContext, mention_kept: bool = False) -> dict[str, Any]:
    """On a study's page, say if its results are an earlier release's, and offer new ones."""
    study = context["study"]
    scoring = context.get("scoring") or read.scoring(study)
    differences = upgrades.differences(scoring)
    return {
        "study": study,
        "can_edit": context["can_edit"],
        "differences": differences,
        "made_by": scoring.release,
        "release": release(),
        "has_kept": mention_kept and study.kept_files.exists(),
    }
