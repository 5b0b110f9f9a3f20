"""Stored posts: their identity, bulk writing and search."""
