import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from absa_tf.config import load_config
from absa_tf.data.corpora.corpus import load_examples
from absa_tf.inference.keras_predictor import KerasPredictor
from absa_tf.models import AspectModel
from absa_tf.tasks.passage import Mark
from absa_tf.tasks.tagging import decode_tags, tag_ids
from absa_tf.training.batches import Pipeline
from absa_tf.training.inputs import TrainingInputs
from absa_tf.training.stepper import total_loss


def decoded(tags, count):
    logits = 9 * tf.one_hot([["OBI".index(tag) for tag in tags]], 3)
    spans = decode_tags(logits, tf.constant([count]))
    return list(zip(spans.first.numpy(), spans.stop.numpy(), strict=True))


def test_tags_become_spans():
    assert decoded("BIOIIBBIII", 9) == [(0, 2), (3, 5), (5, 6), (6, 9)]


def test_of_overlapping_aspects_the_tagger_learns_the_longest():
    tags = tag_ids([Mark(1, 4), Mark(2, 3), Mark(3, 5), Mark(5, 6)], 7)
    assert "".join("OBI"[tag] for tag in tags) == "OBIIOBO"


@given(st.text("OBI", min_size=1, max_size=12), st.integers(0, 12))
def test_spans_cover_exactly_the_tagged_words(tags, count):
    covered = [word for first, stop in decoded(tags, count) for word in range(first, stop)]
    assert covered == [word for word, tag in enumerate(tags[:count]) if tag != "O"]


def test_iacapsnet_with_the_papers_sizes_has_about_the_papers_parameter_count():
    config = load_config("iacapsnet", {"model.capsules": {"types": 32, "key_dim": 300}})
    sizes = {"vocabulary_size": 2, "embedding_dim": 300, "fixed_embeddings": True}
    model = AspectModel(config.model, ["a", "b", "c"], sizes)
    count = sum(np.prod(weight.shape) for weight in model.trainable_weights)
    assert count == pytest.approx(4.189e6, rel=0.005)


@pytest.mark.parametrize(
    ("name", "overrides"),
    [
        ("iacapsnet", {"model.capsules.guided": True, "model.capsules.kernel_size": 3}),
        ("iacapsnet", {"model.capsules.routing": "cosine", "model.capsules.attention": False}),
        ("atn-af", {"model.transfer.normalization": "softmax"}),
        ("encoder-bert", {"model.head": "guided"}),
        ("encoder-bert", {"model.head": "fused"}),
        ("encoder-bert", {"model.head": "capsules", "model.capsules.guided": True}),
    ],
)
def test_every_weight_of_each_combination_gets_a_gradient(tiny_config, name, overrides):
    config = tiny_config(name, overrides)
    inputs = TrainingInputs(load_examples(config.data))
    start, passages = inputs.models.start(config), inputs.passages(config)[:30]
    model = start.new_model(config)
    pipeline = Pipeline(model.tasks, start.featurizer, tf.distribute.get_strategy())
    ((batch,),) = pipeline.shards([passages], np.random.default_rng(0))
    with tf.GradientTape() as tape:
        loss = total_loss(model, batch, config.train)
    weights = model.trainable_weights
    for weight, gradient in zip(weights, tape.gradient(loss, weights), strict=True):
        assert 0 < tf.norm(tf.convert_to_tensor(gradient)) < np.inf, weight.path


def test_a_sentence_passes_the_encoder_once_for_all_its_aspects(tiny_predictor, monkeypatch):
    model = KerasPredictor(
        tiny_predictor("encoder-bert").model, tiny_predictor("encoder-bert").featurizer
    )
    transformer, rows_read = model.model.encoder.transformer, tf.Variable(0)
    plain = transformer.call

    def counting(ids, counts, training=False):
        rows_read.assign_add(tf.size(counts))
        return plain(ids, counts, training)

    monkeypatch.setattr(transformer, "call", counting)
    text = "Good food, bad service, fine wine."
    (prediction,) = model.predict([text], [["food", "service", "wine"]])
    assert (len(prediction.aspects), int(rows_read)) == (3, 1)
