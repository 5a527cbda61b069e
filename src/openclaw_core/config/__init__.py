"""The meaning of openclaw.json. Reading it from a Host is the loaders' job."""
