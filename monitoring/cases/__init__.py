"""The office's own cases, from lead to closing. Only a case's members see it."""
