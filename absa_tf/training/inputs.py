"""A corpus as the passages to train on, cut once for all epochs and trials."""

import numpy as np

from absa_tf.config import Config
from absa_tf.data.corpora.corpus import Corpus
from absa_tf.records import Example
from absa_tf.tasks.passage import Passage
from absa_tf.training.noise import add_noise
from absa_tf.training.passages import document_passages, example_passages
from absa_tf.training.rehearsal import with_rehearsal
from absa_tf.training.starting_models import StartingModels


class TrainingInputs:
    """Serves any config on one corpus. Cutting needs the featurizer of one of `models`."""

    def __init__(self, corpus: Corpus, models: StartingModels | None = None) -> None:
        self.corpus, self.models = corpus, models or StartingModels(corpus)
        self._examples: dict[tuple, list[Example]] = {}
        self._passages: dict[tuple, list[Passage]] = {}

    def with_corpus(self, corpus: Corpus, same_start: bool = False) -> "TrainingInputs":
        return TrainingInputs(corpus, self.models.for_corpus(corpus, same_start))

    def passages(self, config: Config, noise: np.random.Generator | None = None) -> list[Passage]:
        """The training passages. With `noise` and `train.noise`, newly noised at each call."""
        if noise and config.train.noise and not self.corpus.has_documents:
            return self._cut(config, add_noise(self._rehearsed(config), config.train.noise, noise))
        key = _cutting_settings(config)
        if key not in self._passages:
            if self.corpus.has_documents:
                self._passages[key] = document_passages(self.corpus.train, self.corpus.labels)
            else:
                self._passages[key] = self._cut(config, self._rehearsed(config))
        return self._passages[key]

    def guided(self, config: Config, passages: list[Passage]) -> list[Passage]:
        """`passages` with the attention of ATN's document model, if the head needs it."""
        if not config.model.needs_teacher:
            return passages
        return self.models.document_model(config).guided(passages)

    def _rehearsed(self, config: Config) -> list[Example]:
        """The training examples, and any answers of a continued run that it must not forget."""
        train, count = self.corpus.train, config.train.rehearse
        if not (count and config.data.init):
            return train
        if (key := (config.data.init, count)) not in self._examples:
            self._examples[key] = with_rehearsal(train, self.models.parent(config), count)
        return self._examples[key]

    def _cut(self, config: Config, examples: list[Example]) -> list[Passage]:
        featurizer = self.models.start(config).featurizer
        passages = example_passages(examples, self.corpus.labels, config.model, featurizer)
        return self.guided(config, passages)


def _cutting_settings(config: Config) -> tuple:
    """The settings on which the passages depend."""
    model = config.model
    reading = (model.split_sentences, model.questions, model.informal)
    return *model.task_names, *reading, model.needs_teacher and config.data, config.train.rehearse
