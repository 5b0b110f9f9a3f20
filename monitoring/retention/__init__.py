"""Removes old posts that nobody needs. It is off until an admin turns it on."""
