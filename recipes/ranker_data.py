"""What the ranker learns from: ATOMIC's events as people would write them, and real situations."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable

import lemminflect
from sklearn.feature_extraction.text import TfidfVectorizer

from deadpan.commonsense.phrases import canonical
from deadpan.evaluation.datasets import text_key
from recipes import public_data
from recipes.bank import candidates, triples, variant_key
from recipes.sources import held_out_keys, read_csv, repair, training_rows, written_rows

# The bank each relation is answered from. The last five are extra tasks, dropped after training.
TASKS = {
    "xNeed": "xNeed", "xAttr": "xAttr", "xReact": "xReact", "xEffect": "xEffect",
    "xWant": "xNeed", "xIntent": "xEffect", "oReact": "xReact", "oEffect": "xEffect",
    "oWant": "xNeed",
}  # fmt: skip
Answers = dict[str, list[str]]
Targets = dict[str, dict[int, float]]

_NAMES = ("Ben", "Maria", "Priya", "Tom", "Aisha", "Jake", "Emma", "My friend", "My sister")
_OTHERS = ("my friend", "my boss", "my mom", "someone", "Sam", "my brother", "a coworker", "Anna")
_OPENERS = (
    "Great,", "Oh good,", "Wonderful.", "Love it when", "So glad", "Yay,", "Perfect, so", "Today",
    "so", "Well,", "Yesterday", "Just what I needed:", "Guess what,", "This morning", "omg", "Wow,",
)  # fmt: skip
_CLOSERS = ("again", "today", "lol", "last night", ". Fantastic", ". Brilliant", "at last", "!")
_EMOTIONS = {
    "admiration": "impressed", "amusement": "amused", "anger": "angry", "annoyance": "annoyed",
    "confusion": "confused", "curiosity": "curious", "disappointment": "disappointed",
    "disgust": "disgusted", "embarrassment": "embarrassed", "excitement": "excited",
    "fear": "scared", "gratitude": "grateful", "grief": "sad", "joy": "happy", "love": "happy",
    "nervousness": "nervous", "optimism": "hopeful", "pride": "proud", "relief": "relieved",
    "remorse": "sorry", "sadness": "sad", "surprise": "surprised", "disapproval": "annoyed",
    "guilt": "guilty", "shame": "ashamed", "caring": "concerned",
}  # fmt: skip
_QUESTION = re.compile(r"(?:how|what|where|when|which|can i)\b", re.IGNORECASE)
_GLAD = ["happy", "pleased", "satisfied"]


def atomic_events() -> dict[str, Answers]:
    """ATOMIC's training events, less any that its dev or test split also holds."""
    held_out = {event for split in ("dev", "test") for event, _, _ in triples(split)}
    events: dict[str, Answers] = defaultdict(lambda: defaultdict(list))
    for event, relation, answer in triples("train"):
        if relation in TASKS and event not in held_out:
            events[event][relation].append(answer)
    return events


def retell(event: str, rng: random.Random) -> str:
    """An ATOMIC event in a random voice: as given, in the first person, or about a named person."""
    voice = rng.random()
    if voice < 0.4 or not event.startswith("PersonX "):
        return event
    first_person, past = voice < 0.9, rng.random() < 0.7
    words = event.split()[1:]
    for index, word in enumerate(words[:2]):
        if verbs := lemminflect.getAllLemmas(word).get("VERB"):
            if past or (first_person and word.endswith("s")):
                inflected = lemminflect.getInflection(verbs[0], "VBD" if past else "VBP")
                words[index] = inflected[0] if inflected else word
            break
    text = " ".join(words).replace(
        "PersonX's", "my" if first_person else rng.choice(("his", "her"))
    )
    text = text.replace("PersonX", "me" if first_person else "them")
    text = re.sub("Person[YZ]", rng.choice(_OTHERS), text)
    text = re.sub(r"\b(the|a|an|my|every|another) ___", r"\1 thing", text).replace(
        "___", "something"
    )
    text = f"{'I' if first_person else rng.choice(_NAMES)} {text}"
    if rng.random() < 0.25:
        text = f"{rng.choice(_OPENERS)} {text}"
    if rng.random() < 0.2:
        text = f"{text} {rng.choice(_CLOSERS)}"
    return text + rng.choice(("", "."))


def situations(rng: random.Random) -> list[tuple[str, Answers]]:
    """Everyday texts with their writers' reactions. Sarcasm gets its complaint's answers."""
    rows: list[tuple[str, Answers]] = []
    for row in written_rows("contrast", "train"):
        answers = {"xEffect": [row["effect"]], "xReact": [row["reaction"]]}
        rows += [(row["sarcastic"], answers), (row["positive"], {"xReact": _GLAD})]
        if rng.random() < 0.35:
            rows.append((row["complaint"], answers))
    comments = read_csv(public_data() / "corpus" / "plain-goemotions" / "train.csv")
    labelled = [(repair(r["text"]), r["emotions"]) for r in rng.sample(comments, 4000)]
    reports = read_csv(public_data() / "events" / "isear.csv")
    labelled += [(r["text"], r["emotion"]) for r in rng.sample(reports, 1000)]
    for text, emotions in labelled:
        if felt := [_EMOTIONS[e] for e in re.findall("[a-z]+", emotions) if e in _EMOTIONS]:
            rows.append((text, {"xReact": felt}))
    rows += [(text, {"xReact": _GLAD}) for text, _ in rng.sample(training_rows("happydb"), 500)]
    return [row for row in rows if text_key(row[0]) not in held_out_keys()]


def contrasts(rng: random.Random) -> list[tuple[str, Answers]]:
    """The triples twice over, with a sarcastic text's reaction counting double.

    Bad news splits its votes between many adjectives, so at equal weight "happy" wins the near
    cases. Plain questions are here too, or they would be "happy" by default.
    """
    rows: list[tuple[str, Answers]] = []
    for row in written_rows("contrast", "train"):
        answers = {"xEffect": [row["effect"]], "xReact": [row["reaction"]] * 2}
        rows += [
            (row["sarcastic"], answers),
            (row["positive"], {"xReact": [rng.choice(_GLAD)]}),
        ] * 2
        if rng.random() < 0.5:
            rows.append((f"{row['complaint']} {rng.choice(_CLOSERS)}", answers))
    for name in ("plain-banking77", "plain-clinc150"):
        asked = [text for text, _ in training_rows(name) if _QUESTION.match(text)][:300]
        rows += [(text, {"xReact": ["curious"], "xEffect": ["get an answer"]}) for text in asked]
    return [row for row in rows if text_key(row[0]) not in held_out_keys()]


def to_targets(rows: Iterable[Answers]) -> list[Targets]:
    """Answers as weights on bank entries. One not in the bank counts towards its nearest entry."""
    rows = list(rows)
    nearest = {}
    for bank in sorted(set(TASKS.values())):
        answers = sorted({a for row in rows for t in row if TASKS[t] == bank for a in row[t]})
        if not answers:
            continue
        keys = [variant_key(canonical(answer, bank) or "") for answer in answers]
        entries = list(map(variant_key, candidates(bank)))
        vectoriser = TfidfVectorizer(token_pattern=r"\S+").fit(entries + keys)
        similarity = vectoriser.transform(keys) @ vectoriser.transform(entries).T
        best = similarity.argmax(1).A1, similarity.max(1).toarray().ravel()
        for answer, index, cosine in zip(answers, *best, strict=True):
            if cosine > 0.55:
                nearest[bank, answer] = int(index), float(cosine) ** 2
    targets = []
    for row in rows:
        weights: Targets = defaultdict(lambda: defaultdict(float))
        for task, answers in row.items():
            for index, weight in filter(None, (nearest.get((TASKS[task], a)) for a in answers)):
                weights[task][index] += weight / max(1, len(answers) / 2)
        targets.append(weights)
    return targets
