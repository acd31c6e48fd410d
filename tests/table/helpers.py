import csv
import io

from foldwise.table import ReadOptions, read_table


def read(text, **options):
    return read_table(text if isinstance(text, bytes) else text.encode(), "table.csv", ReadOptions(**options))


def as_csv(rows, **dialect):
    text = io.StringIO(newline="")
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def read_cells(cells, name="x", separator="\t", **options):
    """A table of these cells, beside a row number that keeps its layout beyond doubt."""
    rows = [("row", name), *enumerate(cells)]
    return read(as_csv(rows, delimiter=separator), **options)


def column_of(cells, **options):
    return read_cells(cells, **options).columns[1]


def labels(column):
    return [column.label(row) for row in range(len(column.missing))]


def contents(table):
    return {column.name: labels(column) for column in table.columns}


def codes(table):
    return [finding.code for finding in table.findings]


def finding(table, code):
    (only,) = (each for each in table.findings if each.code == code)
    return only


def written_rows(table):
    """Every data row's cells as the file has them."""
    grid = table.origin.source.grid
    return [grid.row(row) for row in table.origin.layout.data_rows]


def workbook(fill, **options):
    """The bytes of an xlsx file that `fill(book)` has written."""
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(
        file, {"in_memory": True, "default_date_format": "yyyy-mm-dd", **options}
    ) as book:
        fill(book)
    return file.getvalue()


def as_xlsx(rows, top=0, left=0, **options):
    def fill(book):
        sheet = book.add_worksheet()
        for index, row in enumerate(rows):
            sheet.write_row(top + index, left, row)

    return workbook(fill, **options)
