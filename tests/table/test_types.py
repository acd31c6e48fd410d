import random
import shlex
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from foldwise.errors import InputError
from foldwise.flags import in_flags
from foldwise.table import AmbiguousError
from foldwise.table.matching import read_like
from tests.table.helpers import codes, column_of, contents, finding, labels, read, read_cells


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", "-2.5", "+3", ".5", "7.", "1e3", "-2.5E-2"], [1, -2.5, 3, 0.5, 7, 1000, -0.025]),
        (["1,5", "-2,25", "3", "1,2E+03"], [1.5, -2.25, 3, 1200]),
        (["1,234.5", "12,345,678", "999"], [1234.5, 12345678, 999]),
        (["1.234,5", "12.345.678", "1.234"], [1234.5, 12345678, 1234]),
        (["1 234,5", "1\u00a0234", "1\u202f000\u202f000"], [1234.5, 1234, 1e6]),
        (["1'234.50", "12’000"], [1234.5, 12000]),
        (["12,34,567.5", "1,00,000"], [1234567.5, 100000]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["$1,200.50", "-$3", "$-4", "($5.25)", " $ (6.00) "], [1200.5, -3, -4, -5.25, -6]),
        (["12,50 €", "1.000,00 €"], [12.5, 1000]),
        (["R$ 5,5", "R$ 6"], [5.5, 6]),
        (["USD 5", "6 USD"], [5, 6]),
        (["12.5%", "7 %", "-0.07%"], [0.125, 0.07, -0.0007]),
        (["(12)", "−3", "4.50-"], [-12, -3, -4.5]),
        (["１２．５", "3"], [12.5, 3]),
        (["00:15", "13:05:30", "1:00 PM", "255:10:10"], [900, 47130, 46800, 918610]),
    ],
)
def test_numbers_are_read_as_people_write_them(cells, expected):
    column = column_of(cells)
    assert (column.type, column.values.tolist()) == ("number", expected)


def test_every_number_gets_the_bits_that_python_gives_it():
    draw = random.Random(0)
    values = [draw.uniform(-1, 1) * 10.0 ** draw.randint(-30, 30) for _ in range(1500)]
    cells = [form % value for value in values for form in ("%r", "%.3f", "%.6e", "%.14e", "%.20f")]
    cells = [*filter(lambda cell: len(cell) <= 64, cells), "5e-324", "1.7976931348623157e308"]
    assert column_of(cells).values.tolist() == [float(cell) for cell in cells]


def test_tab_separated_decimal_commas_are_three_numbers():
    assert list(contents(read("1,5\t2,5\t3,5")).values()) == [["1.5"], ["2.5"], ["3.5"]]


def test_a_comma_before_three_digits_is_noted_and_can_be_settled():
    guessed, settled = read_cells(["1,234", "5,678"]), read_cells(["1,234", "5,678"], decimal=",")
    assert labels(guessed.column("x")) == ["1234", "5678"]
    assert "--decimal" in in_flags(finding(guessed, "decimal_mark").remedy)
    assert (labels(settled.column("x")), codes(settled)) == (["1.234", "5.678"], [])


def test_a_doubtful_column_follows_the_decimal_mark_of_the_others():
    assert contents(read("a;b\n1.234;0,5\n2.000;1,5\n"))["a"] == ["1234", "2000"]
    assert contents(read("a\tb\n1,234\t0,5\n2,000\t1,5\n"))["a"] == ["1.234", "2"]


def test_three_decimals_in_a_plain_csv_raise_no_doubt():
    table = read('a,b\n1.234,"1,2"\n2.345,"2,3"\n')
    assert (contents(table)["a"], codes(table)) == (["1.234", "2.345"], [])


def test_mixed_units_are_reported():
    assert codes(read_cells(["5%", "0.1"])) == codes(read_cells(["$5", "€6"])) == ["mixed_units"]


def test_stray_words_among_numbers_are_reported_with_their_rows():
    cells = [str(number) for number in range(40)]
    cells[3], cells[17], cells[20] = "unknown", "ca. 12", "inf"
    table = read_cells(cells)
    assert table.column("x").type == "number"
    assert np.flatnonzero(table.column("x").missing).tolist() == [3, 17, 20]
    assert finding(table, "stray_cells").rows == (3, 17, 20)
    assert '"unknown", "ca. 12", "inf" in rows 5, 19, 22' in finding(table, "stray_cells").quoting


def test_the_open_end_of_a_scale_makes_it_categories():
    table = read_cells(["0", "1", "2"] * 20 + ["3+"] * 4)
    assert table.column("x").levels == ("0", "1", "2", "3+")
    assert codes(table) == ["mixed_column"]


@pytest.mark.parametrize("cells", [["08123", *map(str, range(10115, 10130))], ["12345678901234567890", "7"]])
def test_digits_that_a_number_would_lose_are_kept(cells):
    assert labels(column_of(cells)) == cells
    assert column_of(cells, types={"x": "number"}).values.tolist() == [float(cell) for cell in cells]


def test_one_padded_age_leaves_a_column_of_numbers():
    assert column_of(["05", *map(str, range(20, 50))]).values[0] == 5


@pytest.mark.parametrize(
    "mark", ["", " ", "NA", "n/a", "NaN", "null", "None", "-", "?", "#DIV/0!", "\\N", "."]
)
def test_the_usual_marks_are_missing_among_numbers(mark):
    table = read_cells(["1", mark, "3"])
    assert (table.column("x").type, labels(table.column("x"))) == ("number", ["1", "", "3"])
    assert codes(table) == (["error_cells"] if mark.startswith("#") else [])


@pytest.mark.parametrize(
    "cells",
    [["EU", "NA", "APAC"], ["None", "Mild", "Severe"], ["US", "NA", "ZA"], ["+", "-"], ["Nan", "Null"]],
)
def test_a_mark_among_its_own_kind_is_a_category(cells):
    assert labels(column_of(cells)) == cells


@pytest.mark.parametrize("others", [["MALE", "FEMALE"], ["YES", "NO"], ["M", "F"], ["red", "green"]])
def test_na_beside_ordinary_categories_is_missing(others):
    assert labels(column_of([*others, "NA"])) == [*others, ""]


def test_the_reading_of_na_is_stated_and_can_be_reversed():
    regions, sexes = ["EU", "NA", "APAC"], ["MALE", "NA", "FEMALE"]
    assert "a category" in finding(read_cells(regions), "missing_mark").message
    assert "as missing" in finding(read_cells(sexes), "missing_mark").message
    assert labels(column_of(regions, missing=("NA",))) == ["EU", "", "APAC"]
    assert labels(column_of(sexes, not_missing=("NA",))) == sexes


def test_a_given_mark_is_missing_however_the_number_is_written():
    assert labels(column_of(["1", "-999", "-999.0", "TBD"], missing=("-999", "tbd"))) == ["1", "", "", ""]
    assert labels(column_of(["2024-01-05", "1900-01-01"], missing=("1900-01-01",))) == ["2024-01-05", ""]


def test_a_given_mark_may_have_the_columns_thousands_separator():
    assert labels(column_of(["9,999", "9999", "9.999", "1.5"], missing=("9,999",))) == [
        "",
        "",
        "9.999",
        "1.5",
    ]
    assert labels(column_of(["9,999", "9999", "1,5"], missing=("9,999",))) == ["", "9999", "1.5"]


def test_spellings_that_differ_in_case_or_spaces_are_one_category_with_a_note():
    cells = ["YES", "Yes", "yes ", "No", "Yes"]
    table = read_cells(cells)
    assert (table.column("x").type, labels(table.column("x"))) == (
        "boolean",
        ["Yes", "Yes", "Yes", "No", "Yes"],
    )
    assert '"YES", "yes" counted as "Yes"' in finding(table, "merged_spellings").quoting
    assert column_of(cells, keep_case=True).levels == ("No", "YES", "Yes", "yes")


def test_accent_forms_and_invisible_characters_do_not_split_a_category():
    assert column_of(["café au lait", "cafe\u0301\u00a0au  lait\u200b", "tea"]).levels == (
        "café au lait",
        "tea",
    )


@pytest.mark.parametrize("pair", [("open", "open."), ("don't know", "don’t know"), ("18-25", "18–25")])
def test_a_stray_full_stop_or_a_word_processors_punctuation_is_pointed_out(pair):
    assert '"{}" and "{}"'.format(*pair) in finding(read_cells([*pair, "x"]), "similar_spellings").quoting


def test_a_few_doses_are_ordinary_categories_and_letters_beside_plain_numbers_are_no_unit():
    assert codes(read_cells(["250 mg", "500 mg"] * 10)) == []
    thousands = [*(f"{whole}k" for whole in range(1, 30)), "300"]
    assert labels(column_of(thousands, types={"x": "number"})) == [""] * 29 + ["300"]


def test_a_second_table_may_have_only_the_unit_of_the_first():
    like = column_of(["5 kg", "7 kg"], types={"x": "number"})
    assert labels(read_like(read_cells(["6 kg", "8", "9 lb"]), like)[0]) == ["6", "8", ""]
    with pytest.raises(InputError, match='has "9 lb" there'):
        read_like(read_cells(["9 lb"]), like)


@pytest.mark.parametrize("name", ["Body Mass", "Cost $USD", 'Pipe 2"', "`id`", "done!now"])
def test_a_suggested_option_can_be_pasted_into_a_shell(name):
    remedy = finding(read_cells(["08123", "10115"], name), "codes").remedy
    word = in_flags(remedy).partition("--type ")[2].removesuffix(".")
    assert shlex.split(word) == [f"{name}=number"]
    assert word.startswith("'") or name == "Body Mass"


@pytest.mark.parametrize("longest", [6, 90])
def test_levels_are_sorted_by_code_point(longest):
    draw = random.Random(1)
    cells = ["x" + "".join(draw.choices("abZé中😀", k=draw.randint(0, longest))) for _ in range(400)]
    column = column_of(cells, types={"x": "text"})
    assert list(column.levels) == sorted(set(cells))
    assert (column.levels[-1], column.levels[1:3]) == (max(cells), sorted(set(cells))[1:3])
    assert (labels(column), column.codes.dtype) == (cells, np.int32)


def test_words_that_seldom_repeat_are_text():
    assert column_of([f"order-{number}" for number in range(50)]).type == "text"
    assert column_of([f"order-{number % 25}" for number in range(50)]).type == "category"


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%y", "%m/%d/%y", "%d %b %Y"),
        *(
            "%d-%b-%y",
            "%B %d, %Y",
            "%A, %d %B %Y",
            "%Y-%m",
            "%b %Y",
            "%Y-%m-%d %H:%M:%S",
            "%Y-%m-%dT%H:%M:%SZ",
        ),
        *("%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M:%S %p", "%Y年%m月%d日"),
    ],
)
def test_dates_agree_with_strptime(form):
    draw = random.Random(2)
    moments = [datetime(1970, 1, 1) + timedelta(seconds=draw.randrange(2 * 10**9)) for _ in range(200)]
    cells = [moment.strftime(form) for moment in moments]
    table = read_cells(cells)
    expected = [datetime.strptime(cell, form).replace(tzinfo=UTC).timestamp() for cell in cells]
    assert (table.column("x").type, table.column("x").values.tolist()) == ("date", expected)
    assert codes(table) == (["short_years"] if "%y" in form else [])


def test_an_offset_is_taken_back_to_utc_and_fractions_are_kept_to_the_millisecond():
    cells = ["2024-03-01T00:30:00+02:00", "2024-03-01 10:00:00.123456-0530"]
    assert labels(column_of(cells)) == ["2024-02-29 22:30:00", "2024-03-01 15:30:00.123"]


def test_one_clear_date_settles_the_order_of_its_column():
    table = read_cells(["25/03/2024", "04/05/2024"])
    assert (labels(table.column("x")), codes(table)) == (["2024-03-25", "2024-05-04"], [])
    table.column("x").require_known_date_order()


def test_dates_that_fit_both_orders_get_a_note_and_cannot_order_rows():
    table = read_cells(["04/05/2024", "06/07/2024"])
    note = finding(table, "date_order").message
    assert "day first" in note
    assert "month first" in note
    with pytest.raises(AmbiguousError, match="`date_order=") as refusal:
        table.column("x").require_known_date_order()
    assert (refusal.value.option, refusal.value.choices) == ("date_order", ("dmy", "mdy"))


@pytest.mark.parametrize(
    ("order", "first"), [("dmy", "2006-05-04"), ("mdy", "2006-04-05"), ("ymd", "2004-05-06")]
)
def test_a_given_order_settles_the_dates(order, first):
    table = read_cells(["04/05/06", "07/08/09"], date_order=order)
    assert (table.column("x").label(0), codes(table)) == (first, ["short_years"])


def test_a_doubtful_date_column_follows_the_order_of_the_others():
    assert contents(read("a,b\n04/05/2024,03/25/2024\n"))["a"] == ["2024-04-05"]


def test_an_impossible_date_is_a_stray():
    table = read_cells(["2023-02-29", *(f"2023-03-{day}" for day in range(10, 20))])
    assert finding(table, "stray_cells").rows == (0,)


@pytest.mark.parametrize("cells", [["1.2.10", "1.3.11"], ["7310-05", "7311-06"], ["10.0.0.1", "10.0.0.2"]])
def test_versions_and_part_numbers_are_not_dates(cells):
    assert column_of(cells).type == "category"


def test_serial_and_compact_numbers_are_dates_when_named_or_declared_so():
    assert labels(column_of(["44148", "44148.75"], name="Order date")) == [
        "2020-11-13",
        "2020-11-13 18:00:00",
    ]
    assert labels(column_of(["20201113", "1"], types={"X": "date"})) == ["2020-11-13", "1900-01-01"]
    assert column_of(["44148", "44149"], name="candidates").type == "number"


@pytest.mark.parametrize("impossible", ["number", "date", "boolean"])
def test_a_type_that_cannot_hold_the_cells_is_refused(impossible):
    with pytest.raises(InputError, match=f'"x" cannot be a {impossible}: it holds'):
        read_cells(["red", "green", "blue"], types={"x": impossible})


def test_a_column_is_found_whatever_its_case_and_a_near_miss_gets_a_suggestion():
    table = read("Body Mass,Sex\n1,m\n")
    assert table.column(" body mass ").name == "Body Mass"
    with pytest.raises(InputError, match='Did you mean "Body Mass"'):
        table.column("bodymas")
    with pytest.raises(InputError, match='Did you mean "Sex"'):
        read("Body Mass,Sex\n1,m\n", types={"sez": "text"})


@pytest.mark.parametrize(("separator", "first"), [(";", "1234"), ("\t", "1.234"), (",", "1.234")])
def test_a_point_before_three_digits_is_doubted_beside_whole_numbers(separator, first):
    table = read_cells(["1.234", "987", "2.000"], separator=separator)
    assert (table.column("x").label(0), codes(table)) == (first, ["decimal_mark"])


@pytest.mark.parametrize(
    ("cells", "reading"),
    [
        (["25/03/68", "25/03/45"], "25/03/45 was read as 2045-03-25"),
        (["24-03-25", "24-03-26"], "24-03-26 was read as 2026-03-24"),
        (["1-Mar-24", "2-Mar-2030"], "1-Mar-24 was read as 2024-03-01"),
    ],
)
def test_years_of_two_digits_are_reported_with_their_reading(cells, reading):
    assert reading in finding(read_cells(cells), "short_years").quoting


def test_the_timestamps_of_google_forms_are_dates():
    assert labels(column_of(["2024/01/15 1:23:45 PM GMT+1"])) == ["2024-01-15 12:23:45"]


@pytest.mark.parametrize(
    ("name", "cells"), [("appVersion", ["1.1", "1.9", "1.10"]), ("x", ["+4915112345678", "+14155550123"])]
)
def test_versions_and_phone_numbers_are_codes(name, cells):
    table = read_cells(cells, name)
    assert (labels(table.column(name)), codes(table)) == (cells, ["codes"])


@pytest.mark.parametrize("name", ["price", "code coverage"])
def test_a_closing_zero_leaves_an_amount_a_number(name):
    assert column_of(["1.1", "1.10"], name=name).type == "number"


@pytest.mark.parametrize("name", ["Sales to date", "yearToDate"])
def test_a_running_total_is_not_a_date(name):
    assert column_of(["44148", "34149"], name=name).type == "number"
