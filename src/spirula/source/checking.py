"""Whether the compiler checks its own work. Tests set `SPIRULA_VERIFY`."""

import os
from typing import Final

VERIFYING: Final = bool(os.environ.get("SPIRULA_VERIFY"))
