"""Runs the commands that the policy allows: on this machine, or in a sandbox."""
