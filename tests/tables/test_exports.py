"""Mail, chats, surveys and the JSON of other programs."""

import json
import mailbox
from email.message import EmailMessage

import pytest

from deadpan import DeadpanError

SAID = ["Lovely, the boiler died again.", "The keys are in the café’s drawer."]


def message(body, *, charset="utf-8", cte=None, subtype="plain"):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "Zoë <zoe@example.org>", "Réclamation " + "très " * 20 + "fin"
    mail["Date"] = "Mon, 03 Feb 2025 09:00:00 +0100"
    mail.set_content(body, charset=charset, cte=cte, subtype=subtype)
    return mail


@pytest.mark.parametrize("name", ["a.mbox", "Inbox", "-"])
@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_an_mbox_gives_a_row_for_each_message(tmp_path, read, name, ending):
    bodies = [SAID[1], "One line.\n\nFrom here on, at 10:30, it got worse.", SAID[1], SAID[0]]
    mails = [
        message(bodies[0], charset="cp1252", cte="8bit"),
        message(bodies[1]),
        message(bodies[2], cte="base64"),
        message(bodies[3], cte="quoted-printable"),
    ]
    mails[3].add_alternative("<p>The same, as a page</p>", subtype="html")
    mails[3].add_attachment("Not the message", filename="log.txt")
    box = mailbox.mbox(tmp_path / "written")
    for mail in mails:
        box.add(mail)
    box.close()
    table = read(name, (tmp_path / "written").read_bytes().replace(b"\n", ending))
    start = ["2025-02-03T09:00:00+01:00", "Zoë <zoe@example.org>", mails[0]["Subject"]]
    assert table.columns == ["date", "sender", "subject", "text"]
    assert table.read == [[*start, body] for body in bodies]


def test_an_html_message_is_read_as_it_is_shown(read, texts):
    page = (
        "<style>p {color: red}</style><p>So <b>glad</b> &amp; calm</p><blockquote>Hi</blockquote>"
    )
    assert texts(read("a.eml", bytes(message(page, subtype="html")))) == ["So glad & calm\n> Hi"]


def test_only_a_line_before_headers_starts_a_message(read, texts):
    body = "Hello\n\nFrom Monday at 10:30 until 2025 it rang.\nFrom \nAna"
    assert texts(read("a.mbox", f"From \nSubject: Hi\n\n{body}\n\n" * 2)) == [body] * 2


def test_a_body_is_not_displaced_by_a_footer_or_a_file(read, texts):
    parts = ["html\n\n<p>So glad</p>", 'plain; name="a.log"\n\nLog', "plain\n\nFooter"]
    inner = "".join(f"--b\nContent-Type: text/{part}\n" for part in parts)
    raw = f"Subject: Hi\nContent-Type: multipart/mixed; boundary=b\n\n{inner}--b--\n"
    assert texts(read("a.eml", raw)) == ["So glad\nFooter"]


@pytest.mark.parametrize(("more", "wrapped"), [("", "an \nhour"), ("; delsp=yes", "an ho \nur")])
def test_flowed_lines_are_joined(read, texts, more, wrapped):
    raw = f"Subject: Hi\nContent-Type: text/plain; format=flowed{more}\n\nOnly {wrapped}\n-- \nAl"
    assert texts(read("a.eml", raw)) == ["Only an hour\n-- \nAl"]


def test_a_message_with_broken_headers_keeps_its_row(read):
    raw = "From: José <\nDate: soon\nSubject: =?nothing?q?Hi?=\n\nUn café"
    assert read("a.eml", raw).read == [["soon", "José <", "Hi", "Un café"]]
    with pytest.raises(DeadpanError, match="headers of a mail message"):
        read("a.eml", "Just some words\n")


@pytest.mark.parametrize(
    ("form", "stamp"),
    [
        ("{} - ", "03/02/2025, 21:10"),
        ("{} - ", "2/3/25, 9:10\u202fPM"),
        ("{} - ", "03.02.25, 21:10"),
        ("{} - ", "3/2/25 9:10 p. m."),
        ("{} - ", "2025-02-03 21.10"),
        ("{} - ", "3/2/25, 9:10 in the evening"),
        ("{} - ", "3.02.25 г., 21:10"),
        ("{} - ", "2025-02-03, 21 h 10"),
        ("{} - ", "2025. 2. 3. 오후 9:10"),
        ("{} - ", "٣\u200f/٢\u200f/٢٠٢٥، ٩:١٠ م"),
        ("{}: ", "2/3/14, 9:10:05 PM"),
        ("[{}] ", "03/02/2025, 21:10:05"),
        ("\u200e[{}] ", "2/3/25, 9:10:05 pm"),
        ("[{}] ", "21:10, 03/02/2025"),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_whatsapp_chat_gives_what_people_wrote(read, form, stamp, ending):
    entries = [
        "Messages and calls are end-to-end encrypted.",
        "Ana Ruiz: Note: it rains\n\nagain",
        'Bo changed the subject to "Plan: B"',
        "Bo: <Media omitted>",
        "Bo: \u200eimage omitted",
        "+44 20 7946 0000: Super <This message was edited>",
    ]
    chat = "".join(f"{form.format(stamp)}{entry}\n" for entry in entries)
    table = read("chat.txt", chat.replace("\n", ending))
    assert table.read == [
        [stamp, "Ana Ruiz", "Note: it rains\n\nagain"],
        [stamp, "+44 20 7946 0000", "Super"],
    ]
    assert "Left out: 4" in table.notes[0]


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("Look \u200e<attached: 00000013-PHOTO.jpg>", "Look"),
        ("Look \u200eimage omitted", "Look"),
        ("Toll \u200e<Diese Nachricht wurde bearbeitet.>", "Toll"),
        ("IMG-20250203-WA0001.jpg (archivo adjunto)\nLook", "Look"),
        ("<Media omitted>\nLook", "Look"),
        ("bill.pdf • \u200e2 pages \u200edocument omitted", None),
        ("<sarcasm>", "<sarcasm>"),
        ("Plan\n04/02/2025 10:00: dentist", "Plan\n04/02/2025 10:00: dentist"),
    ],
)
def test_a_whatsapp_message_loses_its_marks_and_nothing_else(read, texts, written, said):
    chat = f'[03/02/2025, 21:10:05] Jo "JJ" Ray: {written}\n'
    assert texts(read("chat.txt", chat)) == [said] * bool(said)


def test_a_log_is_no_chat(read):
    assert read("a.txt", "2025-02-03 10:00 Ana: note: hi\n2025-02-03 10:01 Bo: hi\n").count == 2


def test_the_twitter_archive_gives_its_tweets_and_messages(read, texts):
    tweet = {"created_at": "Mon Feb 03 09:00:00 +0000 2025", "entities": {"tags": [{"text": "x"}]}}
    tweets = [{"tweet": tweet | {"full_text": text}} for text in SAID]
    table = read("tweets.js", f"window.YTD.tweets.part0 = {json.dumps(tweets, indent=2)}")
    assert texts(table) == texts(table, "tweet.full_text") == SAID
    assert texts(table, "date") == ["2025-02-03T09:00:00+00:00"] * 2
    sent = [{"messageCreate": {"senderId": "7", "text": text}} for text in SAID]
    chats = [{"dmConversation": {"conversationId": "7-8", "messages": sent}}]
    table = read("direct-messages.js", f"window.YTD.direct_messages.part0 = {json.dumps(chats)}")
    assert (texts(table), texts(table, "sender")) == (SAID, ["7", "7"])


TWEETS = [{"id": str(number), "text": text} for number, text in enumerate(SAID)]
QUOTED = {"tweets": [{"id": "9", "text": "Quoted"}] * 3, "users": [{"description": "Me"}]}
STYLED = ["Lovely, ", {"type": "bold", "text": "the boiler"}, " died again."]
TELEGRAM = [{"type": "message", "date": "2025-02-03", "text": t} for t in (STYLED, SAID[1])]
WRAPPED = {
    "discord": [
        {
            "guild": {"name": "G"},
            "roles": [{"name": "R"}] * 5,
            "messages": [{"content": t, "embeds": [{"description": "E"}]} for t in SAID],
        }
    ],
    "telegram chat": [{"name": "C", "messages": TELEGRAM}],
    "telegram account": [
        {
            "contacts": {"list": [{"first_name": "A"}] * 5},
            "chats": {"list": [{"messages": []}, *({"messages": [m]} for m in TELEGRAM)]},
        }
    ],
    "twarc page": [{"includes": QUOTED, "data": TWEETS}],
    "twarc pages": [{"data": [tweet], "includes": QUOTED} for tweet in TWEETS],
    "twarc stream": [{"data": tweet, "includes": QUOTED} for tweet in TWEETS],
    "long tweets": [{"text": t[:9], "extended_tweet": {"full_text": t}} for t in SAID],
    "label studio": [[{"id": 1, "data": {"text": text}, "annotations": []} for text in SAID]],
    "reddit": [{"data": {"children": [{"kind": "t1", "data": {"body": t}} for t in SAID]}}],
    "service": [{"message": "OK", "results": TWEETS}],
    "tweets with tags": [t | {"entities": {"tags": [{"text": "x"}]}} for t in TWEETS],
}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("name", ["a.json", "-"])
@pytest.mark.parametrize("kind", WRAPPED)
def test_rows_are_found_in_what_wraps_them(read, texts, kind, name, indent):
    content = "".join(json.dumps(value, indent=indent) + "\n" for value in WRAPPED[kind])
    assert texts(read(name, content)) == SAID


def test_of_several_lists_a_path_picks_one(read, texts):
    content = json.dumps({"train": TWEETS[:1], "test": TWEETS[1:]})
    with pytest.raises(DeadpanError, match=r"'train', 'test'.* train\.text"):
        read("a.json", content)
    assert texts(read("a.json", content, text_column="test.text"), "test.text") == SAID[1:]


def test_the_path_that_a_refusal_suggests_reads_a_whole_telegram_account(read, texts):
    chats = {"list": [{"messages": TELEGRAM}]}
    content = json.dumps({"chats": chats, "left_chats": chats})
    with pytest.raises(DeadpanError, match=r"such as chats\.list\.text"):
        read("a.json", content)
    assert texts(read("a.json", content, text_column="chats.list.text"), "chats.list.text") == SAID


def test_a_path_reaches_into_objects_and_lists(read, texts, scored):
    def task(text, *labels):
        marks = [{"result": [{"value": {"choices": [label]}}]} for label in labels]
        return {"data": {"said": text}, "annotations": marks}

    tasks = [task("a", "yes"), task("b", "no", "no"), task("c", "yes", "no"), task("d")]
    table = read("a.json", json.dumps(tasks))
    with pytest.raises(DeadpanError, match=r"'data\.said'"):
        table.text_column()
    with pytest.raises(DeadpanError, match=r"no column 'data\.text'"):
        table.text_column("data.text")
    assert texts(table, "data.said") == list("abcd")
    assert texts(table, "annotations.result.value.choices") == ["yes", "no", ["yes", "no"], None]
    for first in "annotations.0.result.0.value.choices.0", "annotations[0].result.value.choices":
        assert texts(table, first) == ["yes", "no", "yes", None]
    back = json.loads(scored(table, "out.json").read_text())
    assert back == [each | {"deadpan_p": 0.25} for each in tasks]


QUALTRICS = "EndDate,ResponseId,Q1,Q2\nEnd Date,Response ID,Rate us,Anything else?\n"
IDS = ",".join(f'"{{""ImportId"":""{id}""}}"' for id in ["endDate", "_id", "QID1", "QID2_TEXT"])
ANSWERS = "".join(f'2025-02-03,R_1,5,"{text}"\n' for text in SAID)


def test_qualtrics_questions_are_no_answers_and_name_their_columns(read, texts):
    assert texts(read("a.csv", f"{QUALTRICS}{IDS}\n{ANSWERS}")) == SAID
    assert texts(read("a.csv", f"{QUALTRICS}{IDS}\n{ANSWERS}".replace("\n", "\n\n"))) == SAID
    assert texts(read("a.csv", QUALTRICS + ANSWERS), "Q2") == SAID
    assert texts(read("a.csv", QUALTRICS + ANSWERS), "anything else?") == SAID


def test_qualtrics_other_box_is_not_taken_for_the_open_question(read, texts):
    ids = IDS.replace("QID1", "QID1_4_TEXT")
    assert texts(read("a.csv", f"{QUALTRICS.replace('Q1', 'Q1_4_TEXT')}{ids}\nx,R_1,Bus,Hi\n")) == [
        "Hi"
    ]


@pytest.mark.parametrize("suffix", ["csv", "json", "parquet", "xlsx"])
def test_survey_monkeys_two_header_rows_become_one(read, opened, scored, texts, suffix):
    header = "Respondent ID,Why?,Which days?,,\n,Open-Ended Response,Mon,Tue,Wed\n"
    answers = "".join(f'1,"{text}",,Tue,Wed\n' for text in SAID)
    table = read("a.csv", header + answers)
    assert texts(table) == texts(read("b.csv", f"Our survey\n\n{header}{answers}")) == SAID
    back = opened(scored(table, f"out.{suffix}"))
    assert back.columns[1:4] == ["Why?", "Which days? - Mon", "Which days? - Tue"]
    assert texts(back, "Why?") == SAID
