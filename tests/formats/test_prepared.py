"""The site's prepared vocabularies give the very tokenizers that the makers' files give."""

from dataclasses import fields

import pytest

from bpelab.formats import bundled, catalog
from buildsteps.workspace import ORIGINALS


def contents(tokenizer):
    """Every field of the tokenizer and of its model, with each table in its order."""

    def of(thing, *left_out):
        values = {each.name: getattr(thing, each.name) for each in fields(thing)}
        return {
            name: list(value.items()) if isinstance(value, dict) else value
            for name, value in values.items()
            if name not in left_out
        }

    model = tokenizer.model
    merges = of(model.merges) if hasattr(model, "merges") else {}
    return of(tokenizer, "model") | {"kind": type(model)} | of(model, "merges") | merges


@pytest.mark.parametrize("entry", catalog.BUNDLED, ids=lambda entry: entry.name)
def test_a_prepared_vocabulary_equals_its_original(entry):
    paths = [ORIGINALS / download.file for download in (entry.download, entry.config) if download]
    if not all(path.exists() for path in paths):
        pytest.skip(f"The site was built without {entry.name}.")
    theirs = contents(bundled.read(entry, *(path.read_bytes() for path in paths)))
    ours = contents(bundled.load(entry.name))
    assert ours.keys() == theirs.keys()
    assert [name for name in theirs if ours[name] != theirs[name]] in ([], ["notices"])
    assert not ours["notices"]
