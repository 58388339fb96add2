import pytest

from absa_tf import AspectPrediction, Prediction
from absa_tf.records import Aspect, Example, Opinion, OpinionPrediction
from absa_tf.scoring.opinions import score_opinions

TEXT = "soup too cold!"
MARKED = Example(TEXT, (Aspect("soup", 0, 4, "negative"),), (Opinion(5, 13, 0, "negative"),), True)


@pytest.mark.parametrize(
    ("found", "exact", "overlap"),
    [
        ([(5, 13, 0, "negative")], 1, 1),
        ([(9, 14, 0, "negative")], 0, 1),
        ([(13, 14, 0, "negative")], 0, 0),
        ([(5, 13, 0, "positive")], 0, 0),
        ([(5, 13, None, "negative")], 0, 0),
        ([(5, 8, 0, "negative"), (9, 13, 0, "negative")], 0, 2 / 3),
    ],
    ids=["same", "overlapping", "adjacent", "other polarity", "no aspect", "found twice"],
)
def test_an_opinion_is_right_once_and_by_its_words_aspect_and_polarity(found, exact, overlap):
    aspects = [AspectPrediction("soup", 0, 4, "negative", 1, {})]
    opinions = [OpinionPrediction(TEXT[one[0] : one[1]], *one, 1) for one in found]
    scores = score_opinions([MARKED], [Prediction(TEXT, aspects, opinions=opinions)])
    assert scores["triplet"]["f1"] == exact
    assert scores["opinion_overlap"]["f1"] == pytest.approx(overlap)
