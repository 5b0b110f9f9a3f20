"""The first page: what needs review, then the overall picture."""
