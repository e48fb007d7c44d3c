"""Standard sentences follow the settings, in whatever order those are changed."""

import itertools

import pytest
from django.utils import translation

from intricacy_web.studies import consent, wording
from intricacy_web.studies.editing import change_settings, settings_of
from intricacy_web.studies.lifecycle.checklist import obstacles
from tests.web.participation.person import Person
from tests.web.studies.support import draft

OWN = "Our lab runs this."


def with_completed_draft(edit=str, **settings):
    study = draft(images=3, consent_text="", **settings)
    change_settings(study, {"consent_text": edit(consent.draft(study).replace(consent.GAP, OWN))})
    return study


def problems(study):
    return " ".join(item.problem for item in obstacles(study) if item.key == "consent")


CHANGES = [{"language": "it"}, {"recruiter": "prolific"}, {"screening": "off"}]


@pytest.mark.parametrize("changes", list(itertools.permutations(CHANGES)))
def test_a_saved_draft_follows_the_settings(changes):
    study = with_completed_draft()
    for change in changes:
        # As a script does, which sends back all that it has read.
        change_settings(study, settings_of(study) | change)
    openings = [paragraph[:31] for paragraph in wording.consent_text(study).split("\n\n")]
    assert openings == [
        OWN,
        "Questo studio riguarda il modo ",
        "Le tue risposte sono pseudonimi",
        "Registriamo le tue risposte, il",
        "La partecipazione è volontaria.",
    ]
    assert consent.own_words(study) == OWN
    assert problems(study) == ""


def test_plates_are_announced_once_screening_is_turned_on():
    study = with_completed_draft(screening="off")
    assert "coloured patterns" not in wording.consent_text(study)
    change_settings(study, {"screening": "generated"})
    assert "coloured patterns" in wording.consent_text(study)


def test_what_the_researcher_deleted_or_rewrote_stays_so():
    def edit(text):
        return text.replace(consent.SCREENING, "").replace("We record", "We keep")

    study = with_completed_draft(edit)
    change_settings(study, {"language": "it"})
    assert "We keep your answers" in wording.consent_text(study)
    assert "were displayed. I dati saranno usati per la ricerca" in wording.consent_text(study)
    assert "motivi colorati" not in wording.consent_text(study)


def test_what_is_left_of_the_passage_on_screening_goes_with_the_screening():
    study = with_completed_draft(lambda text: text.replace("not stored", "not kept"))
    change_settings(study, {"screening": "off"})
    assert "\n\nThose answers are not kept.\n\nYour answers" in wording.consent_text(study)


def test_a_text_of_the_researchers_own_is_stored_as_it_is():
    own = "Write to us.\n\n\nTaking part is voluntary. Those answers are not stored."
    study = with_completed_draft(lambda _: own, screening="off", language="it")
    assert wording.consent_text(study) == study.consent_text == own


def test_each_translation_has_the_same_sentences(settings):
    for [english, *_] in consent.PASSAGES.values():
        for language, _ in settings.LANGUAGES:
            with translation.override(language):
                translated = translation.gettext(english)
            assert len(consent.sentences(translated)) == len(consent.sentences(english))


def test_a_rewritten_passage_that_has_become_false_is_not_ready():
    study = with_completed_draft(
        lambda text: text.replace("your name", "names").replace("suits", "fits")
    )
    assert problems(study) == ""
    change_settings(study, {"recruiter": "sona", "screening": "off"})
    assert "calls the answers anonymous" in problems(study)
    assert "announces coloured patterns" in problems(study)


@pytest.mark.parametrize(("own", "problem"), [(consent.GAP, "square brackets"), ("", "who runs")])
def test_the_draft_alone_is_not_ready(own, problem):
    assert problem in problems(with_completed_draft(lambda text: text.replace(OWN, own)))


def test_each_persons_copy_stays_as_they_accepted_it():
    study = with_completed_draft(state="open")
    person = Person(study)
    person.start()
    change_settings(study, {"id_parameter": "id"})
    assert "are pseudonymous" in wording.consent_text(study)
    assert person.visit.consent.text.startswith(f"{OWN}\n\nThis study is about")
    assert "are anonymous" in person.visit.consent.text


@pytest.mark.parametrize("language", ["en", "it"])
def test_instructions_and_labels_follow_the_question(language):
    study = draft(language=language, question="Is it 100% beautiful?", high_label="Lovely")
    texts = {name: wording.text(study, name) for name in wording.STANDARD}
    assert not any(word in str(texts) for word in ["compl", "simpl", "sempl"])
    assert all(
        texts[name] in texts["instructions"] for name in ["question", "low_label", "high_label"]
    )


def test_a_question_about_complexity_keeps_the_papers_labels():
    assert wording.text(draft(question="How complex is this map?"), "low_label") == "Very simple"
