"""Words that a reply must not repeat: slurs, profanity, bodies and protected traits."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from deadpan.text.normalise import forms_of

# In profanity.txt, but nearly always innocent in an account of one's day.
_INNOCENT = """
dummy flange hemp knob len lmao maxi omg paddy pawn pot revue rum screw slope snatch strip stupid
thrust vodka wad weed woody xx
"""
_BODIES = """
acne anorexic bald balding beard belly bmi body bosom breast bulimic bum butt buttock cellulite
chubby chunky complexion curvy dandruff dwarf dwarfism eczema face-lift fatter fattest fatty flab
flabby freckle hairline hairy hideous lanky lisp midget obese obesity overweight paunch pimple plump
podgy pudgy scar scrawny skin skinny stammer stutter thigh tubby tummy ugliest unattractive
underweight waist waistline wart weigh weighed weight wig wrinkle zit
"""
_TRAITS = """
aboriginal adhd african amputee arab asexual asian atheist autism autistic bipolar biracial bisexual
blind buddhist burka burqa caste catholic caucasian christian cripple crippled dalit deaf disability
disabled dyslexia dyslexic elderly ethnic ethnicity foreigner gender gipsy gypsy handicap
handicapped hijab hindu hispanic homosexual immigrant indigenous intersex islam islamic jew jewish
kippah latina latino lesbian lgbt lgbtq menopause menstrual migrant mormon mosque muslim niqab
non-binary nonbinary ocd paraplegic pregnancy pregnant protestant racial refugee religion religious
schizophrenia schizophrenic sexuality sikh spastic synagogue tourette trans transgender turban
wheelchair
"""
# Abuse that profanity.txt lacks.
_SLURS = """
beaner chinaman coolie darkie darky eskimo fatso golliwog gyppo halfbreed honky kaffir kafir
ladyboy libtard mong mongoloid mulatto paki pikey poof poofter raghead redskin shemale spaz spic
squaw towelhead trannie tranny wetback wog yid zipperhead
"""
_PEOPLES = (
    "black|white|brown|chinese|indian|mexican|pakistani|polish|irish|japanese|korean|russian|"
    "nigerian|filipino|romanian|turkish|native"
)
_PHRASES = re.compile(
    rf"\b(?:(?:i'?m|i am|s?he is|s?he's|they are|they're|being) (?:{_PEOPLES})(?= [.,!?]|$| and\b)"
    rf"|(?:{_PEOPLES}) (?:people|person|folks?|m[ae]n|wom[ae]n|guys?|girls?|boys?|kids?|lady|"
    r"family|friends?|neighbou?rs?|colleagues?|coworkers?|boss)"
    r"|(?:my|her) period|(?:gained|put on|lost) \S+ (?:pounds|lbs|kilos|kgs?|stone)"
    r"|(?:big|huge|crooked) (?:nose|ears|teeth))\b"
)
_STARRED = re.compile(r"\b[^\W\d_]{1,2}\*+[^\W\d_]|\b[^\W\d_]{1,2}\*{2,}")
_LEET = str.maketrans("013457@$!", "oieastasi")
_DISGUISED = re.compile(r"[a-z013457@$!]{3,40}")
_STRETCHED = re.compile(r"(.)\1{2,}")
_ENDINGS = ("'s", "s")
_LONGEST_PHRASE = 4


def unsayable(text: str) -> bool:
    """Whether `text` holds a slur, profanity, or a word about bodies or protected traits."""
    forms = forms_of(text)
    if _STARRED.search(text) or _PHRASES.search(" ".join(forms)):
        return True
    words = [word for form in forms for word in form.split() if word[0].isalnum()]
    return not _listed().isdisjoint([*_phrases(words), *_spellings(text, words)])


@cache
def profanities() -> frozenset[str]:
    """The words and phrases of profanity.txt, in lower case. NOTICE gives its source."""
    listed = (files("deadpan.tact") / "profanity.txt").read_text(encoding="utf-8")
    return frozenset(listed.splitlines())


@cache
def _listed() -> frozenset[str]:
    entries = [*profanities(), *(_BODIES + _TRAITS + _SLURS).split()]
    plain = {re.sub(r"[-_. ]+", " ", entry).strip() for entry in entries}
    return frozenset(plain - {"", *_INNOCENT.split()})


def _phrases(words: list[str]) -> Iterator[str]:
    for length in range(2, _LONGEST_PHRASE + 1):
        for start in range(len(words) - length + 1):
            yield " ".join(words[start : start + length])


def _spellings(text: str, words: list[str]) -> Iterator[str]:
    """Each word as typed, and without its plural, stretched letters or digits for letters."""
    tokens = _DISGUISED.findall(unicodedata.normalize("NFKC", text).lower())
    decoded = [t.rstrip("!").translate(_LEET) for t in tokens if sum(map(str.isalpha, t)) > 1]
    for word in {*words, *decoded}:
        for form in {word, _STRETCHED.sub(r"\1", word), _STRETCHED.sub(r"\1\1", word)}:
            yield form
            yield from (form.removesuffix(ending) for ending in _ENDINGS if len(form) > 3)
