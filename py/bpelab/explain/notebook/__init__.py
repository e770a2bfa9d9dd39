"""Tokens and training runs as HTML for a notebook, drawn as the page draws them."""
