import io
from datetime import datetime

import openpyxl
import pytest

from deadpan import DeadpanError
from deadpan.tables.reading import sheet_names


def saved(book):
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def book_of(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


CELLS = [
    (2134, "00000", "02134"),
    (5550100, r"000\-000\-0000", "000-555-0100"),
    (7, '"No. "000', "No. 007"),
    (123456, "000", "123456"),
    (0.15, "0%", 0.15),
    (1234.5, '"€"#,##0.00', 1234.5),
    (datetime(2025, 2, 3, 9, 30), "d mmm yy hh:mm", datetime(2025, 2, 3, 9, 30)),
    ("#N/A", "General", "#N/A"),
]


@pytest.fixture
def styled():
    """A table that starts at B3, under a title."""
    rows = [[None, f"row {n}", "secret", value] for n, (value, _, _) in enumerate(CELLS)]
    book = book_of(Tickets=[[None, "May"], [], [None, "text", "pay", "value"], *rows])
    sheet = book.active
    for y, (_, code, _) in enumerate(CELLS, 4):
        sheet.cell(y, 4).number_format = code
    sheet["B4"].hyperlink = "https://example.org/a?b=1#c"
    sheet["D4"].hyperlink = "mailto:ana@example.org"
    sheet.column_dimensions["B"].width = 60
    sheet.column_dimensions["C"].hidden = sheet.row_dimensions[5].hidden = True
    return saved(book)


def test_other_formats_get_codes_with_their_zeros_and_a_note_on_what_is_hidden(read, styled):
    table = read("a.xlsx", styled)
    assert [row[2] for row in table.read] == [shown for _, _, shown in CELLS]
    assert "column 'pay'; row 5" in table.notes[-1]


@pytest.mark.parametrize("copies", [1, 2])
def test_a_workbook_keeps_its_formats_links_name_and_what_is_hidden(
    save, opened, scored, styled, copies
):
    others = [save("b.csv", "id,text\n1,a\n")] * (copies - 1)
    table = opened([save("a.xlsx", styled), *others])
    path = scored(table, "out.xlsx")
    sheet = openpyxl.load_workbook(path)["Tickets"]
    back = [(cell.value, cell.number_format) for cell in sheet["C"][1 : len(CELLS) + 1]]
    assert back == [(value, code) for value, code, _ in CELLS]
    assert sheet["C9"].data_type == "e"
    link = sheet["A2"].hyperlink
    assert (sheet["A2"].value, link.target, link.location) == (
        "row 0",
        "https://example.org/a?b=1",
        "c",
    )
    assert sheet["C2"].hyperlink.target == "mailto:ana@example.org"
    assert [y for y, row in sheet.row_dimensions.items() if row.hidden] == [3]
    assert [x for x, column in sheet.column_dimensions.items() if column.hidden] == ["B"]
    assert sheet.column_dimensions["A"].width == 60
    assert [row[:3] for row in opened(path).read] == [row[:3] for row in table.read]


def test_a_hidden_sheet_is_read_only_by_its_name(save, opened, texts):
    book = book_of(Old=[["text"], ["draft"]], Cover=[["By", "Ana"]], New=[["said"], ["a"], ["b"]])
    book["Old"].sheet_state, book.active = "hidden", 1
    path = save("a.xlsx", saved(book))
    assert sheet_names(path) == ["Cover", "New"]
    assert texts(opened(path)) == texts(opened(path, sheet="2")) == ["a", "b"]
    assert texts(opened(path, sheet="old")) == ["draft"]
    assert sheet_names(save("a.csv", "text\na\n")) == []


@pytest.mark.parametrize("place", ["A1048576", "Z1048576", "XFD1048576", "XFD90"])
def test_a_stray_cell_is_refused_by_its_address(read, place):
    book = book_of(A=[["id", "text"], *([n, "a"] for n in range(100))])
    book.active[place] = "x"
    with pytest.raises(DeadpanError, match=f"stray cell at {place},"):
        read("a.xlsx", saved(book))


def test_formulas_that_were_never_worked_out_get_a_note(read):
    table = read("a.xlsx", saved(book_of(A=[["text", "n"], ["a", "=1+1"], ["b", 2]])))
    assert "never saved (1)" in table.notes[0]
