"""The word list that replies use in place of a parser: `python -m recipes.patterns.lexicon`.

Forms and parts of speech come from lemminflect, and valence from VADER. They are tabulated here
because importing lemminflect imports spaCy wherever that is installed, which takes seconds.
"""

import gzip

import lemminflect
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer
from wordfreq import top_n_list

from deadpan.replies.lexicon import LEXICON

WORDS = 80_000
# Everyday words that lemminflect's dictionary lacks, with their tags and verb.
_MASS = "wifi takeout sushi anime daycare karaoke cashback admin aircon decaf risotto"
_COUNTED = (
    "app podcast smartphone selfie coworker blog fridge website ad typo cafe pub fiance fiancee "
    "duvet paycheck inbox screenshot lab chatbot hoodie heatwave grandkid donut rupee dashcam"
)
MISSING = {
    **dict.fromkeys(_MASS.split(), ("MASS NN", "")),
    **dict.fromkeys(_COUNTED.split(), ("NN", "")),
    **{f"{noun}s": ("NNS", "") for noun in _COUNTED.split()},
    **dict.fromkeys(("offline", "sensible", "overjoyed"), ("JJ", "")),
    "texted": ("VBD VBN", "text"),
}


def row(word: str, valence: float) -> str | None:
    """Word, Penn tags, verb lemma, gerund and valence. MASS marks a noun that needs no article."""
    listed, verb = MISSING.get(word, ("", ""))
    tags, gerund = set(listed.split()), ""
    for part, lemmas in lemminflect.getAllLemmas(word).items():
        for lemma in lemmas if part in ("NOUN", "VERB", "ADJ", "ADV") else ():
            forms = lemminflect.getAllInflections(lemma, part)
            if part == "VERB":
                forms.setdefault("VBN", forms.get("VBD", ()))
            found = {tag for tag, spellings in forms.items() if word in spellings}
            if {"NN", "NNS"} <= found:
                found = {"NN", "MASS"}
            if part == "VERB" and found and (not verb or "VBD" in found):
                verb = lemma
            if "VB" in found:
                gerund = forms.get("VBG", ("",))[0]
            tags |= found - {"VBP"}
    if not tags and not valence:
        return None
    return "\t".join([word, " ".join(sorted(tags)), verb, gerund, f"{valence / 4:.2f}"])


def main() -> None:
    """Write the list into the package."""
    valences = SentimentIntensityAnalyzer().lexicon
    words = sorted(word for word in top_n_list("en", WORDS) if word.isascii() and word.isalpha())
    rows = filter(None, (row(word, valences.get(word, 0.0)) for word in words))
    LEXICON.write_bytes(gzip.compress("\n".join(rows).encode(), mtime=0))


if __name__ == "__main__":
    main()
