"""The release number, kept in a constant because `importlib.metadata` is slow to import."""

from typing import Final

VERSION: Final = "0.1.0"
