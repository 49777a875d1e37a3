"""R3 (Chakrabarty et al. 2020): reverse a sentence's valence, retrieve a context, rank by NLI."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from deadpan.replies.antonyms import senses
from deadpan.replies.lexicon import FUNCTION_WORDS, article, entry, tagged
from deadpan.replies.patterns import capitalised

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_ARTICLE = re.compile(r"\b([Aa])n? (?=(\w+))")
_SWAPS = {"hate": "love", "hates": "loves", "hated": "loved", "worst": "best", "least": "most"}
_CONTRACTIONS = {"can't": "can", "cannot": "can", "won't": "will", "shan't": "shall", "ain't": "is"}
_PRONOUNS = {
    "i": ("I", "me", "my", "myself"),
    "he": ("he", "him", "his", "himself"),
    "she": ("she", "her", "her", "herself"),
}
_CASES = {"he": 0, "she": 0, "him": 1, "his": 2, "her": 2, "himself": 3, "herself": 3}
_AFTER_I = {"is": "am", "has": "have", "does": "do", "doesn't": "don't", "was": "was"}


def reverse(sentence: str) -> str:
    """The sentence with its valence reversed, by the first rule that changes it."""
    sentence = sentence.replace("’", "'")
    rules: list[tuple[Callable[[str], str | None], bool]] = [
        (_SWAPS.get, True),
        (lambda word: "" if word in ("not", "never") else None, False),
        (_uncontracted, False),
        (_antonym, True),
        (_negated, False),
        (_without_un, False),
    ]
    for rule, everywhere in rules:
        changed = sentence
        hits = [
            (m, new) for m in _WORD.finditer(sentence) if (new := rule(m[0].lower())) is not None
        ]
        for match, new in reversed(hits if everywhere else hits[:1]):
            changed = changed[: match.start()] + new + changed[match.end() :]
        if hits:
            tidy = re.sub(r" (?=[.,!?])", "", " ".join(changed.split()))
            return capitalised(_ARTICLE.sub(lambda m: f"{m[1]}{article(m[2])[1:]} ", tidy))
    return sentence


def _uncontracted(word: str) -> str | None:
    return _CONTRACTIONS.get(word) or (word.removesuffix("n't") if word.endswith("n't") else None)


def _antonym(word: str) -> str | None:
    if entry(word).valence >= 0 or word in FUNCTION_WORDS:
        return None
    sense = senses().get(("xAttr", word)) or senses().get(("xReact", word))
    return sense.opposites[0] if sense and sense.opposites else f"not {word}"


def _negated(word: str) -> str | None:
    if word in ("am", "is", "are", "i'm", "it's", "that's", "you're", "we're", "they're"):
        return "I'm not" if word == "i'm" else f"{word} not"
    if tagged(word, "VBZ", "VBP") and not tagged(word, "NN", "NNS", "JJ"):
        return f"{'does' if tagged(word, 'VBZ') else 'do'} not {entry(word).verb}"
    return None


def _without_un(word: str) -> str | None:
    return word[2:] if word.startswith("un") and tagged(word[2:], "JJ", "VBN") else None


def keywords(sentence: str) -> str:
    """The sentence without stop words, names and numbers: what the commonsense model is asked."""
    words = _WORD.findall(sentence)
    common = [word.lower() for i, word in enumerate(words) if not (i and word.istitle())]
    return " ".join(word for word in common if word.isalpha() and word not in FUNCTION_WORDS)


class Corpus:
    """Sentences of more than three words, found by their first or last word."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._by_edge: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for sentence in dict.fromkeys(s for text in texts for s in _SENTENCE_END.split(text)):
            words = _WORD.findall(sentence.lower())
            if len(words) > 3:
                for edge in {words[0], words[-1]}:
                    self._by_edge[edge].append((len(words), sentence))

    def retrieve(self, concepts: Iterable[str], source: str, count: int) -> list[str]:
        """The `count` shortest sentences for the first concept that has any, in `source`'s person.

        A concept's last content word stands for it. No sentence is over twice as long as `source`.
        """
        longest = 2 * len(_WORD.findall(source))
        for concept in concepts:
            head = keywords(concept).rpartition(" ")[2]
            found = sorted(pair for pair in self._by_edge.get(head, ()) if pair[0] <= longest)
            if found:
                return [_finished(match_pronouns(text, source)) for _, text in found[:count]]
        return []


def match_pronouns(sentence: str, source: str) -> str:
    """`sentence` with he or she turned into the person that `source` speaks of; by default, I."""
    said = (word.partition("'")[0] for word in _WORD.findall(source.lower()))
    people = (name for word in said for name, forms in _PRONOUNS.items() if word in (name, *forms))
    person = next(people, "i")

    def turn(match: re.Match[str]) -> str:
        word, following = match[1].lower(), match[2] or ""
        next_word = following.strip()
        bare = word == "her" and (not next_word or next_word in FUNCTION_WORDS)
        case = 1 if bare else _CASES[word]
        if person == "i" and case == 0 and next_word:
            stem = entry(next_word).verb if tagged(next_word, "VBZ") else next_word
            following = f" {_AFTER_I.get(next_word, stem)}"
        return _PRONOUNS[person][case] + following

    pronoun = rf"\b({'|'.join(_CASES)})\b(?!')((?! (?:{'|'.join(_CASES)})\b) [\w']+)?"
    return re.sub(pronoun, turn, sentence, flags=re.IGNORECASE)


def _finished(sentence: str) -> str:
    return capitalised(sentence) + ("." if sentence[-1:].isalnum() else "")


def r3(
    sentences: Sequence[str],
    corpus: Corpus,
    causes: Callable[[str], Sequence[str]],
    contradiction: Callable[[list[tuple[str, str]]], list[float]],
    candidates: int,
) -> list[str]:
    """Each sentence reversed, then the retrieved sentence that contradicts that most, if any."""
    reversals = [_finished(reverse(sentence)) for sentence in sentences]
    retrieved = [corpus.retrieve(causes(keywords(s) or s), s, candidates) for s in sentences]
    pairs = [
        (context, reversal)
        for reversal, contexts in zip(reversals, retrieved, strict=True)
        if len(contexts) > 1
        for context in contexts
    ]
    scores = dict(zip(pairs, contradiction(pairs), strict=True))
    rephrased = []
    for reversal, contexts in zip(reversals, retrieved, strict=True):
        # Contexts come shortest first, so the shorter wins a tie.
        best = sorted(contexts, key=lambda context: -scores.get((context, reversal), 0))[:1]
        rephrased.append(" ".join([reversal, *best]).strip())
    return rephrased
