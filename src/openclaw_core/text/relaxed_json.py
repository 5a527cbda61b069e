"""JSON5, for the config and for skill metadata, at the speed of `json` on the usual spellings."""

import json
import re
from contextlib import suppress
from typing import Any

MAX_SLOW_CHARS = 100_000

_COMMENT = r"//[^\r\n\u2028\u2029]*+|/\*(?s:.*?)(?:\*/|\Z)"
_EXTRAS = re.compile(
    rf"""(?P<string>"(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?)|(?P<comment>{_COMMENT})"""
    rf"""|(?P<bare_comma>[\[{{](?=(?:\s|{_COMMENT})*+,))"""
    rf"""|(?P<comma>,(?=(?:\s|{_COMMENT})*+[}}\]]))|(?P<word>[\w$]++)(?P<key>(?=\s*+:))?"""
)


class JsonSyntaxError(ValueError):
    """Says where the fault is. It never quotes the text, which may hold secrets."""

    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem)
        self.line = line


def loads(text: str) -> Any:
    try:
        with suppress(ValueError):
            return json.loads(text)
        # The json5 package is a thousand times slower, so it gets only what this rewrite cannot mend.
        try:
            return json.loads(_EXTRAS.sub(_as_json, text))
        except json.JSONDecodeError as error:
            if len(text) > MAX_SLOW_CHARS:
                problem = (
                    f"not valid JSON5, or of a rare form that is "
                    f"read only up to {MAX_SLOW_CHARS:,} characters"
                )
                raise JsonSyntaxError(problem, error.lineno) from None
        import json5

        return json5.loads(text)
    except JsonSyntaxError as error:
        problem, line = str(error), error.line
    except RecursionError:
        problem, line = "nested too deeply", None
    except ValueError as error:
        place = re.match(r"<string>:(\d+) .* at column (\d+)", str(error), re.DOTALL)
        problem = f"not valid JSON5 at column {place[2]}" if place else "not valid JSON5"
        line = int(place[1]) if place else 1
    raise JsonSyntaxError(problem, line)


def _as_json(match: re.Match[str]) -> str:
    token = match[0]
    if match.lastgroup == "bare_comma" or (token.startswith("/*") and not token[2:].endswith("*/")):
        return "?"  # A comma that follows nothing, or a comment that never ends, must not be mended away.
    if match.lastgroup in ("comment", "comma"):
        return " " + "\n" * token.count("\n")
    if match.lastgroup == "key" and token.replace("$", "_").isidentifier():
        return f'"{token}"'
    if token[0] == token[1:][-1:] == "'" and not re.search(r"[\\\r\n]", token):
        return json.dumps(token[1:-1])
    return token
