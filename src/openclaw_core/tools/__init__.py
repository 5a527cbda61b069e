"""The functions offered to a model, each defined once."""
