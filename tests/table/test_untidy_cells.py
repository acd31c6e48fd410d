"""Cells that say more than a bare value read as their clean twins, and keep the digest that they had."""

import pytest

from foldwise.jobs.inspect import describe
from foldwise.table.matching import read_like
from tests.table.helpers import as_csv, codes, column_of, contents, finding, labels, read, read_cells

AMOUNTS = [f"{whole}.5" for whole in range(60, 72)]


def guesses(table):
    return {(each["option"], each["column"]): each["value"] for each in describe(table)["guesses"]}


@pytest.mark.parametrize(
    "form", ["{} kg", "{}kg", "{}°C", "{} °F", "{} m²", "{} km/h", "{} sq ft", '{}"', "{} µg/m³", "{} rooms"]
)
@pytest.mark.parametrize("mark", [".", ","])
def test_a_unit_throughout_a_column_is_dropped(form, mark):
    cells = [*(form.format(each.replace(".", mark)) for each in AMOUNTS), "0", "n/a"]
    table, unit = read_cells(cells), form[2:].strip()
    assert labels(table.column("x")) == [*AMOUNTS, "0", ""]
    assert (table.column("x").reading.unit, codes(table)) == (unit, ["unit_in_cells"])
    assert guesses(table)["tidy_cells", "x"] == f"numbers in {unit}"
    for overruled in (read_cells(cells, tidy_cells=False), read_cells(cells, types={"x": "category"})):
        assert (overruled.column("x").is_coded, overruled.digest) == (True, table.digest)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1 year", "2 years", "7 Years", "4 years"], ["1", "2", "7", "4"]),
        (["72 kg", "80 KG", "65", "91 kg.", "-3 kg"], ["72", "80", "65", "91", "-3"]),
        (["1,200 sq ft", "950 sq ft", "2,045.5 sq ft"], ["1200", "950", "2045.5"]),
        (["12 €/m²", "14 €/m²", "9 €/m²"], ["12", "14", "9"]),
    ],
)
def test_a_unit_may_be_spelled_in_several_ways(cells, values):
    assert labels(column_of(cells)) == values


@pytest.mark.parametrize(
    "cells",
    [
        [f"{number}B" for number in range(1, 30)],
        [f"{number}th" for number in range(4, 20)],
        [f"{number} High Street" for number in range(1, 30)],
        ["3G", "4G", "5G"],
        ["1 star", "2 stars", "3 stars", "4 stars", "5 stars"],
    ],
)
def test_a_label_that_starts_with_a_number_stays_a_word(cells):
    assert column_of(cells).is_coded


def test_mixed_units_stay_words_and_are_named():
    table = read_cells([f"{number} {'kg' if number % 3 else 'lb'}" for number in range(1, 30)])
    assert table.column("x").is_coded
    assert "mixes units: kg, lb" in finding(table, "mixed_units").quoting


@pytest.mark.parametrize(
    ("cells", "values", "negative"),
    [
        (["463.08 CR", "855.67 DR", "1,200.00 DR"], ["463.08", "-855.67", "-1200"], "dr"),
        (["12.50", "3.00Cr", "7.25", "$9.00 cr."], ["12.5", "-3", "7.25", "-9"], "cr"),
        (["12.50", "3.00 (Dr)", "7.25"], ["12.5", "-3", "7.25"], "dr"),
        (["DR 5.00", "CR 6.00"], ["-5", "6"], "dr"),
        (["1.200,50 S", "30,00 H"], ["-1200.5", "30"], "dr"),
    ],
)
def test_credits_and_debits_are_signed_and_the_sign_is_told(cells, values, negative):
    table = read_cells(cells)
    assert labels(table.column("x")) == values
    assert f"({negative.upper()}) were read as negative" in finding(table, "signs").message
    assert guesses(table)["negative", "x"] == negative
    assert table.digest == read_cells(cells, tidy_cells=False).digest


def test_the_sign_can_be_reversed_and_a_second_table_follows_the_first():
    assert labels(column_of(["5.00 CR", "6.00 DR"], negative="cr")) == ["-5", "6"]
    statement = column_of(["5.00 CR", "6.00 DR"])
    assert labels(read_like(read_cells(["7.00 CR", "8.00"]), statement)[0]) == ["7", "8"]


def test_decibels_and_seats_are_no_debits():
    assert labels(column_of(["40 dB", "55 dB", "61 dB"])) == ["40", "55", "61"]
    assert column_of(["12C", "14D", "3C"]).is_coded


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("2024-01-13 10:00:00 EST", "2024-01-13 15:00:00"),
        ("3/13/2024 10:00 PM EDT", "2024-03-14 02:00:00"),
        ("2024/03/13 10:00:00 AM CET", "2024-03-13 09:00:00"),
        ("Wed Mar 13 2024 10:00:00 GMT-0400 (EDT)", "2024-03-13 14:00:00"),
        ("Wed Mar 13 2024 10:00:00 GMT+0100 (Central European Standard Time)", "2024-03-13 09:00:00"),
        ("Wed Mar 13 10:00:00 PDT 2024", "2024-03-13 17:00:00"),
        ("2024-03-13T10:00:00+01:00[Europe/Paris]", "2024-03-13 09:00:00"),
        ("Mar 13, 2024 10:00 AM ET", "2024-03-13 10:00:00"),
        ("10:00 AM EST", "36000"),
    ],
)
def test_a_time_may_name_its_zone(cell, moment):
    table = read_cells([cell, cell, ""])
    assert (labels(table.column("x")), codes(table)[0]) == ([moment, moment, ""], "time_zones")
    assert table.digest == read_cells([cell, cell, ""], tidy_cells=False).digest


@pytest.mark.parametrize(
    "cells",
    [["1,3", "2,4", "3", "1,2", "4"], ["1", "2", "3"] * 10 + ["3,1,2", "1,2"], ["1;2", "2", "1", "2;3"]],
)
def test_ticked_choices_are_no_decimals(cells):
    table, overruled = read_cells(cells), read_cells(cells, tidy_cells=False)
    assert (table.column("x").type, labels(table.column("x"))) == ("category", cells)
    assert (codes(table), table.digest) == (["choices"], overruled.digest)


@pytest.mark.parametrize(
    "cells",
    [
        ["1,5", "2,5", "3", "3,5", "5"],
        ["1,3", "2,7", "3,3", "1,7", "2"],
        ["1,25", "2,75", "1,5", "5", "3,25"],
        ["1,3", "2,4", "3,1", "1,2", "4"],
    ],
)
def test_decimal_commas_are_no_choices(cells):
    assert labels(column_of(cells)) == [cell.replace(",", ".") for cell in cells]


def test_choices_can_be_called_numbers_and_show_no_decimal_mark_to_other_columns():
    text = "picked\tpay\n1,3\t1,200\n2,4\t2,500\n3\t980\n1,2\t3,100\n"
    assert contents(read(text))["pay"] == ["1200", "2500", "980", "3100"]
    assert contents(read(text, types={"picked": "number"}))["picked"] == ["1.3", "2.4", "3", "1.2"]


@pytest.mark.parametrize(
    ("day", "rents", "separator", "first", "is_doubted"),
    [
        ("25.05.2025", ["1.165 €", "2.040 €"], "\t", "1165", False),
        ("25.05.2025", ["1.165 €", "2.040 €"], ",", "1165", False),
        ("25.05.2025", ["1.165 kr", "980 kr"], ";", "1165", False),
        ("25.05.2025", ["1.165", "980"], "\t", "1165", True),
        ("25.05.2025", ["1.165 kg", "980 kg", "75 kg"], "\t", "1165", True),
        ("2025-05-25", ["1.165 €", "2.040 €"], "\t", "1165", True),
        ("2025-05-25", ["$1.165", "$2.040"], ",", "1.165", True),
        ("2025-05-25", ["1.165", "2.040"], "\t", "1.165", True),
        ("2025-05-25", ["1.165", "2.040"], ",", "1.165", False),
        ("25.05.2025", ["1.165 €", "0.995 €"], "\t", "1.165", False),
    ],
)
def test_dates_and_currency_show_thousands_and_a_doubt_is_told(day, rents, separator, first, is_doubted):
    text = as_csv([("since", "rent"), *((day, rent) for rent in rents)], delimiter=separator)
    table = read(text)
    assert (contents(table)["rent"][0], "decimal_mark" in codes(table)) == (first, is_doubted)
    assert contents(read(text, decimal="."))["rent"][0] == "1.165"


def test_a_placeholder_among_categories_gets_the_option_that_makes_it_missing():
    cells = ["yes", "no", "TBD", "tbd", "TBD"]
    (action,) = finding(read_cells(cells), "missing_mark").actions
    assert labels(column_of(cells, missing=(action.value,))) == ["yes", "no", "", "", ""]
