"""Daily, weekly and special reports: written once, kept, and shown as a page or a Word file."""
