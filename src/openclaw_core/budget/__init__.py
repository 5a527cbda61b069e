"""Measuring text, sharing a total, and cutting text to fit. Knows nothing of workspaces."""
