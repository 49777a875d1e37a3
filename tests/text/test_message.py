import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deadpan.text.message import read_message
from deadpan.text.windows import sentences

BODY = "The lift is broken again."


def forms(text):
    return [word.form for word in read_message(text, 2).words]


def test_case_is_kept_only_from_normalisation_2():
    assert forms("Oh JOY") == ["Oh", "JOY"]
    assert [word.form for word in read_message("Oh JOY", 1).words] == ["oh", "joy"]


@pytest.mark.parametrize(
    "letter",
    [
        "Hi,\n{}\nThanks,\nKim",
        "Hello, {} Thanks, Kim",
        "Dear Mr Okafor,\r\n\r\n{}\r\n\r\nYours sincerely,\r\nKim Lee\r\nHead of Sales | Acme",
        "Good morning team\n\n{}\n\nBest regards, Kim",
        "{}\n\nMany thanks\nKim Lee\nAcme Ltd\n+44 20 7946 0000",
        "{}\n-- \nKim\nLiving the dream since 1999",
        "{}\n\nSent from my iPhone",
        "{} Kind regards, Kim Lee",
        "{}\n\nThis email is confidential and intended for\nits addressee only.",
        "{}\n\nOn Tue, 4 Mar 2025, Jo wrote:\n> How wonderful /s",
        "On Tue, 4 Mar 2025, Jo wrote:\n> How wonderful\n\n{}",
        "{}\n\n-----Original Message-----\nFrom: Jo\nSent: Monday\nTo: Kim\n\nHow wonderful",
        "{}\n\nFrom: Jo <jo@example.com>\nSent: Monday\nTo: Kim\n\nHow wonderful /s",
        "{}\n\n______\nFrom: Jo\nSent: Monday\nTo: Kim\n\nHow wonderful",
        "{}\n\nOn Tue, 4 Mar 2025 at 09:10, Jo <jo@example.com>\nwrote:\n> How wonderful",
        "{}\n\n---------- Forwarded message ---------\nFrom: Jo\n\nHow wonderful",
        "{}\n\nOn 4 May, Jo wrote: \n\nHow wonderful",
        "{}\n\nThanks,\nÉlodie Martin\nAcme",
        "{}\n\nThanks, Kim\nAcme Ltd",
        "{}\n\n- Kim",
        "hi sam,<br>{}<br>Regards,\xa0<br>Kim",
        "Hi,\\n\\n{}\\n\\nRegards,\\nKim",
    ],
)
def test_a_letter_reads_as_its_body(letter):
    text = letter.format(BODY)
    message = read_message(text, 2)
    assert text[message.words[0].start : message.words[-1].end] == BODY
    assert message.markers == []
    assert message.context == (("How", "wonderful") if "wonderful" in letter else ())


@pytest.mark.parametrize(
    "text",
    ["No power for two days. Thanks, Acme", "No power again.\nThanks a lot!", "Hello there!",
     "Thanks,\nKim", "> only a quotation\n> and no more", "Dear God this is slow", ">:(\nnot again",
     "It broke.\nBest\u00a0purchase ever.", "It broke.\nThanks.\nReally helpful, that.",
     "Pros:\n- None\nCons:\n- Broke", "Hey @Acme thanks for nothing!\nFlight 22",
     "Late.\nThanks!\nSeriously, best service ever.", "It came.\nSent with no padding, genius.",
     "Cancelled.\nBest.\nDay.\nEver.", "Oh.\nImportant: your update deleted my files.",
     "My trip.\nFrom: Leeds\nTo: Paris\nSix hours late, bravo.",
     "Oh.\nThis email is intended to thank you for the mess."],
)  # fmt: skip
def test_a_jab_or_a_whole_message_is_not_taken_for_its_frame(text):
    assert len(forms(text)) == len(read_message(text, 1).words)


@pytest.mark.parametrize(
    "line",
    ["Am 4. März 2025 schrieb Jo Lee:", "El 4 mar 2025, Jo escribió:", "Le 4 mars, Jo a écrit :",
     "Op 4 mrt schreef Jo:", "Begin forwarded message:", "---- Ursprüngliche Nachricht ----"],
)  # fmt: skip
def test_a_thread_is_found_under_any_mail_programs_introduction(line):
    assert forms(f"{BODY}\n\n{line}\nHow wonderful") == forms(BODY)


def test_the_writers_line_above_an_introduction_is_not_taken_for_its_start():
    assert forms("On Monday it broke\nOn 4 May, Jo wrote:\n> Fine?") == forms("On Monday it broke")


def test_a_postscript_is_the_writers_own():
    assert forms(f"{BODY}\nRegards,\nKim\nPS nice hold music")[-3:] == ["nice", "hold", "music"]


def test_a_given_context_comes_before_a_quotation():
    assert read_message(f"> Quoted\n{BODY}", 2, "Given").context == ("Given",)


def test_hard_wrapped_lines_are_one_sentence():
    message = read_message("The lift that we were promised\nis broken again\nStairs it is", 2)
    assert [len(each) for each in sentences(message.layout, message.words)] == [9, 3]


@pytest.mark.parametrize(
    "text",
    [r"b'It\xe2\x80\x99s fine \xf0\x9f\x99\x84'", "It<U+2019>s fine <U+0001F644>",
     r"It\u2019s\nfine \ud83d\ude44", "It<e2><80><99>s fine <f0><9f><99><84>",
     "Itâ€™s fine ðŸ™„", r"It\'s fine :roll_eyes:", "'@shop It's fine 🙄"],
)  # fmt: skip
def test_an_escaped_text_reads_as_the_clean_one(text):
    assert forms(text) == forms("It's fine 🙄")


@pytest.mark.parametrize("text", [r"Open C:\new\table now", "At 10:30:15 :nonsense: café naïve"])
def test_what_only_looks_escaped_is_left_alone(text):
    assert read_message(text, 2).layout == text


def test_a_joined_emoji_is_one_word():
    [word] = read_message("🤦🏽‍♂️", 2).words
    assert (word.start, word.end) == (0, 5)


@pytest.mark.parametrize(
    ("text", "marked"),
    [("Waited 2 days /s", True), ("So quick #sarcasm", True), ("Ace! #sarcasm fix it", True),
     ("Quick /s\nanyway, call me", True), ("Fun #not", True), ("It peaks at 9 Mbit /s", False),
     ("Type shutdown /r /s", False), ("Lovely, no #sarcasm", False), ("#sarcasm is hard", False),
     ("Was that #sarcasm?", False), ('He wrote "so quick #sarcasm" to us', False),
     ("Use `so quick /s`", False), ("A talk about #sarcasm", False),
     ("Great job #sarcasm\nanother day", True), ("Thanks /S\r\nmy order is lost", True),
     ("What a day this was #sarcasm", True), ("#sarcasm love mondays", True),
     ("Love waking at 5 a.m /s", True), ("Love the shutdown so much /s", True),
     ("Run dir *.txt /s", False), ("Our paper on #sarcasm detection", False)],
)  # fmt: skip
def test_a_marker_counts_only_where_it_is_used(text, marked):
    assert bool(read_message(text, 2).markers) == marked


BITS = (
    "Hi,", "\n", "\r\n", "> ", "Thanks,", "Kim", "Regards", " ", "word", r"\n", r"\xe2\x80",
    r"\x99", r"\ud83d", "<U+1F644>", ":tada:", "â€™", "On x wrote:", "b'", "'", "/s",
    "\u200d", "🙄", "--",
)  # fmt: skip


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(BITS) | st.characters(), max_size=20).map("".join))
def test_words_are_ordered_spans_of_any_text(text):
    message = read_message(text, 2)
    assert len(message.layout) == len(text)
    edges = [0, *(edge for word in message.words for edge in word[1:]), len(text)]
    assert edges == sorted(edges)


def test_an_older_quotation_does_not_bring_the_thread_back():
    thread = "-----Original Message-----\nFrom: Jo\nTo: Kim\n\nLovely /s\n> older"
    message = read_message(f"{BODY}\n\n{thread}", 2)
    assert (message.words[-1].end, message.markers) == (len(BODY), [])


def test_a_line_that_ends_a_long_text_is_kept():
    assert forms("Item\n" * 2000 + "last")[-1] == "last"
