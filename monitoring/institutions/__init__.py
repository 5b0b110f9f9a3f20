"""The directory of institutions, and the words that the office has taught the portal."""
