"""Tokenizer files: reading and writing them, and the ones that come with BPE Lab."""
