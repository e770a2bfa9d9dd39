"""`bpelab.load`."""

from os import PathLike

from bpelab.errors import BpeLabError
from bpelab.formats import bundled, catalog
from bpelab.tokenizer import Tokenizer


def load(name: str | PathLike[str]) -> Tokenizer:
    """A bundled tokenizer, by its own name or a model's."""
    if entry := catalog.find(str(name)):
        return bundled.load(entry.name)
    names = ", ".join(entry.name for entry in catalog.BUNDLED)
    raise BpeLabError(f"No tokenizer is called {str(name)!r}. Try one of {names}.")
