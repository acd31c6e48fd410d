from playwright.sync_api import expect

from tests.web.actions import choose, choose_file, click, drop, fill

REPORT = (
    "Quarterly report\n\n"
    "day;price;region\n"
    "04/05/2024;1,5;Zürich\n05/06/2024;-999;Genève\n06/07/2024;3,25;Zürich\n07/08/2024;4;Köln\n"
)


def cells(page, column):
    return page.locator(f".preview tbody td:nth-child({column})")


def test_every_guess_is_shown_and_can_be_overruled(page, tmp_path):
    (tmp_path / "report.csv").write_bytes(REPORT.encode("cp1252"))
    choose_file(page, tmp_path / "report.csv")
    expect(cells(page, 2)).to_have_text(["1.5", "-999", "3.25", "4"])
    expect(page.get_by_label("Separator")).to_have_value("semicolon")
    expect(page.get_by_label("Header row")).to_have_value("3")
    expect(page.get_by_text("Quarterly report").last).to_be_visible()

    choose(page, "Date order", "mdy")
    expect(cells(page, 1).first).to_have_text("2024-04-05")
    choose(page, "Date order", "dmy")
    expect(cells(page, 1).first).to_have_text("2024-05-04")
    fill(page, "Also missing", "-999")
    expect(cells(page, 2)).to_have_text(["1.5", "", "3.25", "4"])
    choose(page, "Encoding", "cp1251")
    expect(cells(page, 3).first).to_have_text("Zьrich")
    choose(page, "Type of price", "category")
    expect(cells(page, 2).first).to_have_text("1,5")
    fill(page, "Last data row", "6")
    expect(cells(page, 1)).to_have_count(3)

    fill(page, "Header row", "500")
    expect(page.get_by_role("region", name="The table").get_by_role("alert")).to_contain_text("at least 501")
    expect(page.get_by_label("Header row")).to_have_value("3")

    click(page, "Go back to the guesses")
    expect(cells(page, 3)).to_have_text(["Zürich", "Genève", "Zürich", "Köln"])


def test_pasted_cells_are_read_and_a_bad_file_leaves_them_open(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", "a\tb\n1,5\tx\n2,5\ty\n3,5\tx\n1,5\ty\n")
    page.keyboard.press("ControlOrMeta+V")
    expect(cells(page, 1)).to_have_text(["1.5", "2.5", "3.5", "1.5"])

    drop(page, "export.xlsx", "<!DOCTYPE html><html><body>Sign in</body></html>")
    expect(page.get_by_role("alert")).to_contain_text("HTML")
    choose(page, "Column to predict", "b")
    expect(page.get_by_text('"b" has two values')).to_be_visible()


def test_a_long_read_shows_progress_and_can_be_cancelled(page, tmp_path):
    click(page, "Penguins")
    expect(page.get_by_role("heading", name="penguins.csv")).to_be_visible()
    (tmp_path / "long.csv").write_text(
        "a,b,c\n" + "".join(f"{row},{row % 7},w{row % 13}\n" for row in range(1_900_000))
    )
    choose_file(page, tmp_path / "long.csv")
    page.wait_for_selector("progress[value^='0.0']")
    click(page, "Cancel")
    expect(page.get_by_role("progressbar")).to_have_count(0)
    choose(page, "Column to predict", "Island")
    expect(page.get_by_text('"Island" has 3 categories')).to_be_visible()
