"""All that there is to say about one token of a text."""

from typing import Any

from bpelab.explain.display import marks
from bpelab.explain.encoding import lattice, longest_match
from bpelab.explain.encoding.split_text import EncodedText
from bpelab.explain.encoding.timeline import BpeTimeline
from bpelab.explain.encoding.trees import WordStory
from bpelab.models.model import WORD_END
from bpelab.models.unigram import Unigram
from bpelab.models.wordpiece import WordPiece

SHOWN_BYTES = 64
SAMPLING_ALPHA = 0.2  # at 1, the best path of a real vocabulary nearly always wins


def most_telling(layout: EncodedText) -> int:
    """The token to show before any is chosen: the longest near the start, the later of equals."""
    sizes = [len(layout.labels.content(token_id).data.strip()) for token_id in layout.ids(0, 60)]
    return max(reversed(range(len(sizes))), key=sizes.__getitem__)


def follow(token: int, earlier: EncodedText, later: EncodedText) -> int:
    """The token that holds the same place in the text, once the slider has moved."""
    if not earlier.total:
        return 0
    token = min(token, earlier.total - 1)
    index = earlier.word_of(token)
    word, timeline = earlier.reading.words[index], earlier.reading.timeline
    if earlier is later or isinstance(word, int):
        return later.starts[index] + token - earlier.starts[index]
    place = timeline.pieces(word, earlier.position)[token - earlier.starts[index]].start
    pieces = timeline.pieces(word, later.position)
    return later.starts[index] + max(sum(piece.start <= place for piece in pieces) - 1, 0)


def inspect(layout: EncodedText, token: int, seed: int | None = None) -> dict[str, Any]:
    """With a `seed`, a Unigram word is also segmented once at random."""
    token_id, start, end = next(layout.tokens(token, token + 1))
    chip = layout.chips(token, token + 1)[0]
    data = layout.labels.content(token_id).data
    spelling = layout.labels.tokenizer.spelling(token_id).replace(WORD_END, "</w>")
    return {
        "index": token,
        "chip": {name: value for name, value in chip.items() if name not in ("shared", "breaks")},
        "bytes": data[:SHOWN_BYTES].hex(" "),
        "size": len(data),
        "spelling": marks.of_text(spelling[:SHOWN_BYTES]) if spelling.encode() != data else None,
        "span": [start, end],
        **_story(layout, token, seed),
    }


def _story(layout: EncodedText, token: int, seed: int | None) -> dict[str, Any]:
    index = layout.word_of(token)
    word, timeline = layout.reading.words[index], layout.reading.timeline
    if isinstance(word, int):
        return {"added": True}
    within = token - layout.starts[index]
    if isinstance(timeline, BpeTimeline):
        story = WordStory(timeline, timeline.history(word), layout.position)
        return {"tree": story.tree(within), "replay": story.replay(within)}
    model, spelled = timeline.at(layout.position).model, timeline.tokenizer.splitter.spell(word)
    at = timeline.pieces(word, layout.position)[within].start
    if isinstance(model, WordPiece):
        return {"matching": longest_match.replay(layout.labels, model, spelled, at)}
    assert isinstance(model, Unigram)
    arguments = (layout.labels, model, spelled)
    return {
        "lattice": lattice.lattice(*arguments, at),
        "sample": None if seed is None else lattice.sample(*arguments, seed, SAMPLING_ALPHA, at),
    }
