"""What a conversation's input would be billed."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..display import html
from ..text.plain import clip
from .rows import Row, Rows, first_rows

# Anthropic's prices for its five-minute cache, as shares of a plain input token's.
_WRITTEN, _READ = 1.25, 0.1
_LEAST_CACHED_TOKENS = 1_024


class Exchange(NamedTuple):
    """In tokens: the `opening` with its tools, what the `turn` adds, what was `asked`, and the `reply`."""

    message: str
    opening: int
    turn: int
    asked: int
    reply: int


def bill(exchanges: Iterable[Exchange]) -> Rows:
    rows: list[Row] = []
    history = in_cache = 0
    for number, each in enumerate(exchanges, 1):
        history += each.turn + each.asked
        sent = each.opening + history
        is_cached = sent >= _LEAST_CACHED_TOKENS
        cached = round(_READ * in_cache + _WRITTEN * (sent - in_cache)) if is_cached else sent
        rows.append(
            {"number": number, "message": each.message, "turn": each.turn, "cold": sent, "cached": cached}
        )
        history, in_cache = history + each.reply, sent * is_cached
    cold, cached = (sum(row[key] for row in rows) for key in ("cold", "cached"))
    return Rows(
        f"{len(rows):,} messages are billed as {cached:,} input tokens cached, and {cold:,} cold", rows, _draw
    )


def _draw(rows: Sequence[Row]) -> html.Html:
    most = max(max(row["cold"], row["cached"]) for row in rows)
    lines = [
        (row["number"], clip(row["message"], 40), row["turn"], row["cached"],
         html.bar([(row["cached"] / most, "green")], "10em"),
         row["cold"], html.bar([(row["cold"] / most, "blue")], "10em"))
        for row in rows
    ]  # fmt: skip
    header = ("", "message", "its turn", "cached", "", "cold", "")
    if not any(row["message"] for row in rows):
        return first_rows(("message", *header[3:]), [(line[0], *line[3:]) for line in lines])
    return first_rows(header, lines)
