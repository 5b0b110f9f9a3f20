"""A report as a .docx file."""

from monitoring.reports.word.pages import as_docx

__all__ = ["as_docx"]
