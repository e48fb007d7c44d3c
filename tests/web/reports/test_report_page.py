import io
import re
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from intricacy import report as library
from intricacy.errors import InputError
from intricacy_web.exports.columns import Options
from intricacy_web.exports.downloads import download
from intricacy_web.participant_key import participant_key
from intricacy_web.participation.ending import withdraw
from intricacy_web.participation.models import Visit
from intricacy_web.reports import coding
from intricacy_web.reports.models import Report, ReportRequest
from intricacy_web.results.worker import do_all_work
from tests.factories import make_study, make_visit
from tests.report_text import rows_of, section, text_of
from tests.web.participation.person import Person
from tests.web.results.importing import import_file
from tests.web.results.studies import rated_study

PROCEDURE = "consent|plates|practice|slider|browser|chart"


def url(name, study):
    return reverse(f"reports:{name}", args=[study.pk])


def made(client, study):
    client.post(url("report", study))
    do_all_work()
    return client.get(url("report-page", study)).text


def methods(client, study):
    return text_of(section(made(client, study), "methods"))


def test_the_button_gives_the_dashboards_figures(signed_in, researcher, viewer_of):
    study = rated_study(researcher, is_simulated=True)
    client = viewer_of(study)
    client.post(url("report", study))
    assert "No worker is running" in client.get(url("report", study)).text
    do_all_work()
    assert "Up to date" in client.get(url("report", study)).text

    reply = client.get(url("report-page", study), {"download": ""})
    assert "scenes-simulated-report.html" in reply["Content-Disposition"]
    fit, rows = study.fits.get(), rows_of(reply.text, "accuracy")
    assert list(rows)[2:] == [
        "Particle swarm",
        "Ridge regression",
        "Feature Congestion",
        "Subband Entropy",
    ]
    assert float(rows["Particle swarm"][1].split()[0]) == round(fit.cv_pearson, 2)
    assert "Simulated study" in reply.text
    assert not re.search(PROCEDURE, text_of(section(reply.text, "methods")))
    figures = ZipFile(io.BytesIO(client.get(url("figures", study)).content))
    assert len(figures.namelist()) == 10


def test_methods_tell_what_the_participants_went_through(signed_in, researcher):
    settings = {"repeat_trials": 1, "attention_checks": 2, "attention_failures_allowed": 0}
    settings |= {"images_per_participant": 4, "pass_mark": 5, "question": "How <busy>?"}
    study = make_study(
        researcher, images=5, practice=2, outlier_sd=2.5, hide_thumb=True, **settings
    )
    Person(study).reach_trials(age=20, gender="woman").finish()
    Person(study).reach_trials(age=31).finish()
    Person(study).reach_trials(age=77, gender="man")
    colour_blind = Person(study)
    colour_blind.start()
    colour_blind.post("steps/screening", answers=[""] * 6)
    make_visit(study, [1, 2, 3], is_excluded=True, age=99)
    make_visit(study, [1, 2, 3], kind=Visit.Kind.PREVIEW, age=99)

    text = methods(signed_in, study)
    for fact in [
        "started by 5 participants",
        "1 who did not pass the colour-vision screening, 1 who had yet to finish and 1 who had "
        "been excluded by a researcher, which left 2.",
        "Gender was reported by 1 (woman: 1)",
        "mean 25.5 years, SD 7.8, range 20 to 31",
        "at least 5 of 6 computer-generated",
        "After 2 practice trials",
        "rated 4 of the 5 images",
        "“How <busy>?”",
        "stayed hidden",
        "saw 1 of the images a second time",
        "2 attention checks, and was left out on failing any",
        "more than 2.5 SD",
        "2 free-text answers",
    ]:
        assert fact in text
    assert not re.findall(r"[a-z)][.,][A-Z]| [.,;] ", text)


def test_the_exports_give_the_same_report_from_files(signed_in, researcher, answered, tmp_path):
    make_visit(answered, [9, 2, 3], is_excluded=True, age=50)
    make_visit(answered, [1, 5, 3], age=30, gender="man")
    make_visit(answered, [5, 5, 5], age=40)
    make_visit(answered, status=Visit.Status.SCREENED_OUT)
    page = made(signed_in, answered)
    for name in ("ratings", "participants", "answers"):
        export = download(researcher, answered, f"{name}.csv", Options())
        (tmp_path / name).write_bytes(export.getvalue())
    findings = library.findings_from_files(
        tmp_path / "ratings", participants=tmp_path / "participants", answers=tmp_path / "answers"
    )
    again = library.render(findings).html
    for name in ("participants", "stimuli", "reliability", "criteria"):
        assert rows_of(again, name) == rows_of(page, name)


def test_methods_say_nothing_of_steps_that_were_turned_off(signed_in, researcher):
    study = make_study(researcher, images=5, screening="off", ask_closing_questions=False)
    Person(study).reach_trials().finish()
    text = methods(signed_in, study)
    assert "Colour vision was not screened" in text
    assert "There were no practice trials" in text
    assert not re.search("plates|attention|second time|were asked:|Age was|Gender was", text)


def test_methods_claim_no_procedure_for_imported_ratings(signed_in, researcher):
    study = make_study(researcher, images=3, state="draft")
    table = b"participant,000,001,002\na,10,20,30\nb,15,40,35\n"
    answers = ContentFile(b"participant,answer\na,lines\nPROLIFIC123,edges\n", "answers.csv")
    import_file(study, ContentFile(table, "ratings.csv"), researcher, answers)
    page = made(signed_in, study)
    assert "drew warnings" in page
    assert "PROLIFIC123" not in page
    text = text_of(section(page, "methods"))
    assert "The ratings of 2 participants were collected elsewhere" in text
    assert not re.search(f"{PROCEDURE}|screen", text)


def test_imported_mean_scores_make_a_report(signed_in, researcher):
    study = make_study(researcher, images=3, state="draft")
    import_file(study, ContentFile(b"image,score\n000,1\n001,7\n", "scores.csv"), researcher)
    text = text_of(made(signed_in, study))
    assert "Without the raw ratings" in text
    assert "Images with no score" in text


def test_a_study_without_scores_gets_no_report(signed_in, researcher):
    study = make_study(researcher, images=3)
    assert "needs scores" in signed_in.post(url("report", study), follow=True).text
    assert not ReportRequest.objects.exists()
    assert signed_in.get(url("report-page", study)).status_code == 404


@pytest.mark.parametrize(
    "change",
    [
        lambda study: make_visit(study, [1, 2, 3, 4, 5]),
        lambda study: Person(study).start(),
        lambda study: coding.save_decisions(coding.codebook_of(study), [], {}),
    ],
    ids=["ratings", "participants", "codes"],
)
def test_a_stale_report_says_so_wherever_it_goes(signed_in, answered, change):
    assert "Out of date" not in made(signed_in, answered)
    change(answered)
    assert "Out of date" in signed_in.get(url("report", answered)).text
    assert "Out of date" in signed_in.get(url("report-page", answered), {"download": ""}).text
    assert "out-of-date" in signed_in.get(url("figures", answered))["Content-Disposition"]
    assert "Out of date" not in made(signed_in, answered)


def test_a_withdrawal_deletes_the_report_with_no_worker(signed_in, answered):
    made(signed_in, answered)
    assert Report.objects.exists()
    withdraw(answered.visits.get(label="P0"))
    assert not Report.objects.exists()


def test_a_withdrawal_while_it_is_being_made_is_not_in_it(signed_in, answered, monkeypatch):
    render = library.render

    def render_slowly(findings):
        withdraw(answered.visits.get(label="P0"))
        return render(findings)

    monkeypatch.setattr(library, "render", render_slowly)
    rows = rows_of(made(signed_in, answered), "participants")
    assert (rows["Withdrew"], rows["Retained"]) == (["1"], ["2"])


def test_a_failure_is_shown_and_can_be_tried_again(signed_in, answered, monkeypatch):
    def fail(findings):
        raise InputError("The ink ran out.")

    with monkeypatch.context() as patch:
        patch.setattr(library, "render", fail)
        made(signed_in, answered)
    assert "The ink ran out." in signed_in.get(url("report", answered)).text
    assert section(made(signed_in, answered), "summary")


def test_a_lost_file_does_not_cost_the_report(signed_in, answered):
    do_all_work()
    lost = answered.stimuli.first()
    participant_key()  # by which the storage is known to work
    for file in (lost.image, lost.original):
        file.storage.delete(file.name)
    assert "all 5 images" in text_of(made(signed_in, answered))


def test_skipped_trials_are_reported(signed_in, answered):
    visit = answered.visits.first()
    visit.incidents.create(kind="load_failure")
    visit.trials.filter(position=1).update(rating=None, failed_loads=8)
    assert "file was lost: 1." in text_of(made(signed_in, answered))
