"""The paper's experiment from end to end, on a real server and a real worker."""

import csv
import re

import httpx
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.live.participant.driver import Driver
from tests.live.processes import wait_for
from tests.live.researcher import RemoteStudy, researcher_api
from tests.live.server import Server
from tests.pictures import picture
from tests.web.studies.support import zip_bytes

pytestmark = pytest.mark.live

PLATE_ANSWERS = """
from intricacy_web.participation.models import Visit
from intricacy_web.participation.screening import plates_of
print(*(plate.answer for plate in plates_of(Visit.objects.latest("pk"))))
"""


class RemoteDriver(Driver):
    def __init__(self, page, link, server):
        self.page, self.link, self.server = page, link, server

    def plate_answers(self):
        return self.server.manage("shell", "--no-imports", "-c", PLATE_ANSWERS).split()


def rows_of(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.browser
def test_from_sign_in_through_a_participant_to_an_export(server, browser, page, tmp_path):
    page.set_default_timeout(60_000)
    page.goto(server.sign_in_link)
    page.get_by_role("link", name="New study").click()
    page.get_by_label("Name").fill("Blocks")
    page.get_by_role("button", name="Create study").click()
    page.wait_for_load_state()
    for section, seeds in {"images": range(5), "practice": range(100, 107)}.items():
        content = zip_bytes({f"{seed}.png": picture(seed) for seed in seeds})
        archive = {"name": "images.zip", "mimeType": "application/zip", "buffer": content}
        page.locator(f"#{section}").get_by_label("Choose files").set_input_files(archive)
        added = page.locator(f"#{section} [role=status]")
        expect(added).to_contain_text(f"{len(seeds)} images added", timeout=60_000)
    page.get_by_label("Consent text").fill("A test runs this study.")
    page.get_by_role("button", name="Save consent text").click()
    page.get_by_role("button", name="Open the study").click()
    page.get_by_role("button", name="Copy link").wait_for()
    [link] = set(re.findall(rf"{server.url}/s/\w+/", page.content()))

    given = [10, 30, 50, 70, 90]
    with browser.new_context() as elsewhere:
        person = RemoteDriver(elsewhere.new_page(), link, server).open()
        person.consent()
        person.read_plates()
        person.calibrate()
        person.proceed()
        person.rate(*[25] * 7)
        person.proceed()
        person.rate(*given[:2])
        wait_for(lambda: server.sql("SELECT count(rating) FROM participation_trial") == [(9,)])
        person.page.reload()
        person.rate(*given[2:])
        person.finish("The number of blocks")

    page.get_by_role("link", name="Dashboard").click()
    expect(page.get_by_text("1 more participant").first).to_be_visible(timeout=120_000)
    page.get_by_role("link", name="Export").click()
    with page.expect_download() as download:
        page.get_by_label("Ratings as CSV").click()
    ratings = [row for row in rows_of(download.value.path()) if row["trial_type"] == "main"]
    assert sorted(row["image"] for row in ratings) == [f"{seed}.png" for seed in range(5)]
    assert [float(row["rating"]) for row in ratings] == pytest.approx(given, abs=0.5)


def test_the_demo_has_a_study_to_take_part_in_and_one_with_results(tmp_path):
    with Server(tmp_path, "demo") as demo, researcher_api(demo) as api:
        real, simulated = sorted(api.get("studies/").json()["results"], key=lambda s: s["id"])
        assert (real["is_simulated"], simulated["is_simulated"]) == (False, True)
        assert f"Take part in {real['name']}:\n  {real['link']}" in demo.output
        page = httpx.get(real["link"], timeout=60).raise_for_status()
        for asset in re.findall(r'"(/static/[^"]+)"', page.text):
            httpx.get(demo.url + asset, timeout=60).raise_for_status()
        counts = "SELECT count(*) FROM studies_stimulus GROUP BY study_id, is_practice"
        assert demo.sql(counts) == [(32,), (7,), (32,), (7,)]

        def fit_to_everyone():
            fit = api.get(f"studies/{simulated['id']}/progress/").json()["fit"]
            return fit and fit["participants"] == 26

        wait_for(fit_to_everyone, 300)
        assert demo.intricacy("simulate", real["link"], "--participants", 1).returncode == 1
        assert "Traceback" not in demo.output


def test_simulated_participants_recover_the_published_scores_of_real_scenes(server, shared_data):
    scenes = shared_data / "savoias" / "scenes"
    published = {row["image"]: float(row["score"]) for row in rows_of(scenes / "scores.csv")}
    with researcher_api(server) as api:
        study = RemoteStudy(api, ((n, (scenes / "images" / n).read_bytes()) for n in published))
        truth = ["--scores", scenes / "scores.csv"]
        server.intricacy("simulate", study.link, "--participants", 26, *truth).check_returncode()
        fit = study.settled(400)["fit"]
        scores = {row["image"]: float(row["score"]) for row in study.table("images")}
    agreement = np.corrcoef([(scores[name], published[name]) for name in published], rowvar=False)
    print(agreement[0, 1], fit["train_pearson"], fit["cv_pearson"])  # pytest -s shows the figures
    assert (fit["participants"], fit["images"]) == (26, 150)
    assert agreement[0, 1] >= 0.95
    assert fit["train_pearson"] >= 0.70
