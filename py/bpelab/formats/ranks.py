"""tiktoken's rank files: one line for each token, with its bytes in base64 and then its id."""

from binascii import a2b_base64
from collections.abc import Mapping

from bpelab.models.bpe import Bpe
from bpelab.models.merges import Merges
from bpelab.stages import cuts
from bpelab.stages.added import AddedToken
from bpelab.stages.decoders import FromBytes
from bpelab.stages.splitter import Splitter
from bpelab.text.byte_alphabet import spell
from bpelab.tokenizer import Tokenizer


def read(data: bytes, name: str, split: str, special: Mapping[str, int]) -> Tokenizer:
    fields = data.split()
    ids = dict(zip(map(spell, map(a2b_base64, fields[::2])), map(int, fields[1::2]), strict=True))
    merged = [token for token in sorted(ids, key=ids.__getitem__) if len(token) > 1]
    return Tokenizer(
        name=name,
        model=Bpe(ids=ids, merges=Merges.of_tokens(merged), whole_words=True),
        added=tuple(AddedToken(content, token_id) for content, token_id in special.items()),
        splitter=Splitter(cuts.named(split), spells_bytes=True),
        decoder=(FromBytes(),),
    )
