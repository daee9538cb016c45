"""Names a character that has no place in code, since a pasted one is often invisible."""

from typing import Final

_LOOKALIKES: Final = {
    "\u00a0": "a plain space",
    "\u3000": "a plain space",
    "\u201c": "'\"'",
    "\u201d": "'\"'",
    "\u2013": "'-'",
    "\u2014": "'-'",
    "\u2212": "'-'",
    "\u00d7": "'*'",
    "\u037e": "';'",
    "\uff1b": "';'",
}


def stray_character(character: str) -> str:
    """The message for it."""
    if character == "\ufffd":
        return "unexpected bytes that are not UTF-8"
    if character.isascii() and character.isprintable():
        return f"unexpected character '{character}'"
    from unicodedata import name

    text = f"unexpected character U+{ord(character):04X} {name(character, '')}".rstrip()
    return f"{text}; did you mean {_LOOKALIKES[character]}?" if character in _LOOKALIKES else text
