import subprocess
import sys

import pytest

from absa_tf.errors import InputError
from tests.bulk.keyword_model import KeywordModel, OpinionModel, QuestionModel

pandas = pytest.importorskip("pandas")


@pytest.fixture
def frame():
    columns = {
        "Review": ["good pizza, bad wine", "Hello", None, "It broke"],
        "Polarity": pandas.Categorical(list("abab")),
        7: pandas.to_datetime(["2024-01-01"] * 4),
    }
    return pandas.DataFrame(columns, index=pandas.Index(["x", "x", "y", "z"], name="id"))


def test_the_index_the_columns_and_every_row_are_kept(frame):
    before = frame.copy()
    answers = OpinionModel().predict_frame(frame, text="Review")
    pandas.testing.assert_frame_equal(frame, before)
    theirs = answers.iloc[:, 1:4].rename(columns={"input_Polarity": "Polarity"})
    pandas.testing.assert_frame_equal(theirs, frame.iloc[[0, 0, 1, 2, 3]], check_column_type=False)
    assert answers["row"].tolist() == [1, 1, 2, 3, 4]
    assert answers["aspect"].fillna("").tolist() == ["pizza", "wine", "", "", ""]
    assert answers["opinion"].fillna("").tolist() == ["good", "bad", "", "", "broke"]
    assert answers["error"].notna().tolist() == [False, False, False, True, False]
    assert answers["start"].dtype == "Int64" and answers["start"].iloc[1] == 16


def test_a_column_can_name_the_aspects():
    frame = pandas.DataFrame({"text": ["pizza, wine"] * 3, "aspect": ["wine", "", None]})
    answers = KeywordModel().predict_frame(frame, aspect="aspect")
    assert answers["aspect"].tolist() == ["wine", "pizza", "wine", "pizza", "wine"]
    assert list(answers)[:4] == ["row", "text", "input_aspect", "aspect"]


def test_a_columns_name_is_its_question_and_requests_get_a_column():
    model, frame = QuestionModel(), pandas.DataFrame({"cons": ["wine"], "Review": ["wine"]})
    assert model.predict_frame(frame, "cons")["request"].tolist() == [True]
    model.predict_frame(frame, "Review")
    assert model.questions == [None]
    assert model.predict_frame(frame, question="What to improve?")["request"].tolist() == [True]


def test_an_empty_frame_gives_the_same_columns(frame):
    model = OpinionModel()
    assert list(model.predict_frame(frame[:0])) == list(model.predict_frame(frame))


def test_mistakes_name_the_fix(frame):
    model = KeywordModel()
    with pytest.raises(InputError, match="one column 'Body'; it has .'Review'"):
        model.predict_frame(frame, text="Body")
    with pytest.raises(InputError, match="text="):
        model.predict_frame(frame.rename(columns={"Review": "Q1"}))
    with pytest.raises(InputError, match="use predict"):
        model.predict_frame(["good pizza"])


def test_pandas_is_not_needed_otherwise():
    code = "import sys; sys.modules['pandas'] = None; import absa_tf.predict, absa_tf.report"
    subprocess.run([sys.executable, "-c", code], check=True)
