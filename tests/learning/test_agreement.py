from itertools import combinations
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from venus.learning import agreement

PAIRS = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=5, max_size=30)
quick = settings(derandomize=True, deadline=None, max_examples=50, database=None)


def test_correlations_match_worked_values():
    assert agreement.spearman([1, 2, 3, 4, 5], [5, 6, 7, 8, 7]) == pytest.approx(0.820783)
    assert agreement.pearson([1, 2, 3, 4, 5], [10, 9, 2.5, 6, 4]) == pytest.approx(-0.742611)
    assert agreement.spearman([0.1] * 3, [1, 2, 3]) == 0


@quick
@given(PAIRS)
def test_pairwise_agreement_is_that_of_counting_every_pair(rows):
    marks = [
        0.5 if a == b else float((a < b) == (p < q))
        for (a, p), (b, q) in combinations(rows, 2)
        if p != q
    ]

    assert agreement.pairwise(*zip(*rows, strict=True)) == pytest.approx(fmean(marks or [0.5]))


@quick
@given(PAIRS)
def test_the_doubted_fifth_does_not_depend_on_the_order_of_rows(rows):
    forward, backward = (agreement.doubted_error(*zip(*r, strict=True)) for r in (rows, rows[::-1]))

    assert forward == pytest.approx(backward)


def test_the_doubted_fifth_is_the_least_confident():
    assert agreement.doubted_error([9, 1, 8, 2, 7, 6, 5, 5, 5, 5], [1, 4, 1, 2, *[1] * 6]) == (3, 1)


def test_a_judge_that_is_only_harsher_makes_no_error():
    assert agreement.errors([1, 2, 4], [5, 7, 11]) == pytest.approx([0, 0, 0])


def test_an_interval_narrows_with_more_photos():
    a, b = list(range(20)), [n + 7 * (n % 3) for n in range(20)]

    few, many = (agreement.estimate(agreement.pearson, a * times, b * times) for times in (1, 9))

    assert few.low < many.low < many.value == few.value < many.high < few.high
