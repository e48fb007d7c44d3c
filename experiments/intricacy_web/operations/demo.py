"""The demo's two studies."""

import logging

from django.contrib.auth.models import User
from django.db import transaction

from intricacy.errors import InputError
from intricacy_web.operations.demo_images import PARTS, PRACTICE, STIMULI, squares
from intricacy_web.participation.simulation import simulate
from intricacy_web.studies.images.adding import add_images
from intricacy_web.studies.lifecycle.states import change_state
from intricacy_web.studies.models import Role, Stimulus, Study

OPEN_NAME = "Demo: take part"
SIMULATED_NAME = "Demo: example results"
SIMULATED_PARTICIPANTS = 26  # as in the paper's first experiment
MAX_SIDE = 512  # fits a laptop's screen unshrunk
CONSENT = """This is a demonstration of Intricacy. You will rate how complex some photographs look \
to you, which takes about five minutes.

Taking part is anonymous. Your answers stay on the computer that runs this demonstration, and you \
can withdraw them at any time."""

logger = logging.getLogger(__name__)


def create_studies(owner: User) -> None:
    """Create whichever of the two is not there yet."""
    for name, is_simulated in [(OPEN_NAME, False), (SIMULATED_NAME, True)]:
        studies = Study.objects.filter(name=name, is_simulated=is_simulated)
        if not studies.exists():
            _create_study(owner, name, is_simulated)
        for study in studies.exclude(stimuli__group__gt=""):
            _declare_groups(study)


@transaction.atomic
def _create_study(owner: User, name: str, is_simulated: bool) -> None:
    study = Study.objects.create(
        name=name, is_simulated=is_simulated, max_side=MAX_SIDE, consent_text=CONSENT
    )
    study.memberships.create(user=owner, role=Role.OWNER)
    add_images(study, squares(STIMULI, *PARTS))
    add_images(study, squares(PRACTICE, "whole"), practice=True)
    change_state(study, Study.State.OPEN)


@transaction.atomic
def _declare_groups(study: Study) -> None:
    """The parts of one photograph belong together, or the model would be tested on what it saw."""
    parts = list(
        study.stimuli.filter(is_practice=False, name__regex=r"-(whole|centre|corner)\.png$")
    )
    for part in parts:
        part.group = part.name.rpartition("-")[0]
    if Stimulus.objects.bulk_update(parts, ["group"]):
        study.mark_data_changed()


def fill_simulated_study(server_url: str) -> None:
    """Send simulated participants through the running server, until there are enough."""
    studies = Study.objects.filter(name=SIMULATED_NAME, is_simulated=True, state=Study.State.OPEN)
    for study in studies:
        finished = study.visits.filter(status="finished").count()
        if finished < SIMULATED_PARTICIPANTS:
            link = server_url + study.participant_path
            try:
                list(simulate(link, SIMULATED_PARTICIPANTS - finished, seed=finished))
            except (InputError, ConnectionError) as error:
                logger.warning("The simulated participants stopped: %s", error)
