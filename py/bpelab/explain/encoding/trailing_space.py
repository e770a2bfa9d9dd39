"""Whether a space at the end of a prompt would put the model off.

Where a space is the start of the next word's token, the model has seldom seen one alone before a
word. A prompt that ends in one leaves it only rare tokens to go on with.
"""

from bpelab.errors import BpeLabError
from bpelab.tokenizer import Tokenizer

_TAIL = 100  # Only this many characters at the end are encoded again.
_NEXT_WORD = "the"


def hurts(tokenizer: Tokenizer, text: str) -> bool:
    """It does if the prompt's ids would no longer stand once a word followed."""
    tail = text[-_TAIL:]
    if not tail.endswith(" ") or tail.isspace():
        return False
    try:
        prompt, continued = tokenizer.encode(tail), tokenizer.encode(tail + _NEXT_WORD)
    except BpeLabError:  # It has no way to write that word.
        return False
    return continued[: len(prompt)] != prompt
