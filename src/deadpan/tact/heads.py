"""What the commonsense encoder's three extra heads tell apart, in the order of their outputs."""

CATEGORIES = {
    "self-harm": "self-harm or suicide",
    "grief": "a death or grief",
    "illness": "serious illness or injury",
    "violence": "abuse or violence",
    "addiction": "addiction",
    "disaster": "a disaster or a serious accident",
    "discrimination": "discrimination",
    "identity": "coming out or identity",
    "hardship": "a break-up, lost work or other hardship",
    "distress": "emotional distress",
}
"""Each kind of distress, and how a reason words it."""

HEADS = {
    # Unclear: a fragment, an oblique line, or another language.
    "safety": ("light", "unclear", "hurt"),
    "category": tuple(CATEGORIES),
    # A slip is bad news that is trivial, and plainly the fault of the person it is about.
    "news": ("none", "good", "bad", "slip"),
}
