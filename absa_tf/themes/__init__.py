"""Themes, topics and reasons: arithmetic on the vectors of phrases, with no TensorFlow."""

from absa_tf.themes.catalogue import OVERALL
from absa_tf.themes.discovery import THEME_FLOOR
from absa_tf.themes.filing import Filed, Filing, file_findings
from absa_tf.themes.findings import Embed, Finding

__all__ = ["OVERALL", "THEME_FLOOR", "Embed", "Filed", "Filing", "Finding", "file_findings"]
