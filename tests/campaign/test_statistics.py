"""Each interval and test, against its definition, tables or exact enumeration."""

import numpy as np
import pytest
from scipy import stats

from airpath.campaign import statistics


@pytest.mark.parametrize(("hits", "count"), [(0, 1), (0, 20), (81, 263), (99, 100), (100, 100)])
def test_the_pass_rates_interval_is_wilsons(hits, count):
    ours = statistics.rate(hits, count)
    # Its ends are the rates from which the count lies 1.96 standard deviations away.
    for end, side in ((ours.low, 1), (ours.high, -1)):
        spread = (count * end * (1 - end)) ** 0.5
        assert hits - count * end == pytest.approx(side * 1.959964 * spread, abs=1e-5)
    assert ours.low < ours.high


def test_a_means_interval_is_students_and_has_no_width_without_scatter():
    ours = statistics.mean(np.array([1.0, 2, 3, 4, 5]))
    half = 2.776 * 0.5**0.5  # From a table of t, for 4 degrees of freedom.
    assert (ours.low, ours.high) == pytest.approx((3 - half, 3 + half), abs=1e-3)
    assert statistics.mean(np.zeros(3)) == statistics.Interval(0, 0, 0)


def test_the_paired_interval_covers_the_truth_and_agrees_with_mcnemar():
    pairs = 40
    tables = [(g, n, pairs - g - n) for g in range(pairs + 1) for n in range(pairs + 1 - g)]
    found = [statistics.paired_rate_difference(gained, lost, pairs) for gained, lost, _ in tables]
    for (gained, lost, _), estimate in zip(tables, found, strict=True):
        assert -1 <= estimate.low <= estimate.value <= estimate.high <= 1
        assert estimate.excludes_zero == ((gained - lost) ** 2 > 3.84146 * (gained + lost))
    for gain, loss in ((0.1, 0.1), (0.3, 0.05), (0.15, 0.5)):
        chances = stats.multinomial(pairs, (gain, loss, 1 - gain - loss)).pmf(tables)
        coverage = chances @ [e.low <= gain - loss <= e.high for e in found]
        # Counts are whole, so the coverage cannot be exactly 95 %.
        assert coverage == pytest.approx(0.95, abs=0.02)


def test_association_between_two_equal_groups_is_fishers_test():
    explained, p_value = statistics.association(np.array([20, 20]), np.array([9, 3]))
    failed = [1] * 9 + [0] * 11 + [1] * 3 + [0] * 17
    assert explained == pytest.approx(np.corrcoef([0] * 20 + [1] * 20, failed)[0, 1] ** 2)
    # Four standard errors of 9,999 shuffles.
    assert p_value == pytest.approx(stats.fisher_exact([[9, 11], [3, 17]]).pvalue, abs=0.011)
