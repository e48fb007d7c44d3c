"""Bring stored studies to the settings' present meanings. What people saw or accepted stays."""

import re
from typing import Any
from urllib.parse import quote, unquote

from django.db import migrations

# The standard texts of 0.2.0, in English and Italian.
PASSAGES = {
    "[standard: purpose]": [
        "This study is about how images look to people. You will look at a series of images "
        "and rate each one with a slider. There are no right or wrong ratings.",
        "Questo studio riguarda il modo in cui le persone percepiscono le immagini. Vedrai "
        "una serie di immagini e valuterai ciascuna con un cursore. Non ci sono valutazioni "
        "giuste o sbagliate.",
    ],
    "[standard: screening]": [
        "First you will be asked to read numbers in coloured patterns, to see whether the "
        "study suits you and your screen. Those answers are not stored.",
        "All\u2019inizio ti chiederemo di leggere dei numeri in motivi colorati, per capire se lo "
        "studio è adatto a te e al tuo schermo. Queste risposte non vengono conservate.",
    ],
    "[standard: identity]": [
        "Your answers are anonymous: neither your name nor your internet address is recorded.",
        "Le tue risposte sono anonime: non registriamo né il tuo nome né il tuo indirizzo "
        "internet.",
        "Your answers are pseudonymous: they are stored with the ID from the service that "
        "sent you here. Neither your name nor your internet address is recorded.",
        "Le tue risposte sono pseudonimizzate: sono conservate insieme all\u2019ID del servizio da"
        " cui provieni. Non registriamo né il tuo nome né il tuo indirizzo internet.",
    ],
    "[standard: recorded]": [
        "We record your answers, how long they take, and how the images were displayed. They "
        "will be used for research, and may be published without anything that identifies "
        "you.",
        "Registriamo le tue risposte, il tempo che richiedono e il modo in cui le immagini "
        "sono state mostrate. I dati saranno usati per la ricerca e potranno essere "
        "pubblicati senza nulla che ti identifichi.",
    ],
    "[standard: voluntary]": [
        "Taking part is voluntary. You can withdraw at any time without giving a reason, and "
        "your answers are then erased.",
        "La partecipazione è volontaria. Puoi ritirarti in qualsiasi momento senza dare "
        "spiegazioni, e le tue risposte saranno cancellate.",
    ],
}
INSTRUCTIONS = [
    "You will see images one at a time. Rate how complex each one looks to you, by moving"
    " the slider between simple and complex.\n\nThere is no right answer and no time "
    "limit. Go by your own impression, and try to use the whole length of the slider.",
    "Vedrai le immagini una alla volta. Valuta quanto ciascuna ti appare complessa, "
    "spostando il cursore tra semplice e complessa.\n\nNon c\u2019è una risposta giusta né un "
    "limite di tempo. Segui la tua impressione e cerca di usare tutta la lunghezza del "
    "cursore.",
]
LABELS = [("Very simple", "Very complex"), ("Molto semplice", "Molto complessa")]
EXITS = ["exit_completed", "exit_screened_out", "exit_no_consent", "exit_failed_attention"]
PROLIFIC = "https://app.prolific.com/submissions/complete?cc="


def update_studies(apps: Any, schema_editor: Any) -> None:
    for study in apps.get_model("studies.Study").objects.all():
        _put_slots_in_consent(study)
        _mend_exits(study)
        has_participants = study.visits.filter(kind="participant").exists()
        if has_participants:
            _keep_task_as_shown(study)
        elif study.attention_failures_allowed >= study.attention_checks:
            study.attention_failures_allowed = None
        if has_participants or study.state != "draft":
            study.devices = "phones"  # no kind of device was turned away
        if not has_participants and study.min_scale == 0.5:
            study.min_scale = None
        if study.estimator == "zscore" and study.state != "closed":
            study.estimator = "adjusted"
        study.save()


def _put_slots_in_consent(study: Any) -> None:
    text = study.consent_text
    for slot, passages in PASSAGES.items():
        for passage in passages:
            text = _replaced(text, passage, slot)
    if text != study.consent_text:  # it started as the draft, so single sentences are ours too
        for slot in PASSAGES.keys() - {"[standard: identity]"}:
            for passage in PASSAGES[slot]:
                for number, sentence in enumerate(re.split(r"(?<=\.) ", passage), 1):
                    text = _replaced(text, sentence, f"{slot[:-1]} {number}]")
    # A text that was drafted while screening was off had nothing between these two.
    study.consent_text = re.sub(
        r"(\[standard: purpose\])(\s+)(?=\[standard: identity\])",
        r"\1\2[standard: screening]\2",
        text,
    )


def _replaced(text: str, words: str, slot: str) -> str:
    return re.sub(r"\s+".join(map(re.escape, words.split())), slot, text)


def _keep_task_as_shown(study: Any) -> None:
    """Standard instructions and labels follow the question, which must not change mid-study."""
    if not (study.question or study.low_label or study.high_label):
        return
    language = int(study.language == "it")
    study.instructions = study.instructions.strip() or INSTRUCTIONS[language]
    study.low_label = study.low_label.strip() or LABELS[language][0]
    study.high_label = study.high_label.strip() or LABELS[language][1]


def _mend_exits(study: Any) -> None:
    """Drop those that a change of service left behind, and move what was in the wrong field."""
    foreign = {"prolific": "credit_token=", "sona": PROLIFIC}.get(study.recruiter)
    for name in EXITS:
        if foreign and foreign in getattr(study, name):
            setattr(study, name, "")
    code = study.completion_code
    if study.recruiter == "prolific":
        study.exit_completed = study.exit_completed or (code and PROLIFIC + quote(code, safe=""))
        if study.exit_completed.startswith(PROLIFIC):
            in_address = study.exit_completed.removeprefix(PROLIFIC).partition("&")[0]
            study.completion_code = unquote(in_address)
    elif study.recruiter == "sona" and re.match(r"https?://.*credit_token=.*survey_code=", code):
        address = re.sub(r"(?<=[?&]survey_code=)[^&#]*", "{id}", code)
        study.exit_completed, study.completion_code = study.exit_completed or address, ""


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0003_devices_exits_and_test_runs"),
        ("participation", "0002_start_counts_and_failed_loads"),
    ]
    operations = [migrations.RunPython(update_studies, migrations.RunPython.noop)]
