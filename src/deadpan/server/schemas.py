"""The API's requests, which are validated, and its records, which are described for OpenAPI."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from deadpan.commonsense.model import MOST_ANSWERS
from deadpan.server.limits import MOST_TEXTS


def _whole(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise ValueError("it holds half of a surrogate pair. Send whole characters") from None
    return text


def _integer(value: object) -> object:
    """JSON has one kind of number, so 2.0 is an integer."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


Text = Annotated[str, AfterValidator(_whole)]
Probability = Annotated[float, Field(ge=0, le=1)]
Style = Literal["natural", "paper"]
Relation = Literal["xNeed", "xAttr", "xReact", "xEffect"]


class Strict(BaseModel):
    """A misspelt option or a number in quotes is refused, never guessed at."""

    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class TextsRequest(Strict):
    """What every verb takes."""

    texts: list[Text | None] = Field(
        max_length=MOST_TEXTS,
        fail_fast=True,
        description="A null, empty or overlong text keeps its place and gets an `error`.",
    )


class DetectRequest(TextsRequest):
    """Texts, with the options of `deadpan detect`."""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"texts": ["Love waiting an hour for a cold pizza."]}]}
    )
    model: Literal["default", "fast"] = Field(
        "default", description="`default` is the model that the service was started with."
    )
    context: list[Text | None] | Text | None = Field(
        None,
        description="What each text answers, in a list as long as `texts`; or one string for all.",
    )
    threshold: Probability | None = Field(None, description="Flag from this probability.")
    base_rate: Annotated[float, Field(gt=0, lt=1)] | None = Field(
        None, description="Adjust probabilities to the share of sarcasm you expect."
    )


class ReplyRequest(TextsRequest):
    """Texts, with the options of `deadpan reply`."""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"texts": ["I missed my train"], "seed": 1}]}
    )
    style: Style = "natural"
    relation: Relation | None = Field(None, description="Allude to this relation only.")
    seed: Annotated[int, Field(gt=-(2**53), lt=2**53), BeforeValidator(_integer)] = Field(
        0, description="Another seed gives other replies."
    )
    tact: bool = Field(True, description="Decline grief, illness, violence and like distress.")
    fallback: bool = Field(False, description="Give a general quip to light small talk.")
    avoid: list[Text] = Field(
        [], max_length=MOST_TEXTS, description="The `pattern` of replies not to repeat."
    )
    history: list[Text] = Field(
        [],
        max_length=MOST_TEXTS,
        description="The user's earlier messages, oldest first. Distress there means silence.",
    )
    context: Text | None = Field(None, description="What the texts answer: the bot's last reply.")


class InferRequest(TextsRequest):
    """Texts, with the options of `deadpan infer`."""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"texts": ["I missed my train"], "top": 2}]}
    )
    top: Annotated[int, Field(ge=1, le=MOST_ANSWERS), BeforeValidator(_integer)] = Field(
        3, description="Answers per relation."
    )


class Record(BaseModel):
    """What every result has."""

    text: str | None = Field(description="As given.")
    warnings: list[str] = Field(examples=[["not_english"]])
    error: str | None = Field(description="Why this text has null results, if it has.")


class Evidence(BaseModel):
    """One word of the passage that decided."""

    word: str
    start: int | None = Field(description="In code points; null for a word that was added.")
    end: int | None
    weight: float = Field(description="Above 0 when the word speaks for sarcasm.")
    mask: float | None = Field(description="How much of the word the graph kept; 1 is all.")


class Verdict(Record):
    """Whether a text is sarcastic, and why."""

    sarcastic: bool | None
    probability: Probability | None = Field(description="Of sarcasm.")
    sentence: str | None = Field(description="The passage that decided.")
    effect: str | None = Field(examples=["get hungry"])
    reaction: str | None = Field(examples=["annoyed"])
    explanation: str | None
    evidence: list[Evidence] | None
    sentiment: Literal["negative", "neutral", "positive"] | None = Field(description="As meant.")
    cue: str | None = Field(description="The insincere words of a sarcastic text.")
    situation: str | None = Field(description="What the cue is said of.")


class Reply(BaseModel):
    """One sarcastic reply, and why it is sarcastic."""

    text: str
    score: float
    pattern: str
    relation: Relation | None = Field(description="Null for a general quip.")
    inference: str | None
    failed_expectation: str | None
    logical_form: str | None
    coherence_chain: str | None
    explanation: str


class Replies(Record):
    """The replies to a text, best first, or the reason that there are none."""

    reply: str | None
    declined: Literal["sensitive", "no_event"] | None
    reason: str | None
    replies: list[Reply] | None
    risk: Probability | None = Field(description="The chance that sarcasm would hurt.")
    category: str | None = Field(description="The kind of distress, if clear.", examples=["grief"])


class Inferences(Record):
    """What the person in a text needed, is like, feels and faces next. Best answers come first."""

    xNeed: list[str] | None
    xAttr: list[str] | None
    xReact: list[str] | None
    xEffect: list[str] | None


class DetectResponse(BaseModel):
    """One record per text, in order."""

    results: list[Verdict]


class ReplyResponse(BaseModel):
    """One record per text, in order."""

    results: list[Replies]


class InferResponse(BaseModel):
    """One record per text, in order."""

    results: list[Inferences]


class Refusal(BaseModel):
    """Why a whole request was refused."""

    error: str = Field(examples=["threshold: Input should be less than or equal to 1."])


class Health(BaseModel):
    """The models are loaded and requests are being answered."""

    status: Literal["ok"]
    version: str
