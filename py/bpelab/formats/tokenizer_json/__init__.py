"""Hugging Face's tokenizer.json, and BPE Lab's own JSON, which has the same parts."""
