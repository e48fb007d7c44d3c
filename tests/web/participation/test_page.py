import gettext
import gzip
import io
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from django.apps import apps
from django.conf import settings
from django.utils.translation.template import templatize

from intricacy_web.studies import consent, wording
from tests.factories import make_study

# Each app's catalogue, and the Python modules that it comes from. The first has the templates'.
CATALOGUES = {"participation": [], "studies": [wording.__file__, consent.__file__]}


def test_scripts_and_style_stay_under_15_kb_gzipped(client):
    page = client.get(make_study().participant_path).text
    files = set(re.findall(r'"/static/(frontend/[^"]+)"', page))
    frontend = settings.ASSETS_DIR / "frontend"
    assert len(files) == len([*frontend.rglob("*.js"), *frontend.rglob("*.css")])
    sizes = [len(gzip.compress((settings.ASSETS_DIR / name).read_bytes())) for name in files]
    assert sum(sizes) < 15_000


def test_the_page_is_locked_down(client):
    page = client.get(make_study().participant_path)
    policy = page["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert not re.search(r"unsafe|\*|https?:|data:", policy)
    assert page["Referrer-Policy"] == "no-referrer"
    assert "no-store" in page["Cache-Control"]
    assert not page.cookies


def test_the_language_is_the_studys_and_not_the_browsers(client):
    italian = client.get(make_study(language="it").participant_path).text
    english = client.get(make_study().participant_path, headers={"Accept-Language": "it"}).text
    assert '<html lang="it"' in italian
    assert "Quanto è complessa questa immagine?" in italian
    assert "Accetto di partecipare" in italian
    assert "I agree to take part" in english


@pytest.mark.parametrize("app", CATALOGUES)
def test_every_string_has_its_italian_and_the_compiled_file_is_current(app, tmp_path):
    if not shutil.which("xgettext"):
        pytest.skip("GNU gettext is not installed")
    italian = Path(apps.get_app_config(app).path) / "locale" / "it" / "LC_MESSAGES"
    sources = list(CATALOGUES[app])
    templates = [] if sources else settings.ASSETS_DIR.glob("templates/participation/**/*.html")
    for number, template in enumerate(templates):
        sources.append(tmp_path / f"{number}.py")
        sources[-1].write_text(templatize(template.read_text("utf-8")), "utf-8")
    used = tmp_path / "used.pot"
    extract = ["xgettext", "--language=Python", "--from-code=UTF-8", "--keyword=gettext_noop"]
    subprocess.run([*extract, "-o", used, *sources], check=True)
    subprocess.run(["msgcmp", italian / "django.po", used], check=True)

    compiled = subprocess.check_output(["msgfmt", "-o", "-", italian / "django.po"])
    fresh, shipped = (
        gettext.GNUTranslations(io.BytesIO(content))._catalog
        for content in (compiled, (italian / "django.mo").read_bytes())
    )
    assert shipped == fresh
    assert used.read_text("utf-8").count("\nmsgid") == len(shipped)


def test_attention_checks_keep_to_the_characters_that_their_font_has():
    for language, _ in settings.LANGUAGES:
        study = make_study(language=language)
        left, right = (wording.attention_instruction(study, end) for end in (0, 100))
        assert left != right
        assert (left + right).isascii()


@pytest.mark.parametrize("is_simulated", [True, False])
def test_a_simulated_study_says_so_before_consent(client, is_simulated):
    page = client.get(make_study(is_simulated=is_simulated).participant_path).text
    assert ("not used as real data" in page) == is_simulated
