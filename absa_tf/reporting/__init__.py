"""Self-contained HTML pages: the report on predictions, and the page of an evaluation."""

from absa_tf.reporting.drawing.evaluation_page import write_evaluation_page
from absa_tf.reporting.options import ReportOptions
from absa_tf.reporting.reports import Report, write_report

__all__ = ["Report", "ReportOptions", "write_evaluation_page", "write_report"]
