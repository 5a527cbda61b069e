"""What a caller gives us to search by meaning."""

from collections.abc import Callable
from typing import Any

Embedder = Callable[[list[str]], Any]
Progress = Callable[[int, int], None]
