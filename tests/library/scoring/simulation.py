import numpy as np

from intricacy.scoring import Ratings, score


def simulated(random, participants, images, each, noise=15):
    """Simulated ratings, each person's of a random subset, and the true value of each image."""
    truth = random.normal(50, 15, images)
    image = random.random((participants, images)).argsort(axis=1)[:, :each].ravel()
    person = np.repeat(np.arange(participants), each)
    bias = random.normal(0, 10, participants)
    values = truth[image] + bias[person] + random.normal(0, noise, len(image))
    names = [f"{index:04}" for index in range(images)]
    ratings = Ratings([f"P{index}" for index in range(participants)], names, person, image, values)
    return ratings, dict(zip(names, truth, strict=True))


def true_reliability(ratings, truth, estimator="adjusted"):
    scores = score(ratings, estimator=estimator)
    return np.corrcoef(scores.score, [truth[image] for image in scores.images])[0, 1] ** 2


def from_grid(**participants):
    """Each participant's ratings of the images "0", "1" and so on, with None for a gap."""
    rows = [
        (name, str(image), value)
        for name, values in participants.items()
        for image, value in enumerate(values)
        if value is not None
    ]
    return Ratings.from_names(*zip(*rows, strict=True))
