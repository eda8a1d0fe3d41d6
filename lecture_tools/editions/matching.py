"""What a translation must carry over from the English unchanged."""

import re
from collections import Counter

_KEPT = {
    "code": r"(?s)```.*?```|`[^`\n]+`",
    "formula": r"(?s)\$\$.+?\$\$|\$[^$]+\$",
    "link": r"\]\([^)\s]+\)|https?://[^\s)>]+",
    "placeholder": r"\{[^{}]*\}",
    "tag": r"</?[a-z]+(?: [^<>]*)?>",
    "number": r"\d+(?:[.,]\d+)*",
    "layout": r"(?m)^#+ |^ *[-*] |^> |^\||\*\*",
}
"""Each kind is taken out of the text in turn, so a number in a formula is counted once."""


def differences(english: str, translation: str) -> list[str]:
    """Each thing that is lost or added.

    Decimal points stay, as in the code. The comma of 10,000 must become a no-break space.
    """
    wanted, found = _kept(english, ","), _kept(translation, "\N{NO-BREAK SPACE}")
    return [
        *(f"lacks the {kind} {thing!r}" for kind, thing in wanted - found),
        *(f"adds the {kind} {thing!r}" for kind, thing in found - wanted),
    ]


def _kept(text: str, thousands: str) -> Counter[tuple[str, str]]:
    things: Counter[tuple[str, str]] = Counter()
    for kind, pattern in _KEPT.items():
        if kind == "formula":  # its words are translated, and 10{,}000 is written 10\,000
            text = re.sub(r"\\text\{[^{}]*\}", r"\\text{…}", text)
            text = re.sub(r"(?<=\d)(\{,\}|\\,)(?=\d{3})", "", text)
        if kind == "number":
            text = re.sub(rf"(?<=\d){thousands}(?=\d{{3}}\b)", "", text)
        things.update((kind, thing) for thing in re.findall(pattern, text))
        text = re.sub(pattern, "…", text)
    return things
