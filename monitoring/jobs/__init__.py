"""Background work. An app declares its jobs and recurring chores in its own `jobs.py`; see `registry`."""
