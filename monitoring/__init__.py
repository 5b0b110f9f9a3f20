"""Everything from a file or feed to a closed case, as one Django app per concern."""
