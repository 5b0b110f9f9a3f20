"""Keeping the data safe: backup, restore and the health checks of `doctor`."""
