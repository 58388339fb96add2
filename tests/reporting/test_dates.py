from datetime import date
from pathlib import Path

import pytest

from absa_tf.data import open_table
from absa_tf.errors import InputError
from absa_tf.reporting.reading.dates import date_columns, read_days

INPUTS = Path(__file__).parents[1] / "fixtures/inputs"


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-01",
        "2024-03-01T23:00:00.123-08:00",
        "2024-03-01 10:00:00 UTC",
        "2024/03/01 10:15:00 AM GMT+1",
        "2024-03",
        "20240301",
        "1709290000",
        "1709290000000",
        "45352",
        "01.03.2024",
        "1 Mar 2024",
        "01-Mar-24",
        "March 1st, 2024 at 3:05 pm",
        "Fri Mar 01 20:19:24 +0000 2024",
        "Fri Mar 01 2024 10:00:00 GMT+0100 (Central European Time)",
        "Reviewed in Canada on March 1, 2024",
        "1. März 2024",
        "2024年3月1日",
    ],
)
def test_dates_that_need_no_format(cell):
    assert read_days("date", [cell, "", "n/a"]) == [date(2024, 3, 1), None, None]
    assert date_columns({"id": ["1"], "date": [cell]}, None) == ["date"]


@pytest.mark.parametrize(
    ("other", "day"), [("25/09/2024 11:37", date(2024, 3, 1)), ("9/25/24", date(2024, 1, 3))]
)
def test_one_number_over_twelve_settles_the_column(other, day):
    assert read_days("date", ["01/03/2024", other]) == [day, date(2024, 9, 25)]


@pytest.mark.parametrize(
    "cells", [["01/03/2024 11:37:11"], ["1-3-24"], ["01/03/2024", "25/09/2024", "09/25/2024"]]
)
def test_an_open_order_is_refused_with_formats_that_work(cells):
    with pytest.raises(InputError, match="day or the month first") as raised:
        read_days("date", cells)
    formats = str(raised.value).split("'")[-4::2]
    days = [read_days("date", cells, one)[0] for one in formats]
    assert days == [date(2024, 3, 1), date(2024, 1, 3)]


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("date-column-name.csv", "at"),
        ("date-spelling.csv", "Timestamp"),
        ("two-date-columns.jsonl", "unixReviewTime"),
        ("second-header-row.csv", "Start Date"),
    ],
)
def test_the_column_is_found_by_its_cells(name, column):
    with open_table(INPUTS / name) as table:
        rows = list(table)
    cells = {one: [row.cell(one) for row in rows] for one in table.header}
    assert date_columns(cells, None)[0] == column


def test_other_numbers_and_other_events_are_not_the_reviews_date():
    columns = {
        "order": ["1709290000"],
        "price": ["45352"],
        "firmware": ["1.2.10"],
        "repliedAt": ["2024-03-02"],
        "flown": ["2024-02-01"],
        "created_at": ["2024-03-01"],
    }
    assert date_columns(columns, None) == ["created_at", "flown"]


@pytest.mark.parametrize(
    "cell",
    [
        "2024/03/10 1:02:03 午後 GMT+9",
        "2024/03/10 1:02:03 下午 GMT+8",
        "2024/3/10 下午1:02:03",
        "2024/03/10 1:02:03 nachm. GMT+1",
        "2024/03/10 1:02:03 da tarde GMT-3",
        "2024/03/10 1:02:03 p.\xa0m. GMT-5",
        "2024/03/10 1:02:03 م غرينتش+3",
        "2024. 3. 10 오후 1:02:03",
        "2024. 3. 10. 오후 1:02:03",
        "2024년 3월 10일 오후 1시 2분",
        "2024年3月10日(日) 13時02分",
        "10.3.2024 klo 13.02.03",
        "13:02:03 10.03.2024",
        "10 de março de 2024 às 13h02",
        "10. März 2024 um 1:02:03 nachm. GMT+1",
        "2024-03-10 23:02:03 America/New_York",
        "2024-03-10T23:02:03-04:00[America/New_York]",
        "March 10, 2024 1:02 PM America/Argentina/Buenos_Aires",
        "Sun Mar 10 13:02:03 America/New_York 2024",
    ],
)
def test_a_time_in_any_language_leaves_the_day_as_written(cell):
    assert read_days("date", [cell]) == [date(2024, 3, 10)]
    assert date_columns({"sent": [cell]}, None) == ["sent"]


def test_words_around_a_date_do_not_settle_its_order():
    cells = ["dom., 10/03/2024 às 13:02"]
    with pytest.raises(InputError, match="day or the month first"):
        read_days("date", cells)
    assert read_days("date", cells, "%d/%m/%Y") == [date(2024, 3, 10)]


@pytest.mark.parametrize("name", ["Completion time", "Hora de conclusão", "タイムスタンプ"])
def test_a_forms_own_time_comes_before_the_dates_that_it_asks_for(name):
    columns = {one: ["2019-05-01"] for one in ("Hire date", "Date of last promotion")}
    columns |= {one: ["3/25/24 13:02:03"] for one in ("Start time", name)}
    assert date_columns(columns, None) == [name, "Start time", "Date of last promotion"]
