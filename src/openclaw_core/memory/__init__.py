"""Searching, reading and writing memory, for one session at a time."""
