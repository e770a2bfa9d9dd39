"""How large a tokenizer's parts may be. Real ones stay far below every limit but the first."""

from bpelab.errors import BpeLabError

FILE_MEGABYTES = 64
FILE_BYTES = FILE_MEGABYTES * 2**20
NESTING = 64
TOKENS = 2_000_000
MERGES = 2_000_000
ADDED_TOKENS = 200_000
LAST_ID = 2**32 - 1
STEPS = 100  # The normalizer, the pre-tokenizer and the decoder may each have this many.
SETTING_LENGTH = 1_000  # This limits a prefix, a replacement or an added token.


def require_at_most(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise BpeLabError(
            f"It has {count:,} {what}, and the limit is {limit:,}. Use a smaller one."
        )


def require_size(size: int, name: str) -> None:
    if size > FILE_BYTES:
        raise BpeLabError(
            f"{name} is larger than {FILE_MEGABYTES} MB, the limit for a tokenizer file. "
            "Check that it is the tokenizer and not the model's weights."
        )
