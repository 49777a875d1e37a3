"""Why a reply is sarcastic, in the terms of the implicit display theory and in plain words."""

from deadpan.replies.allusions import Allusion
from deadpan.replies.events import Event
from deadpan.replies.patterns import Pattern, capitalised
from deadpan.replies.results import Reply

# Table 1 of the Chandler paper. P is the event, Q the failed expectation, I_P the intention of P.
COHERENCE_CHAINS = {
    "xNeed": "volitional-cause(α, P) ∧ contrast(P, Q)",
    "xAttr": "condition(α, I_P) ∧ purpose(I_P, P) ∧ contrast(P, Q)",
    "xReact": "contrast(Q, P) ∧ volitional-result(P, α)",
    "xEffect": "contrast(Q, P) ∧ non-volitional-result(P, α)",
}
_ALLUDES_TO = {
    "xNeed": "For this to happen, {who} probably had to {phrase}.",
    "xAttr": "What happened suggests that {who} {is} {phrase}.",
    "xReact": "After this, {who} {is} probably feeling {phrase}.",
    "xEffect": "After this, {who} will probably {phrase}.",
}


def explained(text: str, score: float, pattern: Pattern, allusion: Allusion, event: Event) -> Reply:
    """A reply with its logical form, its coherence chain and the plain account of both."""
    relation = allusion.relation
    words = allusion.subject.slots() | {"phrase": allusion.phrase}
    sense = allusion.sense
    said = [word for word in (sense.opposites + sense.qualities if sense else ()) if word in text]
    pretence = f'says the opposite ("{said[0]}")' if said else "pretends otherwise"
    explanation = (
        f"{_ALLUDES_TO[relation].format_map(words)} The reply alludes to that but insincerely "
        f"{pretence}, and {pattern.cue} shows the mocking attitude."
    )
    echoes = (form for echo in (event.clause, event.doing) if echo for form in _casings(echo))
    return Reply(
        text,
        round(score, 4),
        pattern.template,
        relation,
        allusion.inference,
        _failed_expectation(event),
        f"emotion(¬[{relation} {allusion.inference}])",
        COHERENCE_CHAINS[relation],
        explanation,
        echo=next((echo for echo in echoes if echo in text), None),
    )


def explained_quip(text: str, pattern: Pattern) -> Reply:
    """A general quip, which alludes to nothing in the message."""
    explanation = (
        "The message gave nothing to allude to, so this is a general quip. It feigns interest, "
        f"and {pattern.cue} shows the mocking attitude."
    )
    return Reply(text, 0.0, pattern.template, None, None, None, None, None, explanation)


def _failed_expectation(event: Event) -> str:
    """Q = ¬P."""
    if event.negated:
        return f"{capitalised(event.negated)}."
    if event.clause:
        return f"It is not the case that {event.clause}."
    return "What the message reports did not happen."


def _casings(echo: str) -> tuple[str, str]:
    return echo, capitalised(echo)
