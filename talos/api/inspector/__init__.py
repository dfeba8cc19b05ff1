"""The inspector: a page, and the files beside this one that it loads. They are the same for every game."""

from functools import cache
from importlib.resources import files
from pathlib import PurePath

PAGE = "index.html"
_MEDIA = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
# No inline code, no other host, no markup made from strings, and no frame around it to trick a click out of a user.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)
HEADERS = (
    ("content-security-policy", _POLICY),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-cache"),
)


@cache
def file_names() -> frozenset[str]:
    """Return the names of the page and of all that it loads."""
    return frozenset(file.name for file in files(__name__).iterdir() if PurePath(file.name).suffix in _MEDIA)


def read(name: str) -> tuple[bytes, str]:
    """Return one of `file_names`, and its media type."""
    return files(__name__).joinpath(name).read_bytes(), _MEDIA[PurePath(name).suffix] + "; charset=utf-8"
