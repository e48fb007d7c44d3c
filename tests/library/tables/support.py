"""Four invented people's ratings of six images, and ways to save and read them."""

import csv
import io

from intricacy.tables import Description, understand

IMAGES = ["harbour.png", "market.png", "forest.png", "desert.png", "library.png", "kitchen.png"]
STEMS = [image.removesuffix(".png") for image in IMAGES]
GIVEN = {
    "p1": [2, 7, 6, 1, 5, 3],
    "p2": [2, 6, 5, 1, 5, 5],
    "p3": [3, 6, 5, 1, 7, 3],
    "p4": [1, 7, 4, 2, 5, 4],
}
LONG = [(p, image, v) for p, row in GIVEN.items() for image, v in zip(IMAGES, row, strict=True)]
BY_IMAGE = [list(row) for row in zip(IMAGES, *GIVEN.values(), strict=True)]


def upload(content, name="t.csv"):
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    file.name = name
    return file


def saved(*rows, name="t.csv", **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return upload(text.getvalue(), name)


def entries(ratings):
    codes = zip(ratings.participant, ratings.image, ratings.value, strict=True)
    return sorted((ratings.participants[p], ratings.images[i], v) for p, i, v in codes)


def read(files, **stated):
    """The reading, after checking that its own description gives the same again."""
    reading = understand(files, Description(**stated)).checked(lambda note: None)
    again = understand(files, Description.from_json(reading.description.to_json()))
    assert again.problem is None
    assert entries(again.ratings) == entries(reading.ratings)
    return reading


def expected(people=GIVEN, images=IMAGES, shift=0):
    rows = zip(people, GIVEN.values(), strict=True)
    return sorted((p, i, v + shift) for p, row in rows for i, v in zip(images, row, strict=True))


def ways(files, **stated):
    """Why the reading stops, and the choices for each part that would settle it."""
    problem = understand(files, Description(**stated)).problem
    assert problem is not None
    found = {}
    for way in getattr(problem, "ways", ()):
        found.setdefault(way.part, []).extend(way.choices)
    return str(problem), found
