import math

import numpy as np
import pandas as pd
import pytest

from episodica.report.tables import display_table, format_number


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.123456, "0.123"),
        (0.9973481, "0.997348"),
        (np.int64(1311765), "1,311,765"),
        (-1059.6, "−1,060"),
        (7.346e48, "7.35e+48"),
        (math.inf, "∞"),
        (math.nan, ""),
        (True, "True"),
        ("info-1", "info-1"),
    ],
)
def test_numbers_are_shortened_and_text_is_not(value, text):
    assert format_number(value) == text


def test_a_table_loses_what_repeats_and_keeps_its_intervals():
    columns = {"group": list("abc"), "d": 0.5, "d_low": [0.25, math.nan, 0], "d_high": 1.0}
    grid = display_table(pd.DataFrame({"source": "trials", **columns, "note": None}))
    assert (grid.shared, grid.is_number) == ({"source": "trials"}, {"group": False, "d": True})
    assert [row[1] for row in grid.rows] == [("0.5", "0.25 to 1"), ("0.5", ""), ("0.5", "0 to 1")]
