"""Self-contained HTML pages: the report on predictions, and the page of an evaluation."""

from absa_tf.reporting.evaluation_page import write_evaluation_page

__all__ = ["write_evaluation_page"]
