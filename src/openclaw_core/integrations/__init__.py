"""Thin adapters. Each module but `providers` needs the extra of the same name."""
