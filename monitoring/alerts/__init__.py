"""Tells the right people once. Other apps call `services`; `outbox` does the sending."""
