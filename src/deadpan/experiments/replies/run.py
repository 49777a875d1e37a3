"""One run of the evaluation: choose the events, have every system reply, count and write."""

import json
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from deadpan.commonsense.model import Commonsense
from deadpan.commonsense.relations import RELATIONS
from deadpan.errors import DeadpanError
from deadpan.evaluation.datasets import part_of
from deadpan.experiments.replies.events import PARTITIONS, event_pool, partition, read_texts
from deadpan.experiments.replies.figures import diversity, natural_figures
from deadpan.experiments.replies.hub import Dialogue, Entailment, Sentiment
from deadpan.experiments.replies.r3 import Corpus, r3
from deadpan.experiments.replies.ratings import write_sheet
from deadpan.experiments.replies.report import system_name
from deadpan.experiments.replies.sarcasmbot import sarcasmbot
from deadpan.experiments.replies.settings import (
    DIALOGUE_MODEL,
    NLI_MODEL,
    SENTIMENT_MODEL,
    Settings,
)
from deadpan.replies.responder import Responder

RESULTS_FORMAT = 1
_CONCEPTS = 5

Column = Sequence[str | None]
"""One system's reply to each event, or None where it gave none."""


def run(settings: Settings, say: Callable[[str], None]) -> dict[str, Any]:
    """The results, which hold no text. `say` hears of each step and of the files written."""
    texts = read_texts(settings.events, settings.text_column)
    pool = _pool(texts, settings.per_partition)
    if settings.corpus:
        corpus = Corpus(read_texts([settings.corpus], settings.text_column))
    else:
        corpus = Corpus(text for text in texts if part_of(text) != "test")
    commonsense = Commonsense.load(settings.commonsense)
    responder = Responder.load(commonsense=commonsense)
    cache = settings.work / "cache"
    sentiment = Sentiment(settings.sentiment_model, cache)
    dialogue = Dialogue(settings.dialogue_model, cache)
    entailment = Entailment(settings.nli_model, cache)
    for model in (sentiment, dialogue, entailment):
        model.check()

    say(f"Scoring the sentiment of {len(pool):,} events.")
    chances = dict(zip(pool, sentiment.chances(pool), strict=True))
    partitions = partition(chances, settings.per_partition, settings.seed)
    events = [event for members in partitions.values() for event in members]
    say(f"Replying to {len(events)} events with each system.")
    plain = dialogue.replies(events)

    def causes(text: str) -> Sequence[str]:
        return commonsense.infer(text, top=_CONCEPTS).xEffect or ()

    rephrased = r3(plain, corpus, causes, entailment.contradiction, settings.candidates)
    stand_in = None if "dialogpt" in dialogue.name.lower() else _short(dialogue.name)
    rng = random.Random(settings.seed)
    replies: dict[str, Column] = {
        system_name("DialoGPT", stand_in): plain,
        system_name("DialoGPT+R3", stand_in): rephrased,
        "SarcasmBot": [sarcasmbot(event, rng)[1] for event in events],
        **_own_replies(responder, events, settings.seed),
    }
    tactful = {
        name: list(responder.reply_many(members, seed=settings.seed))
        for name, members in partitions.items()
    }

    sheet, key = write_sheet(settings.work, events, replies, settings.seed)
    listing = settings.work / "replies.jsonl"
    with listing.open("w", encoding="utf-8") as file:
        answers = ((name, each) for name, results in tactful.items() for each in results)
        for index, (name, answer) in enumerate(answers):
            said = {system: column[index] for system, column in replies.items()}
            record = {"event": answer.text, "partition": name, "declined": answer.declined}
            file.write(json.dumps(record | {"replies": said}) + "\n")
    say(f"Every reply is in {listing}. Give raters {sheet}, and keep {key} from them.")
    return {
        "format": RESULTS_FORMAT,
        "events": len(events),
        "pool": len(pool),
        "seed": settings.seed,
        "candidates": settings.candidates,
        "responder": responder.fingerprint,
        "models": _models(settings),
        "systems": {system: diversity(column) for system, column in replies.items()},
        "natural": natural_figures(tactful),
    }


def _pool(texts: list[str], per_partition: int) -> list[str]:
    pool, needed = event_pool(texts), per_partition * len(PARTITIONS)
    if len(pool) < needed:
        raise DeadpanError(
            f"Only {len(pool)} of the {len(texts):,} texts can be events, and {needed} are needed. "
            "An event is a first-person statement of 4 to 25 words from the tenth of all texts "
            "that is held out of training. Give more texts, or lower --per-partition."
        )
    return pool


def _own_replies(responder: Responder, events: list[str], seed: int) -> dict[str, Column]:
    paper = [
        {reply.relation: reply.text for reply in result.replies or ()}
        for result in responder.reply_many(events, style="paper", seed=seed, tact=False)
    ]
    natural = [result.reply for result in responder.reply_many(events, seed=seed, tact=False)]
    columns: dict[str, Column] = {f"Ch-{r}": [each.get(r) for each in paper] for r in RELATIONS}
    return columns | {"Deadpan, natural style": natural}


def _models(settings: Settings) -> dict[str, dict[str, str]]:
    roles = {
        "Sentiment": (settings.sentiment_model, SENTIMENT_MODEL),
        "Dialogue": (settings.dialogue_model, DIALOGUE_MODEL.removesuffix("-medium")),
        "Entailment": (settings.nli_model, NLI_MODEL),
        "Commonsense": (settings.commonsense, "COMET (2019)"),
    }
    return {role: {"name": _short(here), "paper": paper} for role, (here, paper) in roles.items()}


def _short(model: str) -> str:
    """A hub name whole; a folder without the path that leads to it."""
    return Path(model).resolve().name if Path(model).is_dir() else model
