"""Turns events into the prose, tables and charts of a report."""
