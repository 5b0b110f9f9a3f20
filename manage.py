#!/usr/bin/env python3
"""Run a portal command with the current Python. `start.py` sets one up first."""

from opinion_portal.cli import main

if __name__ == "__main__":
    main()
