"""Skills from ClawHub, the public registry. Only this folder talks to it."""
