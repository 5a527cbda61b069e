"""Keeping a workspace healthy: creating one, checking it, mending it, and installing skills."""
