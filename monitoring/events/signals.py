"""What other apps can follow. All are sent inside the transaction that makes the change. This module loads quickly."""

from django.dispatch import Signal

event_summarised = Signal()
"""Sent with `event` and its `mentions` before risk is rated and the event saved. A receiver may set `about_us`."""
event_changed = Signal()
"""Sent with `event` after it is saved. It may be sent when nothing is new."""
events_merged = Signal()
"""Sent with `source` and `target` once the source's posts are in the target, before either is summed up again.

Undoing a split sends it too, with the event that was split off as the source.
"""
event_split = Signal()
"""Sent with `source` and `target` once some of the source's posts are in the target, before either is summed up again.

The target is new, or, when a merge is undone, the event that had been merged away.
"""
