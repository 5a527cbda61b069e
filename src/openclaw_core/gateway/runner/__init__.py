"""The `Gateway`, which joins the other parts and calls the model. It needs the extra `gateway`."""

from ...errors import needs_extra

with needs_extra("gateway"):
    import pydantic_ai  # noqa: F401
