"""Groups, dates, intervals and trends."""

from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deadpan.analysis.report.breakdown import Breakdown
from deadpan.analysis.report.dates import written_date
from deadpan.analysis.shares import Share, trend

MARCH = [str(date(2025, 3, 1) + timedelta(n)) for n in range(20)]


def counted(cells, order=None):
    breakdown = Breakdown("column", order)
    for cell in cells:
        breakdown.add(cell, True)
    return breakdown


def timeline(cells, order=None):
    """The period, the first and the last, and the number of rows in them."""
    breakdown = counted(cells, order)
    split = breakdown.timeline(62)
    rows = sum(share.total for share in split.shares(breakdown.counts))
    return split.period, split.names[0], split.names[-1], rows


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["2025-03-04T23:30:00-05:00", "2025/03/06", ""], ("day", "2025-03-04", "2025-03-06", 2)),
        (["04/03/2025", "13/03/2025 10:00"], ("week", "2025-03-03", "2025-03-10", 2)),
        (["3/12/25 1:05 PM", "3/13/25, 09:10"], ("day", "2025-03-12", "2025-03-13", 2)),
        (["1.3.2025", "3.3.2025"], ("day", "2025-03-01", "2025-03-03", 2)),
        (["Wed Jan 01 20:19:24 +0000 2025", "4 May 2025"], ("month", "2025-01", "2025-05", 2)),
        (["2025-01", "Feb 2025", "03/2025"], ("month", "2025-01", "2025-03", 3)),
        (["Mar-25", "Dec-24", "January '25"], ("month", "2024-12", "2025-03", 3)),
        (["31/01/2025", "28/02/2025", "31/03/2025"], ("month", "2025-01", "2025-03", 3)),
        (["2025-W10", "2025-W12"], ("week", "2025-03-03", "2025-03-17", 2)),
        (["2001-05-05", "2025-05-05"], ("year", "2001", "2025", 2)),
        ([*MARCH, *["n/a"] * 6, "unknown"], ("day", MARCH[0], MARCH[-1], 20)),
        ([*MARCH, *["1970-01-01"] * 9, "9999-12-31"], ("day", MARCH[0], MARCH[-1], 20)),
        ([*MARCH, "1970-03-08", "2052-03-04"], ("day", MARCH[0], MARCH[-1], 20)),
    ],
)
def test_dates_are_told_and_grouped(cells, expected):
    assert timeline(cells) == expected


@pytest.mark.parametrize("spelling", ["01/0{}/2024", "0{}/01/2024", "{}/1/24 00:00"])
def test_the_first_of_each_month_is_months_in_either_order(spelling):
    cells = [spelling.format(month) for month in range(1, 5)]
    assert timeline(cells) == ("month", "2024-01", "2024-04", 4)


def test_an_order_that_the_cells_do_not_prove_is_a_guess_and_can_be_given():
    timed = [f"01/0{day}/2024 14:30" for day in range(1, 5)]
    assert timeline(timed) == ("day", "2024-01-01", "2024-01-04", 4)
    assert timeline(timed, "day-first") == ("month", "2024-01", "2024-04", 4)
    assert counted(timed).date_order() == ("month-first", True)
    assert counted([*timed, "13/01/2024"]).date_order() == ("day-first", False)


@pytest.mark.parametrize(
    "cells",
    [["1", "5"], ["2024", "2025"], ["May", "June"], ["1.2.10"], ["2025-01-01", "north"], [""]],
)
def test_other_columns_are_not_dates(cells):
    assert counted(cells).timeline(62) is None


def test_spellings_are_one_group_and_long_names_stay_apart():
    north, south = (f"{'very ' * 100}far {side}" for side in ("north", "south"))
    breakdown = counted(["billing", "Billing", " Billing ", "BILLING", north, south, "Team-12"])
    split = breakdown.groups(3)
    assert [name[-7:] for name in split.names] == ["Billing", "r north", "r south", "others)"]
    assert [share.total for share in split.shares(breakdown.counts)] == [4, 1, 1, 1]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text() | st.text("0123456789/-.: WMar") | st.dates().map(str), max_size=40))
def test_no_row_is_counted_twice(cells):
    breakdown = counted(cells)
    assert sum(each.total for each in breakdown.groups(5).shares(breakdown.counts)) == len(cells)
    if split := breakdown.timeline(62):
        assert 0 < sum(share.total for share in split.shares(breakdown.counts)) <= len(cells)


def test_the_interval_is_wilsons():
    assert Share(81, 263).interval == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert Share(0, 20).interval == pytest.approx((0, 0.1611), abs=1e-4)


def test_noise_is_seldom_a_trend_and_growth_is():
    rng = np.random.default_rng(0)

    def trends(rates):
        return [trend([Share(int(n), 400) for n in rng.binomial(400, rates)]) for _ in range(300)]

    assert trends([0.02] * 12).count("no clear change") >= 292
    assert trends(np.linspace(0.01, 0.06, 12)).count("rising") >= 290
    assert trends(np.linspace(0.06, 0.01, 12)).count("falling") >= 290


@pytest.mark.parametrize(
    "cell",
    [
        *("13.02.25", "13.02.25, 21:10", "13.2.2025 klo 21.10", "13/02/2025 à 21:10"),
        *("13. 2. 2025 21:10:05", "21:10, 13/02/2025", "13/2/25, 9:10 in the evening"),
        *("2025. 2. 13. 오후 9:10", "2025-02-13, 21 h 10", "2025-02-13T09:00:00Z[UTC]"),
    ],
)
def test_dates_are_read_as_phones_and_spreadsheets_write_them(cell):
    assert written_date(cell).day_first == date(2025, 2, 13)


@pytest.mark.parametrize("cell", ["1.2.10", "10.2.11", "10.1.12.1", "12-3-456"])
def test_a_version_or_a_code_is_no_date(cell):
    assert written_date(cell) is None
