"""Turn text into token ids."""

import json
from argparse import ArgumentParser, Namespace

from bpelab.cli import inputs
from bpelab.cli.terminal import coloured, escaped, wants_colour
from bpelab.tokenizer import Token


def configure(parser: ArgumentParser) -> None:
    inputs.add_tokenizer(parser)
    inputs.add_text(parser)
    parser.add_argument("--json", action="store_true", help="print an object with `ids`")
    parser.add_argument("--merges", type=int, metavar="N", help="apply only the first N merges")
    parser.add_argument(
        "--parse-special", action="store_true", help="read text such as <|endoftext|> as that token"
    )
    parser.add_argument(
        "--add-special", action="store_true", help="add the model's start and end markers"
    )


def run(options: Namespace) -> None:
    tokenizer = inputs.load_tokenizer(options.tokenizer)
    if options.merges is not None:
        tokenizer = tokenizer.with_merges(options.merges)
    text = inputs.given_text(options)
    ids = tokenizer.encode(text, options.parse_special, options.add_special)
    if options.json:
        print(json.dumps({"ids": ids}))
    elif wants_colour():
        print(_painted(text, tokenizer.tokens(text, options.parse_special)))
        print(" ".join(coloured(str(token_id), token_id) for token_id in ids))
    else:
        print(" ".join(map(str, ids)))


def _painted(text: str, tokens: list[Token]) -> str:
    """The text in its tokens' colours. A character that several share is shown in the first's."""
    parts = []
    done = 0
    for token_id, start, end in tokens:
        if end > done:
            start = max(start, done)
            parts.append(escaped(text[done:start], keep="\n"))
            parts.append(coloured(escaped(text[start:end]), token_id))
            parts.append("\n" if text[end - 1] == "\n" and end < len(text) else "")
            done = end
    return "".join(parts) + escaped(text[done:], keep="\n")
