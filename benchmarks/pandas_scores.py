"""The peer of the scores benchmark: Eq. 1 and 2 as a researcher would write them in pandas."""

import sys

import pandas as pd


def pandas_scores(ratings: pd.DataFrame, intervals: bool = False) -> pd.DataFrame:
    table = ratings.drop_duplicates(["participant", "image"])
    people = table.groupby("participant").rating
    sd = people.transform("std")
    table = table.assign(z=(table.rating - people.transform("mean")) / sd)
    table = table[(sd > 0) & (people.transform("size") >= 3)]
    images = table.groupby("image").z
    is_outlier = (table.z - images.transform("mean")).abs() > 2 * images.transform("std")
    kept = table[~is_outlier].groupby("image")
    scores = kept.agg(n=("z", "size"), score=("z", "mean"), mean_rating=("rating", "mean"))
    if intervals:
        from scipy.special import stdtrit

        margin = stdtrit(images.size() - 1, 0.975) * images.std() / scores.n**0.5
        scores = scores.assign(ci_low=scores.score - margin, ci_high=scores.score + margin)
    plain = table.groupby("image").rating.agg(mean="mean", sd="std", count="size")
    return scores.assign(outliers=plain["count"] - scores.n).join(plain)


if __name__ == "__main__":
    pandas_scores(pd.read_csv(sys.argv[1]), "--intervals" in sys.argv).to_csv(sys.argv[2])
