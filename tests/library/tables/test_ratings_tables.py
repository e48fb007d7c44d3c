import io

import pytest

from intricacy.errors import InputError
from intricacy.tables import read_ratings

EXPECTED = {("P1", "a.png", 10), ("P1", "b.png", 20.5), ("P2", "a.png", 30)}


def read(text, **columns):
    notes = []
    ratings = read_ratings(io.BytesIO(text.encode()), notes.append, **columns)
    entries = zip(ratings.participant, ratings.image, ratings.value, strict=True)
    return [(ratings.participants[p], ratings.images[i], v) for p, i, v in entries], " ".join(notes)


@pytest.mark.parametrize(
    "text",
    [
        "participant,image,rating\nP1,a.png,10\nP1,b.png,20.5\nP2,a.png,30",
        "Response;Subject;Stimulus\n10;P1;a.png\n20,5;P1 ;b.png\n30;P2;a.png",
        "image,P1,P2\na.png,10,30\nb.png,20.5,",
        "image,P1,P2\na.png,1E+01,3e1\nb.png,2.05E+01,",
        "participant,a.png,b.png\nP1,10,20.5\nP2,30,NA",
        "Study 1\n,a.png,b.png\nP1,10,20.5\nP2,30",
        ",P1,P2\na.png,10,30\nb.png,20.5,",
    ],
)
def test_long_and_wide_tables_give_the_same_ratings(text):
    ratings, notes = read(text)
    assert (set(ratings), notes) == (EXPECTED, "")


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("participant,years,a.png,b.png\nP1,31,10,20.5\nP2,44,30,", "not read as ratings: years"),
        (
            "image,set_id,kind,P1,P2,Mean\na.png,1,x,10,30,20\nb.png,1,y,20.5,,9",
            "set_id, kind, Mean",
        ),
        (
            "image,P1,P2\na.png,10,30\nb.png,20.5,\nMean,15,30",
            "row 4: left out, as 'image' is 'Mean'",
        ),
        (",P1,P2,\na.png,10,30,\nb.png,20.5,,blurred", "not read as ratings: column 4"),
        ("Unnamed: 0,image,P1,P2\n0,a.png,10,30\n1,b.png,20.5,", "ratings: Unnamed: 0"),
        (
            "Row Labels,P1,P2,Grand Total\na.png,10,30,40\nb.png,20.5,,20.5\nGrand Total,30.5,30,9",
            "row 4: left out, as 'Row Labels' is 'Grand Total'",
        ),
        (
            "participant,trial_type,image,rating\nP1,Practice,a.png,99\n"
            "P1,main,a.png,10\nP1,main,b.png,20.5\nP2,main,a.png,30\nP2,attention,,0",
            "rows 2, 6: left out, as 'trial_type' is 'Practice' or 'attention'",
        ),
        ("participant,image,rating\nP1,a.png,10\nP1,b.png,20.5\nP2,a,30", "a and a.png"),
        (
            "participant,image,rating\nP1,a.png,10\nP1,b.png,20.5\nP2,a.png,30\nP2,b.png,",
            "row 5: left out, with no rating",
        ),
        (
            "participant,image,rating,included\n"
            "P1,a.png,10,TRUE\n\nP1,b.png,20.5,True\nP2,a.png,30,1\nP2,,5,FALSE",
            "row 6: left out, as 'included' is 'FALSE'",
        ),
        (
            "participant,trial,image,rating\n"
            "P1,1,a.png,10\nP1,2,b.png,20.5\nP2,1,a.png,30\nP1,1,a.png,10",
            "row 5: a duplicate of an earlier row, counted once",
        ),
    ],
)
def test_what_is_not_a_rating_is_reported(text, note):
    ratings, notes = read(text)
    assert sorted(ratings) == sorted(EXPECTED)
    assert note in notes


def test_names_that_differ_only_in_case_or_in_how_an_accent_is_stored_are_reported():
    _, notes = read("participant,image,rating\nP1,\xe9,1\np1,e\u0301,2")
    assert "different participants, though spelt alike: P1 and p1" in notes
    assert "different images" in notes


def test_the_trial_column_says_which_showing_came_first():
    ratings, _ = read("participant,trial,image,rating\nP1,10,a,99\nP1,2,a,11")
    assert [value for *_, value in ratings] == [11, 99]


def test_trial_numbers_that_start_anew_in_each_block_do_not_reorder():
    ratings, notes = read("participant,trial,image,rating\nP,1,a,1\nP,2,b,2\nP,1,b,3\nP,2,a,4")
    assert [value for *_, value in ratings] == [1, 2, 3, 4]
    assert "order of the rows" in notes


def test_an_identical_row_with_no_trial_number_may_be_a_repeat():
    ratings, notes = read("participant,image,rating\nP1,a,5\nP1,a,5")
    assert len(ratings) == 2
    assert "row 3: a duplicate" in notes


def test_columns_can_be_named():
    long = "who,what,liking,rating\nP1,a.png,10,0\nP1,b.png,20.5,0\nP2,a.png,30,0"
    assert set(read(long, participant="Who", image="what", rating="liking")[0]) == EXPECTED
    wide = "size,clip,P1,P2\n640,a.png,10,30\n480,b.png,20.5,"
    assert set(read(wide, image="clip", ignore={"size"})[0]) == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("who,what,value\nP1,a,1", "no column named 'participant' or 'image'"),
        ("who,image,rating\n1,a,1", "no column named 'participant'"),
        ("participant,image,liking\nP1,a,1", "no column named 'rating'"),
        ("who,image,liking,rt\n1,a,5,900\n1,b,6,800\n2,a,4,700\n2,b,3,750", "looks like a long"),
        ("image,score\na,1", "a table of means"),
        ("image,n,outliers,score,ci_low,ci_high\na,9,0,1,0,2", "a table of scores"),
        ("image,Edge density,colors\na,0.1,2", "a table of measures"),
        ("a.png,10,30\nb.png,20,40", "has no header"),
        ("image,P1,P2\na,1,2\nb,1O,3", "row 3: '1O' under 'P1' is not a number"),
        ("participant,image,rating\nP1,a,1\n,b,2", "row 3: the cell under 'participant' is empty"),
        ("participant,image,rating,included\nP1,a,1,maybe", "row 2: .* not TRUE or FALSE"),
        ("participant,image,rating\nP1,a,", "has no ratings"),
    ],
)
def test_an_unclear_table_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text)
