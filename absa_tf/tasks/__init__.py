"""A model's outputs, one task each."""

from absa_tf.config import ModelConfig
from absa_tf.errors import InputError
from absa_tf.tasks.extraction import Extraction
from absa_tf.tasks.opinions import Opinions
from absa_tf.tasks.polarity import Polarity
from absa_tf.tasks.task import Encoded, TargetRows, Task
from absa_tf.tasks.topics import TopicLearning

__all__ = ["TASKS", "Encoded", "Table", "TargetRows", "Task", "tasks_for"]

Table = TargetRows  # The released name, which tasks from outside the package import.

TASKS: dict[str, type[Task]] = {
    "polarity": Polarity,
    "extraction": Extraction,
    "opinions": Opinions,
    "topics": TopicLearning,
}
"""A program may add its own, and name it in the setting `model.extra_tasks`."""


def tasks_for(settings: ModelConfig) -> list[type[Task]]:
    if unknown := [name for name in settings.task_names if name not in TASKS]:
        raise InputError(
            f"there is no task {unknown[0]!r}; import the module that adds it to "
            "absa_tf.tasks.TASKS before training or loading"
        )
    return [TASKS[name] for name in settings.task_names]
