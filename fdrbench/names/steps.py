"""The method's steps of review, under the names by which users import them. Nothing in fdrbench imports this."""

from fdrbench.review.classes import Review as Review
from fdrbench.review.classes import propose_cutoffs as propose_cutoffs
from fdrbench.review.classes import review as review
from fdrbench.review.decisions import Merged as Merged
from fdrbench.review.decisions import merge_decisions as merge_decisions
from fdrbench.review.labels import accuracy as accuracy
from fdrbench.review.labels import compare_labelled as compare_labelled
from fdrbench.review.supervised import Supervised as Supervised
from fdrbench.review.supervised import supervise as supervise
