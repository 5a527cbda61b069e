"""The `Gateway`, which joins the other parts and calls the model. It needs the extra `gateway`."""
