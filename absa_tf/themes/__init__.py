"""Themes, topics and reasons: arithmetic on the vectors of phrases, with no TensorFlow."""

from absa_tf.themes.discovery import OVERALL
from absa_tf.themes.filing import Filed, Filing, file_findings
from absa_tf.themes.findings import Embed, Finding

__all__ = ["OVERALL", "Embed", "Filed", "Filing", "Finding", "file_findings"]
