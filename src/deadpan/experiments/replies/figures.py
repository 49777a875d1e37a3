"""What can be measured without raters: diversity, and how often the default style answers."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from deadpan.replies.results import Replies, Reply


def diversity(replies: Sequence[str | None]) -> dict[str, float]:
    """Table 3's measure: distinct replies over events. An unanswered event counts against."""
    given = [reply for reply in replies if reply]
    distinct = len(set(given))
    return {"replies": len(given), "distinct": distinct, "diversity": distinct / len(replies)}


def masked(reply: Reply) -> str:
    """The reply without its echo of the event, which alone would make every reply distinct."""
    if not reply.echo:
        return reply.text
    return re.sub(re.escape(reply.echo), "<event>", reply.text, flags=re.IGNORECASE)


def natural_figures(by_partition: Mapping[str, Sequence[Replies]]) -> dict[str, Any]:
    """Counts for the natural style with tact on. Each share is a [part, whole] pair."""
    outcomes = {
        name: Counter(each.declined or "answered" for each in results)
        for name, results in by_partition.items()
    }
    milder = [counts for name, counts in outcomes.items() if name != "very negative"]
    first = [each.replies[0] for some in by_partition.values() for each in some if each.replies]
    patterns = Counter(reply.pattern for reply in first)
    return {
        "answered": [sum(c["answered"] for c in milder), sum(c.total() for c in milder)],
        "distinct_masked": [len({masked(reply) for reply in first}), len(first)],
        "commonest_pattern": [max(patterns.values(), default=0), len(first)],
        "partitions": {
            name: {outcome: counts[outcome] for outcome in ("answered", "sensitive", "no_event")}
            for name, counts in outcomes.items()
        },
    }
