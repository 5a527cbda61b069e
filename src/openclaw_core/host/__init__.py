"""The only door to files, the environment, programs and the clock."""
