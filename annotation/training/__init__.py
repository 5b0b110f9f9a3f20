"""Turning labels into model versions, judging them, and choosing the one in use."""
