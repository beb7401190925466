"""Training rows as `adaptive` sees them: a bounded sample, in fine bins."""

from functools import cached_property

import attrs
import numpy as np
from scipy import sparse
from scipy.special import gammaln, ndtri

from evaluators import Problem
from evaluators.sampled import as_sampled
from policies.testcost.adaptive.model.member import Binning, Member, one_hot, shares, totals
from rulelearn.base import Codes, Floats, Mask
from rulelearn.data.bins import UNKNOWN, all_entropy_cuts, bin_count, binned, quantile_cuts, spaced

_QUANTILES = 7  # cuts added to the entropy cuts, for trends that no single cut pays for
_MOST_BINS = 256  # of one attribute
_BANDWIDTH = 0.4  # of the kernel over ordered bins, in normal scores
_STRENGTHS = 2.0 ** np.arange(-2, 10)


@attrs.frozen(eq=False)
class Sample:
    """Binned rows, for the attributes at `places`.

    `mass` is each row's weight as evidence within its class; `priors` are the classes' shares of
    the whole table. `coarse` gives, for each bin in turn, the entropy interval that holds it.
    """

    places: Codes
    sizes: Codes
    ordered: Mask
    coarse: Codes
    bins: Codes
    labels: Codes
    mass: Floats
    priors: Floats

    def __len__(self) -> int:
        return len(self.labels)

    def only(self, columns: Codes) -> "Sample":
        """Some of the attributes, by their rising positions in this sample."""
        kept = {name: getattr(self, name)[columns] for name in ("places", "sizes", "ordered")}
        coarse = self.coarse[np.isin(self.owners, columns)]
        return attrs.evolve(self, coarse=coarse, bins=self.bins[:, columns], **kept)

    @cached_property
    def owners(self) -> Codes:
        """The attribute of each bin."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def hot(self) -> sparse.csr_array:
        return one_hot(self.bins, self.sizes)

    def tally(self, groups: Codes, size: int) -> Floats:
        """Groups by bins: the mass of the rows in each."""
        rows = sparse.csr_array((self.mass, (groups, np.arange(len(self)))), (size, len(self)))
        return (rows @ self.hot).toarray()

    @cached_property
    def counts(self) -> Floats:
        """Classes by bins."""
        return self.tally(self.labels, len(self.priors))

    @cached_property
    def margin(self) -> Floats:
        return self.shares(self.counts.sum(axis=0) + 0.5)

    def shares(self, table: Floats) -> Floats:
        return shares(table, self.sizes)

    @cached_property
    def _kernel(self) -> sparse.csr_array:
        margins = np.split(self.margin, np.cumsum(self.sizes)[:-1])
        pairs = zip(margins, self.ordered, strict=True)
        parts = [_spread(m) if ordered else np.eye(len(m)) for m, ordered in pairs]
        return sparse.csr_array(sparse.block_diag([sparse.coo_array(part) for part in parts]))

    def smooth(self, counts: Floats) -> Floats:
        """Counts by bin, shared with neighbouring bins where those are ordered."""
        return counts @ self._kernel

    @cached_property
    def likelihoods(self) -> Floats:
        """Classes by bins: smoothed, and drawn towards the margin."""
        strength = np.where(self.ordered, 2, self.sizes)[self.owners]
        return self.shares(self.smooth(self.counts) + strength * self.margin)

    def strengths(self, counts: Floats, expected: Floats) -> Floats:
        """For each bin: how many rows' worth of trust states should put in `expected`.

        It is the Dirichlet strength under which an attribute's `counts` are likeliest, so an
        attribute that does not differ between the states is all but left out of telling them apart.
        """
        sums = totals(counts, self.sizes)
        fits = [
            totals((gammaln(counts + a * expected) - gammaln(a * expected)).sum(0), self.sizes)
            + (gammaln(a) - gammaln(sums + a)).sum(axis=0)
            for a in _STRENGTHS
        ]
        return _STRENGTHS[np.argmax(np.round(fits, 6), axis=0)][self.owners]

    def member(self, name: str, labels: Codes, mass: Floats, table: Floats) -> Member:
        """A member whose states share their class's prior in proportion to `mass`."""
        priors = self.priors[labels] * mass / np.bincount(labels, mass)[labels]
        arrays = self.places, self.sizes, labels, rounded(priors, 6), rounded(self.shares(table), 4)
        return Member(name, *(array.tolist() for array in arrays))


def rounded(chances: Floats, digits: int) -> Floats:
    """To significant digits, and above zero: model files stay short, and nothing is ruled out."""
    chances = np.maximum(chances, 1e-12)
    scale = 10.0 ** (digits - 1 - np.floor(np.log10(chances)))
    return np.rint(chances * scale) / scale


def _spread(margin: Floats) -> Floats:
    """Bins by bins: where a count goes. It is balanced so as to leave the margin as it is."""
    scores = ndtri(np.cumsum(margin) - margin / 2)
    kernel = np.exp(-0.5 * ((scores[:, None] - scores) / _BANDWIDTH) ** 2) * margin
    for _ in range(10):
        kernel /= kernel.sum(axis=1, keepdims=True)
        kernel *= margin / (margin @ kernel)
    return kernel


def subsample(problem: Problem, most: int, rng: np.random.Generator) -> Problem:
    """About `most` rows at most, taken from the large classes first, so that rare ones stay whole.

    Repeats are spelled out as rows, and a class weighs as its cases do. The rows are sorted and
    then shuffled, so their order in the table matters only to which of them are drawn.
    """
    weights = as_sampled(problem).mass
    repeated = not (problem.observed % 1).any()
    cases = problem.observed if repeated else np.ones(len(problem))
    each = weights / cases
    sizes = np.bincount(problem.labels, cases)
    rising = np.sort(sizes)
    quota = int(((most - np.cumsum(rising) + rising) / np.arange(len(sizes), 0, -1)).max())
    parts = []
    for label, size in enumerate(sizes):
        rows = np.flatnonzero(problem.labels == label)
        picks = np.arange(size) if size <= quota else rng.choice(int(size), quota, replace=False)
        parts.append(rows[np.searchsorted(np.cumsum(cases[rows]), picks, side="right")])
    kept = attrs.evolve(problem, weights=each, importance=None).take(np.concatenate(parts))
    order = np.lexsort((kept.mass, *kept.cases.columns, kept.labels))
    kept = kept.take(order[rng.permutation(len(order))])
    return attrs.evolve(kept, weights=None) if (each == 1).all() else kept


def sample_of(problem: Problem, priors: Floats) -> tuple[Binning, Sample]:
    """Cut and count the rows, leaving out the attributes that fall into a single bin."""
    problem = as_sampled(problem)
    sharp = all_entropy_cuts(problem.cases, problem.labels, weights := problem.weights)
    coarse = [spaced(cuts, _MOST_BINS // 2) for cuts in sharp]
    columns = list(zip(problem.schema, problem.cases.columns, coarse, strict=True))
    cuts = [
        sorted({*edges, *quantile_cuts(a, column, weights, _QUANTILES)} if a.ordered else ())
        for a, column, edges in columns
    ]
    raw = binned(problem.cases, cuts)
    counts = map(bin_count, problem.schema, cuts)
    binning = Binning(cuts, [_groups(raw[:, place], size) for place, size in enumerate(counts)])
    intervals = [
        np.searchsorted(edges, [*fine, np.inf]) if attribute.ordered else np.arange(size)
        for (attribute, _, edges), fine, size in zip(columns, cuts, binning.sizes, strict=True)
    ]
    sizes = np.array(binning.sizes, dtype=int)
    sample = Sample(
        places=np.arange(len(sizes)),
        sizes=sizes,
        ordered=np.array([attribute.ordered for attribute in problem.schema], dtype=bool),
        coarse=np.concatenate([np.zeros(0, dtype=int), *intervals]),
        bins=binning.bins(problem.cases),
        labels=problem.labels.astype(np.intp),
        mass=problem.mass,
        priors=priors,
    )
    return binning, sample.only(np.flatnonzero(sizes > 1))


def _groups(bins: Codes, size: int) -> tuple[int, ...]:
    """Each value has its own bin, unless there are too many: then the rarest share the last."""
    if size <= _MOST_BINS:
        return tuple(range(size))
    order = np.argsort(-np.bincount(bins[bins != UNKNOWN], minlength=size), kind="stable")
    return tuple(np.minimum(np.argsort(order), _MOST_BINS - 1).tolist())


def with_gaps(bins: Codes, rng: np.random.Generator) -> Codes:
    """The rows as a consultation may meet them: each with its own share of values hidden."""
    rates = rng.uniform(0, 0.7, (len(bins), 1))
    return np.where(rng.random(bins.shape) < rates, UNKNOWN, bins)
