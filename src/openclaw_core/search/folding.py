"""Takes from a text what should not matter to a search: case, accents and variant forms."""

import unicodedata

# Accents, and the vowel marks of Hebrew and Arabic, which are as often left out.
_FOLDS = str.maketrans(
    dict.fromkeys(
        map(chr, [*range(0x300, 0x370), *range(0x591, 0x5BE), *range(0x5BF, 0x5C3), *range(0x64B, 0x660)]), ""
    )
    | dict(zip("’‐‑–øłđı", "'---oldi", strict=True))
)


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    apart = unicodedata.normalize("NFKD", text).casefold().replace("и\u0306", "й")  # A letter of its own.
    # Composing again restores Hangul syllables and voiced kana.
    return unicodedata.normalize("NFC", apart.translate(_FOLDS))
