"""A session optimizes each signature at its first call, which takes seconds, so tests share it."""

from contextlib import contextmanager
from unittest import mock

from absa_tf.inference.saved_model import SavedModel
from absa_tf.runs.stored import GRAPH_FILE
from absa_tf.serving import exporting

_kept = {}


class _KeptOpen(SavedModel):
    def close(self):
        pass


@contextmanager
def keeping_sessions():
    """An export in this block leaves open the session in which it was checked."""

    def keep(folder):
        return _kept.setdefault((folder / GRAPH_FILE).read_bytes(), _KeptOpen(folder))

    with mock.patch.object(exporting, "SavedModel", keep):
        yield


def open_export(version, int8=False):
    """The session that was kept for this export, or else a new one. No two have the same graph."""
    return _kept.get((version / GRAPH_FILE).read_bytes()) or SavedModel(version, int8)
