"""What tokenizer_config.json and its like add to a tokenizer."""

import re
from collections.abc import Mapping

from bpelab.formats.tokenizer_json import read_json
from bpelab.formats.tokenizer_json.json_fields import Fields
from bpelab.stages.added import AddedToken
from bpelab.tokenizer import Chat

_ROLES = tuple(f"{role}_token" for role in ("bos", "eos", "unk", "pad", "cls", "sep", "mask"))
# A JSON object with any of these is a configuration.
_KEYS = frozenset(
    (*_ROLES, "chat_template", "tokenizer_class", "do_lower_case", "added_tokens_decoder")
) | {"model_max_length", "add_bos_token", "add_eos_token", "add_prefix_space"}
_JINJA = re.compile(r"\{%[-+]?[ \t]*(?:for|if|set|macro) |\{\{[^{}\n]{0,99}messages")


def is_config(content: object) -> bool:
    return isinstance(content, dict) and (not content or not _KEYS.isdisjoint(content))


def is_chat_template(content: object) -> bool:
    return isinstance(content, str) and bool(_JINJA.search(content))


class Config(Fields):
    def __init__(self, data: object) -> None:
        super().__init__(data, "configuration")

    def named_tokens(self) -> dict[str, str]:
        """Such as {"bos_token": "<s>"}. A file gives each as text, or as an added token."""
        named = {}
        for key, value in self.data.items():
            text = value.get("content") if isinstance(value, dict) else value
            if key.endswith("_token") and isinstance(text, str):
                named[key] = text
        return named

    def added(self, ids: Mapping[str, int], usual: tuple[str, ...] = ()) -> tuple[AddedToken, ...]:
        """For a vocabulary file, which lists no added tokens. `usual` ones are special anyway."""
        entries = [
            Fields(entry, "added token").data | {"id": _number(key)}
            for key, entry in self.get("added_tokens_decoder", dict, {}).items()
        ]
        names = (*usual, *self.named_tokens().values())
        tokens = {name: AddedToken(name, ids[name]) for name in names if name and name in ids}
        tokens |= {token.content: token for token in read_json.added_tokens([*entries])}
        return tuple(sorted(tokens.values(), key=lambda token: token.id))

    def chat(self, template: str | None) -> Chat | None:
        """A template in a file of its own comes before the configuration's."""
        source = template or self._template()
        return Chat(source, self.named_tokens()) if source else None

    def _template(self) -> str:
        if not isinstance(self.data.get("chat_template"), list):
            return self.get("chat_template", str, "")
        listed = (Fields(entry, "chat template") for entry in self.data["chat_template"])
        sources = {entry.text("name"): entry.get("template", str) for entry in listed}
        return sources.get("default") or next(iter(sources.values()), "")


def _number(key: str) -> int | str:
    return int(key) if key.isdecimal() and len(key) < 20 else key
