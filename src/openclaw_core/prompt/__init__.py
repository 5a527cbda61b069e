"""From a Snapshot to a Prompt, with no I/O."""
