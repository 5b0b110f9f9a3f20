"""The append-only record of who viewed, changed and exported what."""
