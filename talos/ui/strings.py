"""A scene's text by key, in several languages. A locale is a prefix on a key, as in "de.menu.resume"."""

import re
from collections import Counter
from collections.abc import Callable, Mapping

_LOCALE = re.compile(r"[a-z]{2,3}([-_][A-Za-z0-9]{2,8})*")
_BLANK = re.compile(r"\{([\w.-]+)\}")


class Strings:
    """The base locale is called ""."""

    def __init__(self, table: Mapping[str, str]) -> None:
        self._table = table
        # "hud.score" and "de.hud.score" look alike; a prefix is a locale only if it translates some other key.
        split = [key.partition(".")[::2] for key in table if _LOCALE.fullmatch(key.partition(".")[0])]
        rivals = Counter(rest for prefix, rest in split if rest and len(_language(prefix)) == 2)
        prefixes = {prefix for prefix, rest in split if rest in table or rivals[rest] > 1}
        self.locales = ["", *sorted(prefixes)]

    def resolves(self, locale: str) -> bool:
        """Say whether the table has this locale, or the language that it is a variety of."""
        return locale in self.locales or _language(locale) in self.locales[1:]

    def text(self, key: str, locale: str) -> str:
        """Return the locale's text, or its language's, or the base locale's, or else the key itself."""
        table = self._table
        keys = (f"{locale}.{key}", f"{_language(locale)}.{key}", key) if locale else (key,)
        return next((table[each] for each in keys if each in table), key)


def fill(text: str, look_up: Callable[[str], str | None]) -> str:
    """Put values in the place of each "{name}", in one pass, so that a value's own braces stay as they are."""
    return _BLANK.sub(lambda blank: blank[0] if (value := look_up(blank[1])) is None else value, text)


def _language(locale: str) -> str:
    return re.split("[-_]", locale)[0]
