"""What the ranker learns from: ATOMIC's events as people would write them, and real messages."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

import lemminflect
from sklearn.feature_extraction.text import TfidfVectorizer

from deadpan.commonsense.phrases import canonical
from deadpan.evaluation.datasets import text_key
from recipes.customers import customers
from recipes.ranker.bank import candidates, cleaned, triples, variant_key
from recipes.sources import held_out_keys, short_key, written_rows
from recipes.tact.labels import inferences, written
from recipes.tact.lessons import Lesson
from recipes.tact.messages import messages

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
_FEWEST = 2
_EVERYDAY = (0.5, 0.0, 0.0)  # written to be light, but not labelled one by one
_GLAD = ["happy", "pleased", "satisfied"]


@cache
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


def retold(event: str, answers: Answers, rng: random.Random) -> tuple[Lesson, Answers]:
    """`retell`, for teaching beside real messages: in their voice, a mood is not a trait."""
    text = retell(event, rng)
    if text != event:
        moods, traits = candidates("xReact"), candidates("xAttr")
        kept = [a for a in answers["xAttr"] if moods.get(a, 0) <= traits.get(a, 0)]
        answers = {**answers, "xAttr": kept}
    return Lesson(text), answers


def contrasts(count: int, rng: random.Random) -> list[tuple[Lesson, Answers]]:
    """Model-written triples. Sarcasm gets its complaint's answers, and is bad news."""
    rows = []
    for row in rng.sample(written_rows("contrast", "train"), count):
        answers = {"xEffect": [row["effect"]], "xReact": [row["reaction"]] * 2}
        bad = [row["sarcastic"], row["complaint"]][: 1 + (rng.random() < 0.3)]
        rows += [(Lesson(text, _EVERYDAY, news=("bad", "slip")), answers) for text in bad]
        glad = {"xReact": [rng.choice(_GLAD)]}
        rows.append((Lesson(row["positive"], _EVERYDAY, news=("none", "good")), glad))
    return [row for row in rows if text_key(row[0].text) not in held_out_keys()]


@cache
def everyday() -> dict[str, tuple[str, Answers]]:
    """Real and model-written messages with their model-labelled inferences, by key."""
    known = inferences()
    real = (each for each in [*messages("train"), *customers("train")] if each.key in known)
    found = {each.key: (each.text, known[each.key]) for each in real}
    return found | {short_key(w.text): (w.text, w.inferences) for w in written("light")}


@cache
def full_bank(relation: str) -> dict[str, int]:
    """ATOMIC's answers, then those that recur among the messages' labels, each with its count."""
    known = set(map(variant_key, candidates(relation)))
    given = (a for _, answers in everyday().values() for a in answers.get(relation, ()))
    new: dict[str, Counter[str]] = defaultdict(Counter)
    for phrase in filter(None, (cleaned(answer, relation) for answer in given)):
        if variant_key(phrase) not in known:
            new[variant_key(phrase)][phrase] += 1
    recurring = (same for same in new.values() if same.total() >= _FEWEST)
    return candidates(relation) | {same.most_common(1)[0][0]: same.total() for same in recurring}


def to_targets(rows: Iterable[Answers], banks: Mapping[str, list[str]]) -> list[Targets]:
    """Answers as weights on bank entries. One not in the bank counts towards its nearest entry."""
    rows = list(rows)
    nearest = {}
    for bank in sorted(set(TASKS.values())):
        answers = sorted({a for row in rows for t in row if TASKS[t] == bank for a in row[t]})
        if not answers:
            continue
        keys = [variant_key(canonical(answer, bank) or "") for answer in answers]
        entries = list(map(variant_key, banks[bank]))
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
