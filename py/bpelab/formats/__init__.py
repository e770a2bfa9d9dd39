"""Tokenizer files: reading and writing them, and the ones that come with BPE Lab."""

from bpelab.formats.saving import save
from bpelab.tokenizer import Tokenizer

Tokenizer.writer = save
