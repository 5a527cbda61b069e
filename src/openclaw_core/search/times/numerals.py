"""Small numbers as people write them: in digits, or in words of any of the three languages."""

import re

_UNITS = """one|a|an|first|um|uma|primeir[oa] two|second|a.couple(?:.of)?|couple(?:.of)?|dois|duas|segund[oa]
    three|third|(?:a.)?few|tres|terceir[oa]|alguns|algumas four|fourth|quatro|quart[oa] five|fifth|cinco
    six|sixth|seis seven|seventh|sete eight|eighth|oito nine|ninth|nove ten|tenth|dez eleven|eleventh|onze
    twelve|twelfth|doze thirteen(?:th)?|treze fourteen(?:th)?|catorze|quatorze fifteen(?:th)?|quinze
    sixteen(?:th)?|dez[ae]sseis seventeen(?:th)?|dez[ae]ssete eighteen(?:th)?|dezoito
    nineteen(?:th)?|dez[ae]nove""".split()  # noqa: SIM905
_TENS = {20: "twenty|twentieth|vinte", 30: "thirty|thirtieth|trinta"}
_VALUES = {**dict(enumerate(_UNITS, 1)), **_TENS}
_HAN = {**{digit: value for value, digit in enumerate("零一二三四五六七八九")}, "〇": 0, "两": 2, "几": 3}

_IN_WORDS = rf"(?:{'|'.join(_TENS.values())})(?:(?:[ -]| e )(?:{'|'.join(_UNITS[:9])}))?|{'|'.join(_UNITS)}"
HAN_NUMBER = r"(?:(?<!\d)\d{1,3}|[一二两三四五六七八九十几]{1,3})"
NUMBER = rf"(?:\d{{1,3}}(?:st|nd|rd|th|\.?[oa])?|{_IN_WORDS})"


def number(text: str) -> int:
    """The value of what `NUMBER` or `HAN_NUMBER` matched, or of a year."""
    if digits := re.match(r"\d+", text):
        return int(digits[0])
    if text.isascii():
        return sum(value for value, words in _VALUES.items() if re.search(rf"\b(?:{words})\b", _last(text)))
    if "十" not in text:
        return int("".join(str(_HAN[digit]) for digit in (text if len(text) == 4 else text[-1])))
    tens, _, ones = text.partition("十")
    return 10 * _HAN.get(tens, 1) + _HAN.get(ones, 0)


def _last(text: str) -> str:
    """In "a few", the "a" is no number."""
    return text.removeprefix("a ")
