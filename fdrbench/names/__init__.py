"""The steps around a linkage of names: cleaning, the choice of blocking and cut-offs, and clerical review."""

from fdrbench.names.blocking import BlockingReport, blocking_report
from fdrbench.names.cleaning import Cleaned, clean
from fdrbench.names.decisions import Merged, merge_decisions
from fdrbench.names.labels import accuracy, compare_labelled
from fdrbench.names.reviewing import Review, propose_cutoffs, review
from fdrbench.names.supervised import Supervised, supervise

__all__ = [
    "BlockingReport",
    "Cleaned",
    "Merged",
    "Review",
    "Supervised",
    "accuracy",
    "blocking_report",
    "clean",
    "compare_labelled",
    "merge_decisions",
    "propose_cutoffs",
    "review",
    "supervise",
]
