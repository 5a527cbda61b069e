"""Finds keys, tokens and passwords in text: by their shape, by their label, or as values that we know."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

MASK = "[secret]"


class Secret(NamedTuple):
    """`text[start:end]`, and what it looks like."""

    start: int
    end: int
    kind: str


# Each pattern opens with a literal, which `re` finds much faster than one long alternation.
_SHAPES = (
    ("an API key", r"sk(?<![A-Za-z0-9_-]sk)(?:-|_live_|_test_)[\w-]{20,}"),
    ("an AWS access key", r"AKIA[A-Z0-9]{16}\b"),
    ("a GitHub token", r"gh[pousr]_\w{30,}"),
    ("a GitHub token", r"github_pat_\w{30,}"),
    ("a GitLab token", r"glpat-[\w-]{20,}"),
    ("a Hugging Face token", r"hf_(?<!\whf_)[A-Za-z0-9]{30,}"),
    ("a Slack token", r"x(?:ox[abprs]|app)-[\w-]{20,}"),
    ("a Google API key", r"AIza[\w-]{35}"),
    ("a Telegram bot token", r":(?<=\d{8}:)(?P<value>AA[\w-]{33})"),
    ("a signed token", r"eyJ(?<![\w-]eyJ)[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{8,}"),
    ("a token", r"Bearer +(?P<value>[\w.~+/=-]{16,})"),
    ("a webhook's secret", r"/(?:services/T\w+/B\w+|api/webhooks/\d+|bot/v2/hook)/(?P<value>[\w-]{20,})"),
)
_PRIVATE_KEY = (
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----"
    r"(?:(?:(?!-----)[\s\S]){0,20000}+-----END [A-Z ]{0,45}-----|(?:\s{0,9}+[A-Za-z0-9+/=]{16,}+)*+)"
)
_IN_ADDRESS = r"://[^\s:/@]{0,99}+:(?P<value>[^\s/]{3,200})@"
# For each program, the option that gives it a password.
_OPTIONS = {
    "mysql": "-p",
    "mariadb": "-p",
    "sshpass": "-p ?",
    "redis-cli": "-a ",
    "login -u": "-p ",
    "curl": r"""(?:-u ?|--user )["']?[^\s:]{1,99}+:""",
}
_BETWEEN = r"(?:\\\n|[ \t]){1,40}+"
_UP_TO_OPTION = rf"[\w-]{{0,6}}(?:{_BETWEEN}[^\s|;&]++){{0,12}}?{_BETWEEN}"
_ARGUMENT = r"""["']?(?P<value>(?<=["'])[^\n"']{1,200}+(?=["'])|(?:[^\s"'`;]|;(?=\S)){1,200}+)"""

_WORD_START = r"(?:(?<![a-z])|(?-i:(?<=[a-z])(?=[A-Z])))"
_LABEL = rf"""
    (?P<password>pass(?:word|wd|phrase|code|wort)|{_WORD_START}(?:pass|pwd|pw|pin)|senha|contraseña
        |mot\ de\ passe|kennwort|пароль|密码|密碼|口令|パスワード|暗証番号|비밀번호)
  | (?P<token>(?:api|access|secret|private|app|licen[cs]e|auth|master)[\ _-]?key|secret|token|authorization
        |credentials?|cookie|chave(?:\ d[ae]\ api)?|clave(?:\ api)?|clé(?:\ api)?|schlüssel|ключ|токен
        |密钥|密鑰|金鑰|秘钥|私钥|令牌|凭证|授权码|キー|トークン)
  | (?P<key>{_WORD_START}key)"""
_QUALIFIER = r"""s?(?: [*_]{0,2}\ ?[(（][^\n)）]{1,30}[)）]
       | \ (?:for|of|to|d[oae])\ (?:[^\n:=|.]|\.\w){1,30}? | (?-i:_[A-Z0-9]{1,12}){1,2} | \ ?\d | 值 )?"""
# Each label starts with one of these, which are found many times faster than the labels themselves.
_HINTS = """pass pw pin senha contraseña mot kennwort пароль 密 口令 パス 暗証 비밀 api access secret private
    app licen auth master token credential cookie chave clave clé schlüssel ключ токен 金鑰 秘钥 私钥
    令牌 凭证 授权码 キー トークン key""".split()  # noqa: SIM905
_GAP = r"[\ \t\xa0\u3000]"
_LABELLED = rf"""(?ix)(?:{_LABEL}){_QUALIFIER}
    (?: [*_"'`]{{0,4}}+ {_GAP}{{0,40}}+ [*_]{{0,2}}+ (?:=>|[:=：]|\|(?!.{{0,400}}+\n[-:|\ ]{{3}}[-:|\ ]*+\n))
      | (?P<prose>\ (?:is|é|es|est|ist)[:\ ]|\ ?[是为為は][:：]?) )"""
# With only a space, a dash or a line end after the label, only a value that looks made up counts.
_LOOSELY_LABELLED = rf"(?ix)(?:{_LABEL})\**+(?:\ (?:->|[-–—→])|>|(?=\s))"
_VALUE = rf"""(?ix)(?:\*\*|__)?+ {_GAP}{{0,40}}+ (?:\*\*|__|<code>)?+
    (?P<below>\n[\s>]{{0,12}}+ (?:```\w*\n[\ \t]{{0,9}}+|[-*]\ )?)?
    (?: (?P<quote>["'`])(?:(?:Bearer|Basic)\ )?(?P<quoted>[^\n]{{1,200}}?)(?P=quote)
      | ["'`“「【]?(?:(?:Bearer|Basic)\ )?(?P<bare>[!-~¡-ӿ]{{1,120}}+)(?P<more>[!-~¡-ӿ])? )"""
_TABLE = r"(?m)^(?P<header>[^\n|]*+\|.*+)\n[-:| \t]{3,}+\n(?P<rows>(?:[^\n|]*+\|.*+\n?)++)"

_PLACEHOLDER = (
    r"(?i)xxx|your|example|placeholder|redacted|changeme|[_-]here|\.\.\.|…|\*\*\*|^[<{\[(].*[>}\])]$"
)
_REFERENCE = r"""(?x)^(?:
    \$[{(].* | (?:.*['=])?\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+)['"]*
  | %\w+% | [A-Z][A-Z0-9]*(?:_[A-Z][A-Z0-9]*)+                                          # a variable
  | (?:~|\.{0,2}|[A-Z]:)[/\\][\w.-]+[/\\.].* | \w*:?//.* | [\w./-]+\.(?:md|json|txt)    # a place
  | [<{\[].*                                                                            # a blank
  | [A-Za-z_][\w.]*[(\[](?!\d).* | [a-z_]+(?:\??\.[A-Za-z_]+)+!?                        # code
)$"""
_NO_VALUE = (
    r"(?i)str(ing)?|text|none|null|true|false|required|optional|unknown|pass(word)?|secret|hidden|empty"
)


def find_secrets(text: str, known: Iterable[str] = ()) -> list[Secret]:
    """In order, with those that overlap joined. `known` are values that are secret wherever they stand."""
    return _joined([*_by_shape(text), *_by_label(text), *_in_tables(text), *find_known(text, known)])


def find_known(text: str, known: Iterable[str]) -> list[Secret]:
    kind = "a secret of the config or the environment"
    present = (re.escape(value) for value in known if value in text)
    return _joined([Secret(*match.span(), kind) for value in present for match in re.finditer(value, text)])


def _joined(found: list[Secret]) -> list[Secret]:
    joined: list[Secret] = []
    for secret in sorted(found, key=lambda secret: secret.start):
        if joined and secret.start <= joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(secret.end, joined[-1].end))
        else:
            joined.append(secret)
    return joined


def mask(text: str, secrets: Iterable[Secret]) -> str:
    """`text` without these secrets. Every line keeps its number."""
    pieces, position = [], 0
    for start, end, _ in secrets:
        pieces += [text[position:start], MASK, "\n" * text.count("\n", start, end)]
        position = end
    return "".join([*pieces, text[position:]])


def looks_random(value: str) -> bool:
    words = re.fullmatch(r"(?:[A-Z]?[a-z]{2,}+|[A-Z]{2,}+)(?:[-_/]?[A-Z]?[a-z]{2,}+|_[A-Z]++)*+", value)
    return len(value) >= 16 and len(set(value)) >= 8 and not words and not _stands_in(value)


def _stands_in(value: str) -> bool:
    """Whether it only says where the secret goes, or where it is kept."""
    return bool(re.search(_PLACEHOLDER, value) or re.match(_REFERENCE, value))


def _by_shape(text: str) -> Iterator[Secret]:
    for match in re.finditer(_PRIVATE_KEY, text):
        yield Secret(*match.span(), "a private key")
    for kind, pattern in _SHAPES:
        for match in re.finditer(pattern, text, re.ASCII):
            group = match.lastgroup or 0
            if looks_random(match[group].replace(".", "")):
                yield Secret(*match.span(group), kind)
    commands = (
        name + _UP_TO_OPTION + option + _ARGUMENT for name, option in _OPTIONS.items() if name in text
    )
    for pattern in (_IN_ADDRESS, *commands):
        for match in re.finditer(pattern, text):
            if _is_password(match["value"], is_set_apart=True):
                yield Secret(*match.span("value"), "a password")


def _by_label(text: str) -> Iterator[Secret]:
    lowered = text.replace("İ", "i").lower()  # Of the same length.
    starts = sorted(
        match.start() for hint in _HINTS if hint in lowered for match in re.finditer(hint, lowered)
    )
    for pattern in map(re.compile, (_LABELLED, _LOOSELY_LABELLED)) if starts else ():
        done = 0
        for start in starts:
            for secret in (
                _after(label, text) if start >= done and (label := pattern.match(text, start)) else ()
            ):
                done = secret.end
                yield secret


def _after(label: re.Match[str], text: str) -> Iterator[Secret]:
    """The value after a label, or both of a pair such as `admin / hunter22`."""
    position, is_loose = label.end(), label.re.pattern == _LOOSELY_LABELLED
    for _ in range(2):
        if not (match := re.compile(_VALUE).match(text, position)):
            return
        start, end = match.span("quoted" if match["quoted"] else "bare")
        ends_line = not text[match.end() : match.end() + 40].partition("\n")[0].strip(" |】")
        value = match["quoted"] or match["bare"].partition("</")[0].rstrip(".,;:)}\"'`*|\\")
        if match["below"] and not (ends_line and not value.isalpha()):
            return  # The next line is more likely the next thing said.
        is_set_apart = bool(match["quoted"]) or (ends_line and not label.groupdict().get("prose"))
        if (_is_mixed(value) or not is_loose) and _is_value_of(label, value, is_set_apart):
            rest = match["more"] and re.compile("[!-~¡-ӿ]+").match(text, end)
            yield Secret(start, rest.end() if rest else start + len(value), "a key, token or password")
        if not text.startswith(" / ", match.end()):
            return
        position = match.end() + 3


def _in_tables(text: str) -> Iterator[Secret]:
    """The cells of a column whose header is a label."""
    for table in re.finditer(_TABLE, text) if "|" in text else ():
        headers = table["header"].split("|")
        labels = [re.search(rf"(?ix)(?:{_LABEL}){_QUALIFIER}[*\ ]*$", cell[-60:]) for cell in headers]
        for row in re.finditer(r".+", table["rows"]) if any(labels) else ():
            start = table.start("rows") + row.start()
            for label, cell in zip(labels, row[0].split("|"), strict=False):
                first, _, rest = cell.strip().partition(" ")
                if label and _is_value_of(label, value := first.strip("`*"), is_set_apart=not rest):
                    at = start + cell.index(value)
                    yield Secret(at, at + len(value), "a password")
                start += len(cell) + 1


def _is_mixed(value: str) -> bool:
    return len(value) >= 8 and any(map(str.isdigit, value)) and any(map(str.isalpha, value))


def _is_value_of(label: re.Match[str], value: str, is_set_apart: bool) -> bool:
    if label["password"]:
        is_short_label = label["password"].lower() in ("pass", "pin", "pw")  # Also everyday words.
        return _is_password(value, is_set_apart and not is_short_label)
    if " " in value or not value.isascii():
        return False
    if label["key"]:
        return _is_mixed(value) and looks_random(value) and ":" not in value
    is_long_number = value.isdigit() and len(value) >= 10
    return looks_random(value) or ((_is_mixed(value) or is_long_number) and not _stands_in(value))


def _is_password(value: str, is_set_apart: bool) -> bool:
    """A plain word counts only if it is quoted or ends its line, since a sentence may follow a label."""
    if (
        len(value) < 4
        or _stands_in(value)
        or re.fullmatch(_NO_VALUE, value)
        or not any(map(str.isalnum, value))
    ):
        return False
    return is_set_apart or not re.fullmatch(r"[^\W\d]+(?:[-'’/][^\W\d]+)*", value)
