import pytest

from absa_tf.config import TrainConfig, load_config
from absa_tf.training.choosing import best_epoch, has_stalled


def history_of(scores):
    return [{"epoch": at, "dev_score": score} for at, score in enumerate(scores, 1)]


@pytest.mark.parametrize(
    ("scores", "choose_after", "kept", "stalls"),
    [
        ([5, 7, 6], 0, 2, False),
        ([5, 7, 6, 6], 0, 2, True),
        ([5, 7, 7, 7], 0, 4, True),
        ([5, 9, 6, 6], 0.5, 2, False),
        ([5, 9, 6, 6, 7], 0.5, 5, False),
        ([5, 9, 6, 6, 7, 6, 6], 0.5, 5, True),
        ([9, 9, 9, 9, 9, 9, 8, 7], 0.7, 7, False),
        ([9] * 9 + [1], 1, 10, False),
    ],
)
def test_the_kept_epoch_and_the_stop(scores, choose_after, kept, stalls):
    options = TrainConfig(epochs=10, patience=2, choose_after=choose_after)
    history = history_of(scores)
    assert (best_epoch(history, options)["epoch"], has_stalled(history, options)) == (kept, stalls)


def test_an_encoder_outlasts_a_lucky_early_epoch():
    options = load_config("encoder-small").train
    history = history_of([69, 75, 73, 71, 74, 73, 74, 73])
    assert not any(has_stalled(history[:done], options) for done in range(9))
    assert best_epoch(history, options)["epoch"] == 7
