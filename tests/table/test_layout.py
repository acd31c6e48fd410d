import pytest

from foldwise.errors import InputError
from foldwise.flags import in_flags
from foldwise.jobs.inspect import describe
from tests.table.helpers import codes, contents, finding, read

HEADER = "name,city,age,income\n"
BODY = "Ann,Oslo,31,1200.5\nBob,Rome,45,900\nCy,Oslo,27,1500\nDi,Lima,52,700\nEd,Rome,38,1100\n"
PLAIN = read(HEADER + BODY)


def each_line(text, form):
    return "".join(form.format(line) + "\n" for line in text.splitlines())


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("Staff survey\n\n" + HEADER + BODY, id="title"),
        pytest.param("Staff survey,,,\n2024,,,\n,,,\n" + HEADER + BODY, id="padded title"),
        pytest.param("Exported:,2024-01-05\nRows:,5\n\n" + HEADER + BODY, id="export details"),
        pytest.param("# made by a, b, c, d\n# version 2\n" + HEADER + BODY, id="comments"),
        pytest.param("Person,,Facts,\n" + HEADER + BODY, id="group names"),
        pytest.param("Person,Person,Facts,Facts\n" + HEADER + BODY, id="repeated group names"),
        pytest.param(HEADER + ",,years,EUR\n" + BODY, id="units"),
        pytest.param(HEADER + "text,text,(years),(EUR)\n" + BODY, id="bracketed units"),
        pytest.param(HEADER + "\n" + BODY.replace("Cy", " \n,,,\nCy") + "\n\n", id="blank rows"),
        pytest.param("\n\n" + each_line(HEADER + BODY, ",,{}"), id="away from A1"),
        pytest.param(each_line(HEADER + BODY, "{},,"), id="trailing separators"),
        pytest.param(HEADER + each_line(BODY, "{},"), id="trailing separators under the header"),
        pytest.param((HEADER + BODY).replace(",", ",,"), id="blank columns"),
        pytest.param(HEADER + BODY + "Total,,193,5400.5\n", id="totals"),
        pytest.param(HEADER + BODY + "\nGesamt:,,,5400.5\nAverage,,38.6,1080.1\n", id="two summary rows"),
        pytest.param(HEADER + BODY + ",,193,5400.5\n", id="sums without a label"),
        pytest.param(HEADER + BODY + "All staff,All,193,5400.5\n", id="sums with another label"),
        pytest.param(HEADER + BODY + "\nSource: payroll\n* before tax\n", id="notes"),
        pytest.param(
            HEADER + BODY + "\nOffices\ntown,country,opened,staff\nOslo,NO,1990,4\n", id="second table"
        ),
        pytest.param(HEADER + BODY + "Figures are for last year,,,\nDraft,,,\n", id="padded notes"),
        pytest.param(HEADER + BODY + "Notes,,,\nAges are in whole years,,,\n", id="notes under a heading"),
        pytest.param(HEADER + BODY + "Draft\n", id="a note of one word"),
        pytest.param(HEADER + "name,Where?,age,What do you earn?\n" + BODY, id="survey questions"),
        pytest.param(HEADER + BODY.replace("Cy", HEADER + "Cy"), id="joined files"),
        pytest.param("```csv\n" + HEADER + BODY + "```\n", id="code fence"),
        pytest.param(each_line(HEADER + "---,---,---,---\n" + BODY, ",{},").replace(",", "|"), id="Markdown"),
        pytest.param(
            each_line(HEADER + BODY, "{},,").replace("900,,", "900,,check this"), id="remark beside"
        ),
    ],
)
def test_what_surrounds_a_table_changes_nothing_and_every_row_is_accounted_for(text):
    table = read(text)
    assert (contents(table), table.digest) == (contents(PLAIN), PLAIN.digest)
    report = describe(table)
    skipped = sum(run["last_row"] - run["first_row"] + 1 for run in report["skipped"])
    assert 1 + table.rows + skipped == report["accounting"]["total"] == len(text.splitlines())


def test_a_totals_row_is_reported_and_can_be_kept():
    text = HEADER + BODY + "Total,,193,5400.5\n"
    assert 'row 7 ("Total"): totals' in finding(read(text), "skipped_rows").quoting
    assert read(text, last_row=7).rows == 6


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(HEADER + BODY + "Total,Paris,41,800\n", id="a company called Total"),
        pytest.param("rating,score,hired\nAverage,3,no\nGood,5,yes\nAverage,2,\n", id="an average rating"),
        pytest.param(HEADER + BODY + "Flo,,44,\n", id="a sparse row to predict"),
        pytest.param(
            "review,mood\ngreat,good\nawful,bad\n\nnot sure yet,\n", id="text to predict after a gap"
        ),
        pytest.param(HEADER + "Al,Oslo,unknown,n/a\n" + BODY, id="a first row without numbers"),
        pytest.param(HEADER + "Al,,,\n" + BODY, id="a sparse first row"),
        pytest.param(HEADER + BODY + "Flo,,,\nGus Lee,,,\n", id="last rows with only a name"),
        pytest.param(HEADER + "Al,Oslo,unknown,private\n" + BODY, id="a first row with stray words"),
        pytest.param(HEADER + BODY + "\nFlo,Oslo,old,secret\n" + BODY, id="stray words after a gap"),
    ],
)
def test_data_that_resembles_decoration_is_kept(text):
    assert read(text).rows == len(text.split("\n")) - 2 - text.count("\n\n")


def test_a_table_without_a_header_keeps_its_first_row():
    table = read(BODY)
    assert (table.rows, table.columns[2].name, codes(table)) == (5, "column C", ["no_header"])


@pytest.mark.parametrize(
    "text",
    [
        "country,2022,2023\nChile,19.6,19.7\nPeru,33,34\n",
        "country,2021,2022,2023\nChile,19.6,19.7,20\nPeru,1,2,3\n",
        "sample,400,410,420\na,0.1,0.2,0.4\nb,0.5,0.3,0.1\n",
        "0,1,2\n5.1,3.5,1.4\n4.9,3,1.4\n",
        "name,1,2,3\nx,5,6,7\ny,1,9,3\n",
        "id,1,2\n7,0.5,0.1\n8,0.2,0.3\n",
        "shop,2024-01-01,2024-02-01\nA,5,6\nB,7,8\n",
        "text,spam\n" + "win a prize,spam\nsee you soon,ham\n" * 5,
    ],
)
def test_names_that_look_like_data_are_still_names(text):
    assert [column.name for column in read(text).columns] == text.split("\n")[0].split(",")


def test_the_header_and_the_range_of_rows_can_be_given():
    assert read(HEADER + BODY, header_row=0).rows == 6
    assert read(BODY, header_row=1).columns[0].name == "Ann"
    assert contents(read(HEADER + BODY, first_row=3, last_row=4))["name"] == ["Bob", "Cy"]


def test_blank_and_repeated_names_are_made_unique():
    table = read(",a,a,a (2),A\n1,2,3,4,5\n")
    assert [column.name for column in table.columns] == ["column A", "a", "a (3)", "a (2)", "A"]
    assert (table.column("A").label(0), codes(table)) == ("5", ["renamed_columns"])


def test_row_names_from_r_do_not_shift_the_columns():
    assert contents(read('"x","y"\n"r1",5,6\n"r2",7,8\n')) == {
        "column A": ["r1", "r2"],
        "x": ["5", "7"],
        "y": ["6", "8"],
    }


def test_a_short_row_is_padded_and_reported():
    table = read(HEADER + BODY.replace(",900", ""))
    assert (contents(table)["income"][1], finding(table, "ragged_rows").rows) == ("", (1,))


def test_a_short_last_row_suggests_that_the_file_was_cut_off():
    assert "cut off" in finding(read(HEADER + BODY[:-7]), "ragged_rows").remedy


def test_a_row_shifted_by_an_unquoted_separator_is_skipped_and_reported():
    table = read(HEADER + BODY.replace("Lima", "Lima, Peru"))
    assert contents(table)["name"] == ["Ann", "Bob", "Cy", "Ed"]
    assert "row 5" in finding(table, "skipped_rows").message


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (HEADER, {}, "no rows of data"),
        (HEADER + BODY, {"header_row": 9}, "only 6 rows"),
        ("\n" + HEADER + BODY, {"header_row": 1}, "Row 1 of table.csv is blank"),
        (HEADER + BODY, {"last_row": 1}, "leave no rows"),
    ],
)
def test_a_layout_without_data_is_refused(text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, **options)


def test_answers_that_happen_to_count_up_are_not_names():
    table = read("Ann,2,3,4\nBob,1,4,4\nCy,5,3,1\nDi,2,5,3\n")
    assert (table.rows, codes(table)) == (4, ["no_header"])


@pytest.mark.parametrize("text", ["Ann,2000\nBob,3500\nCy,900\n", "Ann,red,yes\nBob,blue,no\nCy,red,yes\n"])
def test_a_header_that_could_be_data_is_pointed_out(text):
    assert "--header-row 0" in in_flags(finding(read(text), "doubtful_header").remedy)
    assert "doubtful_header" not in codes(read(text, header_row=1))


def test_a_second_header_row_that_could_be_data_gets_the_option_that_skips_it():
    text = "Patient,Measure\nname,weight\nAnn,31\nBob,42\nCy,25\nDi,44\n"
    assert "--first-row 3" in in_flags(finding(read(text), "stray_cells").remedy)
    assert (read(text, first_row=3).rows, codes(read(text, first_row=3))) == (4, [])
