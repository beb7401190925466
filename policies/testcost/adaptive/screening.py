"""Which attributes of a wide table bear on the class, alone or in pairs."""

import numpy as np

from policies.testcost.adaptive.model.member import totals
from policies.testcost.adaptive.sample import Sample
from rulelearn.base import Codes, Floats
from rulelearn.data.bins import UNKNOWN

MOST_TESTS, _MOST_BINS = 40, 600
_MOST_PAIRED = 1000  # attributes
_PAIRED_CLASSES = 4


def shortlist(sample: Sample, prices: Floats) -> Codes:
    """The columns to model jointly and plan with: all of them, unless there are too many.

    Places then go in turn to the most relevant, and to the most relevant for its price.
    """
    if len(sample.sizes) <= MOST_TESTS and sample.sizes.sum() <= _MOST_BINS:
        return np.arange(len(sample.sizes))
    scores, prices = relevance(sample), prices[sample.places]
    thrift = np.maximum(scores, 0) / np.round(prices / (prices.mean() or 1) + 0.01, 9)
    ranks = [np.argsort(np.lexsort((-scores, -values))) for values in (scores, thrift)]
    order = np.argsort(np.minimum(*ranks), kind="stable")[:MOST_TESTS]
    return np.sort(order[np.cumsum(sample.sizes[order]) <= _MOST_BINS])


def relevance(sample: Sample) -> Floats:
    """Each column's chi-squared against the class, beyond what chance would give any column."""
    chance = 2 * np.log(len(sample.sizes) + 1)
    sums = totals(sample.counts, sample.sizes)
    expected = sums[:, sample.owners] * sample.margin + 1e-9
    freedom = (sample.sizes - 1) * (np.count_nonzero(sums.any(axis=1)) - 1)
    scores = totals(((sample.counts - expected) ** 2 / expected).sum(axis=0), sample.sizes)
    scores -= freedom + np.sqrt(2 * freedom * chance) + chance / 2
    paired = np.argsort(-scores, kind="stable")[:_MOST_PAIRED]
    scores[paired] = np.maximum(scores[paired], _in_pairs(sample, paired) - 2.5 * chance)
    return scores


def _in_pairs(sample: Sample, columns: Codes) -> Floats:
    """Each column's strongest interaction with another, with both cut into halves."""
    lower = np.cumsum(sample.margin) - sample.owners < 0.5
    middles = totals(lower.astype(float), sample.sizes)
    bins, known = sample.bins[:, columns], sample.bins[:, columns] != UNKNOWN
    halves = 1.0 * (bins >= np.maximum(middles[columns], 1))
    halves = (halves - halves.sum(axis=0) / np.maximum(known.sum(axis=0), 1)) * known
    strongest = np.zeros(len(columns))
    for label in range(min(len(sample.priors) - 1, _PAIRED_CLASSES)):
        residuals = (sample.labels == label) - np.mean(sample.labels == label)
        terms = halves * residuals[:, None]
        squares = (terms.T @ halves) ** 2 / ((terms**2).T @ halves**2 + 1e-9)
        np.fill_diagonal(squares, 0)
        strongest = np.maximum(strongest, squares.max(axis=1))
    return strongest
