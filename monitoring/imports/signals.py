"""What other apps can follow. This module loads quickly."""

from django.dispatch import Signal

posts_arrived = Signal()
"""Sent with `origin`, an import whose posts are scored but not yet grouped. It may be sent twice."""
