"""What a chat template adds to some messages. The page renders the template; this counts."""

import re
from collections.abc import Sequence
from typing import TypedDict

from bpelab.errors import BpeLabError
from bpelab.explain.display.chips import Chip
from bpelab.explain.encoding.split_text import SplitText
from bpelab.explain.encoding.timeline import Timeline
from bpelab.text.spans import Span
from bpelab.tokenizer import Tokenizer
from bpelab.work import finish

# Noncharacters, which the page puts round each message in a second rendering.
OPEN, CLOSE = "\ufdd0", "\ufdd1"
MOST_CHARACTERS = 20_000


class ChatTokens(TypedDict):
    chips: list[Chip]
    overhead: int
    warnings: list[str]


def count(
    timeline: Timeline, position: int, text: str, marked: str, contents: Sequence[str]
) -> ChatTokens:
    """A token is overhead if it holds no part of any message."""
    if len(text) > MOST_CHARACTERS:
        raise BpeLabError(f"A chat here has at most {MOST_CHARACTERS:,} characters. Shorten it.")
    encoded = finish(SplitText(timeline, text, parse_special=True).encode(position))
    spans = _message_spans(text, marked, contents)
    overhead = [
        not any(start < token.end and token.start < end for start, end in spans)
        for token in encoded.tokens(0, encoded.total)
    ]
    return {
        "chips": [
            chip | {"plain": extra} for chip, extra in zip(encoded.chips(), overhead, strict=True)
        ],
        "overhead": sum(overhead),
        "warnings": _doubled_markers(timeline.tokenizer, encoded.ids(), text),
    }


def _message_spans(text: str, marked: str, contents: Sequence[str]) -> list[Span]:
    spans: list[Span] = []
    if marked.replace(OPEN, "").replace(CLOSE, "") == text:
        for index, match in enumerate(re.finditer(f"{OPEN}[^{OPEN}{CLOSE}]*{CLOSE}", marked)):
            spans.append((match.start() - 2 * index, match.end() - 2 * index - 2))
        return spans
    # The template looks inside the messages, so the marks changed what it did.
    for content in filter(None, map(str.strip, contents)):
        if (start := text.find(content, spans[-1][1] if spans else 0)) >= 0:
            spans.append((start, start + len(content)))
    return spans


def _doubled_markers(tokenizer: Tokenizer, ids: list[int], text: str) -> list[str]:
    before, after = tokenizer.markers
    doubled = []
    if before and ids and ids[0] in before:
        doubled.append(("start", ids[0]))
    # A template may put a newline after its end marker.
    ending = tokenizer.encode(text.rstrip(), parse_special=True)[-1:]
    if after and ending and ending[0] in after:
        doubled.append(("end", ending[0]))
    return [
        f"The template writes the {side} marker {tokenizer.spelling(token_id)}, and the encoder "
        "adds it too when asked for markers, so the model would get it twice. Encode a rendered "
        "chat without them (add_special_tokens=False in the Hugging Face libraries)."
        for side, token_id in doubled
    ]
