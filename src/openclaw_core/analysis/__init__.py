"""Where a prompt's tokens go, and which could be saved. Each file is one view: rows, and a picture."""
