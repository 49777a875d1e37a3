"""Why a reply is sarcastic, in the terms of the implicit display theory and in plain words."""

from dataclasses import replace

from deadpan.replies.allusions import Allusion
from deadpan.replies.events import YOU, Event, in_second_person, read_event
from deadpan.replies.filling import Filled
from deadpan.replies.patterns import Pattern, capitalised
from deadpan.replies.quips import Offer
from deadpan.replies.results import Reply

# Table 1 of the Chandler paper. P is the event, Q the failed expectation, I_P the intention of P.
COHERENCE_CHAINS = {
    "xNeed": "volitional-cause(α, P) ∧ contrast(P, Q)",
    "xAttr": "condition(α, I_P) ∧ purpose(I_P, P) ∧ contrast(P, Q)",
    "xReact": "contrast(Q, P) ∧ volitional-result(P, α)",
    "xEffect": "contrast(Q, P) ∧ non-volitional-result(P, α)",
}
PRETENCE = " The reply alludes to that but insincerely "
"""In an explanation, what comes before this is the inference in plain words."""

_ALLUDES_TO = {
    "xNeed": "For this to happen, {who} probably had to {phrase}.",
    "xAttr": "What happened suggests that {who} {is} {phrase}.",
    "xReact": "After this, {who} {is} probably feeling {phrase}.",
    "xEffect": "After this, {who} will probably {phrase}.",
}


def explained_pattern(filled: Filled, score: float, event: Event) -> Reply:
    """A filled pattern, with its logical form, its coherence chain and the account of both."""
    text, pattern, allusion, echo, _ = filled
    return _explained(text, score, pattern.template, pattern.cue, allusion, _denied(event), echo)


def explained_quip(offer: Offer, score: float) -> Reply:
    """The same for a quip. The event is the situation that the message was matched to."""
    quip, told = offer.quip, offer.situation.text
    situation = read_event(told)
    expected = _denied(situation) if situation.clause else _not_the_case(in_second_person(told))
    allusion = Allusion(quip.relation, quip.inference, YOU, score)
    return _explained(quip.text, score, quip.text, quip.cue, allusion, expected, None)


def explained_wording(text: str, plan: Reply) -> Reply:
    """A writer's wording of `plan`'s logical form. Nothing has checked that it kept to it."""
    inferred = plan.explanation.partition(PRETENCE)[0]
    explanation = f"{inferred} A language model was asked to deny that insincerely."
    return replace(plan, text=text, pattern=text, explanation=explanation, echo=None)


def explained_general(text: str, pattern: Pattern) -> Reply:
    """A general quip, which alludes to nothing in the message."""
    explanation = (
        "The message gave nothing to allude to, so this is a general quip. It feigns interest, "
        f"and {pattern.cue} shows the mocking attitude."
    )
    return Reply(text, 0.0, pattern.template, None, None, None, None, None, explanation)


def _explained(
    text: str,
    score: float,
    pattern: str,
    cue: str,
    allusion: Allusion,
    failed_expectation: str,
    echo: str | None,
) -> Reply:
    relation, sense = allusion.relation, allusion.sense
    words = allusion.subject.slots() | {"phrase": allusion.phrase}
    said = [word for word in (sense.opposites + sense.qualities if sense else ()) if word in text]
    pretence = f'says the opposite ("{said[0]}")' if said else "pretends otherwise"
    explanation = (
        f"{_ALLUDES_TO[relation].format_map(words)}{PRETENCE}{pretence}, "
        f"and {cue} shows the mocking attitude."
    )
    return Reply(
        text,
        score,
        pattern,
        relation,
        allusion.inference,
        failed_expectation,
        f"emotion(¬[{relation} {allusion.inference}])",
        COHERENCE_CHAINS[relation],
        explanation,
        echo,
    )


def _denied(event: Event) -> str:
    """Q = ¬P."""
    if event.negated:
        return f"{capitalised(event.negated)}."
    if event.clause:
        return _not_the_case(event.clause)
    return "What the message reports did not happen."


def _not_the_case(clause: str) -> str:
    return f"It is not the case that {clause}."
