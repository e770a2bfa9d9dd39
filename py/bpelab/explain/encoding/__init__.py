"""How one text becomes tokens, at any position of the slider."""
