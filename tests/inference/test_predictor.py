from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import absa_tf
from absa_tf.data import find_term
from absa_tf.records import MAX_TEXT_CHARACTERS
from tests.awkward import reviews
from tests.tiny import ASPECT_MODELS, ENCODER_MODELS

TEXT = "The food was great but the service was slow."
every_model = pytest.mark.parametrize("name", ASPECT_MODELS)
every_encoder = pytest.mark.parametrize("name", ENCODER_MODELS)


def scores(prediction):
    return np.array([list(aspect.scores.values()) for aspect in prediction.aspects])


def spans(prediction):
    return [(aspect.start, aspect.end) for aspect in prediction.aspects]


@every_model
def test_each_given_aspect_gets_its_own_scores(tiny_predictor, name):
    (prediction,) = tiny_predictor(name).predict([TEXT], [[(4, 8), (27, 34)]])
    food, service = scores(prediction)
    assert [aspect.term for aspect in prediction.aspects] == ["food", "service"]
    assert np.abs(food - service).max() > 1e-5
    assert food.sum() == pytest.approx(1, abs=1e-5)
    assert prediction.aspects[0].confidence == food.max()


@every_model
def test_a_row_alone_equals_the_row_in_a_batch(tiny_predictor, name):
    model = tiny_predictor(name)
    texts = [TEXT, "Soup!", "We waited, and waited, " * 9 + "for the tomato and basil soup"] * 20
    texts = [f"{text} {index}" for index, text in enumerate(texts)]
    asked = [[(4, 8)], [(0, 4)], [(215, 236)]] * 20
    together = model.predict(texts, asked)
    for index in (0, 1, 2, 59):
        (alone,) = model.predict([texts[index]], [asked[index]])
        np.testing.assert_allclose(scores(alone), scores(together[index]), atol=1e-5)


@every_model
def test_explanations_weigh_each_word_of_the_aspects_sentence(tiny_predictor, name):
    text = f"Été 😀. {TEXT} Bye."
    (prediction,) = tiny_predictor(name).predict([text], [[(11, 15)]], explain=True)
    words = prediction.aspects[0].words
    assert [word.word for word in words] == TEXT.replace(".", " .").split()
    assert all(text[word.start : word.end] == word.word and word.weight >= 0 for word in words)
    assert sum(word.weight for word in words) == pytest.approx(1, abs=1e-4)


@every_encoder
def test_found_aspects_have_exact_offsets_and_the_scores_of_their_spans(tiny_predictor, name):
    model = tiny_predictor(name)
    found = []

    @given(st.lists(reviews, max_size=4))
    def check(texts):
        predictions = model.predict(texts)
        again = model.predict(texts, [spans(prediction) for prediction in predictions])
        for text, prediction, classified in zip(texts, predictions, again, strict=True):
            edges = [edge for span in spans(prediction) for edge in span]
            assert edges == sorted(edges)
            assert classified.error is None
            np.testing.assert_allclose(scores(prediction), scores(classified), atol=1e-4)
            found.extend(prediction.aspects)
            outputs = model.run_signature("analyze", {"text": np.array([text.encode()], object)})
            terms = [term.decode() for term in outputs["term"][0]]
            assert terms == [text[start:end] for start, end in spans(prediction)]

    check()
    assert len(found) > 10


@given(
    text=reviews, term=st.sampled_from(["food", "SERVICE", "the food", "İ", "straße", "电池", "é"])
)
def test_the_graph_finds_a_term_where_the_readers_do(tiny_predictor, text, term):
    (prediction,) = tiny_predictor("base-asc").predict([text], [term])
    expected = find_term(text, term)
    assert spans(prediction) == ([expected] if expected else [])
    assert (prediction.error is None) == bool(expected)


def test_a_term_is_its_first_whole_word_match(tiny_predictor):
    text = "Overpriced? No: the PRICE is fair, a good price."
    (prediction,) = tiny_predictor("base-asc").predict([text], ["price"])
    assert (prediction.aspects[0].term, *spans(prediction)) == ("PRICE", (20, 25))


def test_bad_rows_get_errors_and_the_others_answers(tiny_predictor):
    cases = [
        ("", "food", "text is empty"),
        (" \n​", (0, 1), "text is empty"),
        ("Overpriced", "price", "not in the text as whole words"),
        (TEXT, " ", "aspect is empty"),
        (TEXT, (8, 4), "0 <= start < end"),
        (TEXT, (-1, 4), "0 <= start < end"),
        (TEXT, (4, 10**30), "0 <= start < end"),
        (TEXT, (3, 4), "holds no word"),
        ("food \ud83d", "food", "not valid UTF-8"),
        ("food " * 100, (0, 499), "longer than 96 words"),
        ("food " + "x" * MAX_TEXT_CHARACTERS, "food", "longer than 100,000 characters"),
        (TEXT, "food", None),
    ]
    texts, asked, reasons = zip(*cases, strict=True)
    predictions = tiny_predictor("base-asc").predict(texts, [[one] for one in asked])
    for prediction, reason in zip(predictions[:-1], reasons, strict=False):
        assert reason in prediction.error
        assert prediction.aspects == []
    assert (predictions[-1].error, spans(predictions[-1])) == (None, [(4, 8)])


@every_encoder
def test_blank_text_and_an_empty_batch_give_nothing(tiny_predictor, name):
    model = tiny_predictor(name)
    assert [prediction.aspects for prediction in model.predict(["", " \n "])] == [[], []]
    assert model.predict([]) == []
    outputs = model.run_signature("analyze", {"text": np.array([], object)})
    assert outputs["scores"].shape == (0, 0, 3)


@every_encoder
def test_the_last_sentence_of_the_longest_text_is_read_like_any_other(tiny_predictor, name):
    model = tiny_predictor(name)
    filler = "We came on a Tuesday 😀. " * 5_000
    opening = filler[: filler.rindex(". ", 0, MAX_TEXT_CHARACTERS - len(TEXT)) + 2]
    alone, long = model.predict([TEXT, opening + TEXT])
    last = [aspect for aspect in long.aspects if aspect.start >= len(opening)]
    assert alone.aspects
    assert [(one.start - len(opening), one.end - len(opening)) for one in last] == spans(alone)
    np.testing.assert_allclose(scores(long)[-len(last) :], scores(alone), atol=1e-4)


def test_overlapping_windows_find_each_aspect_once(tiny_predictor):
    text = "the food was great but the service was slow and " * 60
    (prediction,) = tiny_predictor("encoder-bert").predict([text])
    edges = [edge for span in spans(prediction) for edge in span]
    assert edges == sorted(edges)
    assert len(set(spans(prediction))) == len(prediction.aspects) >= 60
    assert edges[-1] > len(text) - 50


def test_a_bilstm_reads_a_window_around_its_aspect(tiny_predictor):
    texts = [
        f"{first} " * 5_000 + "and then " * 60 + "the food was great" for first in ("bad", "yes")
    ]
    bad, good = tiny_predictor("base-asc").predict(texts, ["food", "food"])
    assert spans(bad) == [(len(texts[0]) - 14, len(texts[0]) - 10)]
    np.testing.assert_allclose(scores(bad), scores(good), atol=1e-6)


@every_encoder
def test_gibberish_longer_than_the_position_table_is_answered(tiny_predictor, name):
    text = "food " + "qzxjqzxjqzxjqzxjqzxj " * 90 + "q" * 20_000
    (prediction,) = tiny_predictor(name).predict([text], [[(0, 4)]])
    assert np.isfinite(scores(prediction)).all()


def test_a_model_that_cannot_extract_says_so(tiny_predictor):
    with pytest.raises(absa_tf.InputError, match="cannot find aspects"):
        tiny_predictor("base-asc").predict([TEXT])


def test_a_missing_text_gets_an_error_and_the_others_their_answers(tiny_predictor):
    *missing, sound = tiny_predictor("base-asc").predict([None, np.nan, TEXT], ["food"] * 3)
    assert [("text is empty" in one.error, one.aspects) for one in missing] == [(True, [])] * 2
    assert sound.error is None and sound.aspects[0].term == "food"


@pytest.mark.parametrize(
    ("texts", "aspects", "message"),
    [
        (TEXT, None, "list of texts"),
        ([7], ["food"], "must be a str"),
        ({"Review": [TEXT]}, ["food"], "not a table"),
        (SimpleNamespace(columns=["Review"]), None, "not a table"),
        ([TEXT], ["food", "service"], "one entry for each"),
        ([TEXT], [[3.5]], "term or a"),
    ],
)
def test_misshapen_arguments_are_explained(tiny_predictor, texts, aspects, message):
    with pytest.raises(absa_tf.InputError, match=message):
        tiny_predictor("base-asc").predict(texts, aspects)


def test_bfloat16_changes_scores_only_slightly(tiny_run, tiny_predictor):
    lower = absa_tf.load(tiny_run("encoder-bert"), bfloat16=True)
    asked = ([TEXT], [["food", "service"]])
    gap = scores(lower.predict(*asked)[0]) - scores(
        tiny_predictor("encoder-bert").predict(*asked)[0]
    )
    assert 0 < np.abs(gap).max() < 0.02


def test_many_aspects_of_one_long_text_share_a_call(tiny_predictor, monkeypatch):
    model, calls = tiny_predictor("base-asc"), []
    plain = model.run_signature
    monkeypatch.setattr(model, "run_signature", lambda *call: calls.append(call) or plain(*call))
    starts = np.arange(300) * (len(TEXT) + 1)
    (prediction,) = model.predict([f"{TEXT} " * 2_000], [np.c_[starts + 4, starts + 8]])
    assert ({aspect.term for aspect in prediction.aspects}, len(calls)) == ({"food"}, 1)
