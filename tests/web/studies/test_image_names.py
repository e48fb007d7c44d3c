"""What images are called, which belong together, and finding them."""

import pytest
from django.core.files.base import ContentFile

from intricacy_web.studies.editing import change_settings, duplicate_study
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.images.adding import add_images
from intricacy_web.studies.images.editing import rename_image, set_practice_aside
from intricacy_web.studies.images.plates import add_plate
from intricacy_web.studies.models import Study
from tests.factories import make_visit
from tests.web.studies.support import draft, image_file, names, page_of, stored_files


def groups(study):
    return list(study.stimuli.order_by("name").values_list("group", flat=True))


@pytest.mark.parametrize("practice_first", [False, True])
def test_practice_images_may_be_named_like_rated_ones(practice_first):
    study = draft()
    for practice in (practice_first, not practice_first):
        files = [image_file(f"{n}.jpg", n + 10 * practice) for n in range(2)]
        assert not add_images(study, files, practice).refused
    assert names(study, is_practice=False) == ["0.jpg", "1.jpg"]
    assert names(study, is_practice=True) == ["practice/0.jpg", "practice/1.jpg"]
    assert "a different image" in add_images(study, [image_file("0.jpg", 20)], True).refused[0][1]


@pytest.mark.parametrize("between", [0, 16])
@pytest.mark.parametrize("copy", ["a copy", "a - Kopie (2)", "a (1)", "a_1", "Copy of a"])
def test_of_a_file_and_its_copy_the_original_is_kept(copy, between):
    others = [image_file(f"{n}.png", n) for n in range(between)]
    upload = add_images(draft(), [image_file(f"{copy}.jpg", 30), *others, image_file("a.jpg", 30)])
    assert upload.refused == [(f"{copy}.jpg", "a duplicate of a.jpg")]
    assert upload.added[0].name == "a.jpg" == Study.objects.get().stimuli.earliest("pk").name


def test_a_duplicate_with_another_name_renames_nothing():
    upload = add_images(draft(), [image_file("12.jpg", 1), image_file("1.jpg", 1)])
    assert upload.refused == [("1.jpg", "a duplicate of 12.jpg")]


def test_names_are_unique_and_lock_with_the_design():
    study = draft(images=3)
    first = study.stimuli.earliest("pk")
    with pytest.raises(ConflictError, match=r"Another image is called 001\.png"):
        rename_image(study, first, "001.png")
    rename_image(study, first, "harbour.png")
    make_visit(study, [1, 2, 3])
    with pytest.raises(ConflictError, match="has ratings"):
        rename_image(study, first, "other.png")
    assert names(study) == ["001.png", "002.png", "harbour.png"]


@pytest.mark.parametrize(
    ("images", "design"), [(8, {}), (9, {}), (12, {"images_per_participant": 6})]
)
def test_setting_aside_leaves_enough_to_rate(images, design):
    study = draft(images=images, practice_trials=7, **design)
    with pytest.raises(ConflictError, match="too few to rate"):
        set_practice_aside(study)
    assert len(names(study, is_practice=False)) == images


def test_a_plate_is_added_once_even_in_a_duplicate(researcher):
    study = draft()
    add_plate(study, image_file("plate.png", 1), "12")
    for holder in (study, duplicate_study(study, researcher, False)):
        with pytest.raises(ConflictError, match="already, as showing 12"):
            add_plate(holder, image_file("other name.png", 1), "8")
    assert len(stored_files()) == 1


@pytest.mark.parametrize(
    "table",
    [
        {"pasted": "image\tgroup\r\n000.png\tHarbour\r\n001\tHarbour\r\n002\t\r\nlost.png\tx"},
        {"pasted": "000.png, Harbour\n001.PNG, Harbour\n002.png,\nlost.png, x\n"},
        {"file": b"Stimulus;Note;Group\n0;a;Harbour\n1;b;Harbour\n2;c;\nlost.png;d;x\n"},
    ],
)
def test_groups_come_from_a_table_after_the_design_has_locked(signed_in, researcher, table):
    study = draft(researcher, images=4)
    study.stimuli.update(group="Old")
    make_visit(study, [1, 2, 3, 4])
    version = Study.objects.get().data_version
    if "file" in table:
        table = {"file": ContentFile(table["file"], "groups.csv")}
    page = signed_in.post(page_of(study, "image_groups"), table, follow=True).text
    assert groups(study) == ["Harbour", "Harbour", "", "Old"]
    assert "no image (1): " in page
    assert Study.objects.get().data_version == version + 1
    assert groups(duplicate_study(study, researcher, False)) == groups(study)


@pytest.mark.parametrize(
    ("pasted", "reason"),
    [
        ("000,a\n000,b", "another group"),
        ("000,a\n001," + "x" * 256, "255 characters"),
        ("cat,a", "No group matches an image"),
        (" ", "Either paste"),
    ],
)
def test_a_bad_table_changes_nothing_and_is_not_lost(signed_in, researcher, pasted, reason):
    study = draft(researcher, images=2)
    page = signed_in.post(page_of(study, "image_groups"), {"pasted": pasted}).text
    assert reason in page
    assert pasted in page
    assert groups(study) == ["", ""]


def test_a_new_size_limit_keeps_the_groups():
    study = draft(images=2)
    study.stimuli.update(group="Harbour")
    change_settings(study, {"max_side": 64})
    assert (groups(study), study.stimuli.first().width) == (["Harbour"] * 2, 64)
