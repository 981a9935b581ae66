"""Fetch addresses. Importing a module of this package needs the extra `urls`."""

from unhusk.extras import require

require("urls")
