import csv
import json

import pytest

from deadpan import DeadpanError
from deadpan.experiments.replies.ratings import score_sheets, write_sheet
from deadpan.experiments.replies.report import ratings_page

EVENTS = [f"=event {n}" for n in range(20)]
REPLIES = {
    "SarcasmBot": [f"low {n}" for n in range(20)],
    "Ch-xAttr": [None, *(f"high {n}" for n in range(1, 20))],
}


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def filled(sheet, name, rate):
    header, *rows = read(sheet)
    with (path := sheet.with_name(name)).open("w", newline="") as file:
        csv.writer(file).writerows([header, *(row[:3] + rate(row[2]) for row in rows)])
    return path


def test_the_sheet_is_blind_shuffled_and_safe_in_a_spreadsheet(tmp_path):
    sheet, _ = write_sheet(tmp_path, EVENTS, REPLIES, 0)
    _, *rows = read(sheet)
    assert len(rows) == 39
    assert not any(system in str(rows) for system in REPLIES)
    assert all(event == f"'=event {reply.split()[1]}" for _, event, reply, *_ in rows)
    last_for_event = {event: reply.split()[0] for _, event, reply, *_ in rows}
    assert 5 <= list(last_for_event.values()).count("low") <= 15
    assert list(last_for_event) != [f"'{event}" for event in EVENTS]


def test_a_later_run_never_replaces_a_sheet(tmp_path):
    sheet, _ = write_sheet(tmp_path, EVENTS, REPLIES, 0)
    sheet.write_text("half filled in")
    assert write_sheet(tmp_path, EVENTS, REPLIES, 0)[0] == sheet
    assert write_sheet(tmp_path, EVENTS, REPLIES, 1)[0] != sheet
    assert sheet.read_text() == "half filled in"


def test_raters_are_averaged_for_each_reply_and_blanks_skipped(tmp_path):
    sheet, key = write_sheet(tmp_path, EVENTS, REPLIES, 0)
    one = filled(sheet, "1.csv", lambda r: [4 * ("high" in r), int(r[-1]) % 2 * 4, "", ""])
    two = filled(sheet, "2.csv", lambda r: [3 if r == "high 1" else "", "", "", ""])
    scores = score_sheets([one, two], key)
    sarcasm, count = scores["Ch-xAttr"]["sarcasm"]
    assert (sarcasm.value, count) == (pytest.approx((18 * 4 + 3.5) / 19), 19)
    humour, _ = scores["SarcasmBot"]["humour"]
    assert humour == pytest.approx((2, 2 - 0.88, 2 + 0.88), abs=0.15)  # 1.96 * 2 / sqrt(20)
    page = ratings_page(scores)
    assert "0.00 [0.00, 0.00], n=20; 2.5" in page and "not rated; 1.4" in page


@pytest.mark.parametrize("cell", ["5", "-1", "2.5", "nan", "good"])
def test_a_rating_off_the_scale_is_refused_with_its_row(tmp_path, cell):
    sheet, key = write_sheet(tmp_path, EVENTS, REPLIES, 0)
    with pytest.raises(DeadpanError, match="row 2: humour is"):
        score_sheets([filled(sheet, "1.csv", lambda _: [1, cell, 1, 1])], key)


def test_wrong_keys_and_empty_sheets_are_refused(tmp_path):
    sheet, key = write_sheet(tmp_path, EVENTS, REPLIES, 0)
    rated = filled(sheet, "1.csv", lambda _: [1, 1, 1, 1])
    with pytest.raises(DeadpanError, match="no ratings"):
        score_sheets([sheet], key)
    with pytest.raises(DeadpanError, match="the key has no item"):
        score_sheets([rated], write_sheet(tmp_path, EVENTS, REPLIES, 1)[1])
    key.write_text(json.dumps([]))
    with pytest.raises(DeadpanError, match="as a key"):
        score_sheets([rated], key)
