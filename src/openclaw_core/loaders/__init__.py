"""From a Host to a Snapshot."""
