"""Brings posts in from files and records, and takes a wrong import back."""
