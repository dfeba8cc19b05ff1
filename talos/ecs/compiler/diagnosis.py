"""Turns numba's errors into one line in the user's terms: the file, the line, the cause and the remedy."""

import linecache
import re
from types import FunctionType

from talos.ecs.compiler.objects import MARK
from talos.errors import CompileError

_DEBUG = "see what a system can do in docs/ecs.md"
_NAMES = {"float64": "float", "float32": "float", "int64": "int", "unicode_type": "str", "none": "None"}
_SIGNS = {
    "add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**", "lt": "<",
    "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!=", "getitem": "[]", "contains": "in",
}  # fmt: skip
_NO_ALLOCATION = "a system cannot make lists, dicts, sets, arrays or strings; use tuples, fixed text, or a resource"
_CAUSES = (
    (r"Cannot unify (.+?) and (.+?) for '([\w$]+)", "`{2}` is {0} on one path and {1} on another; give it one type"),
    (
        r"Can't unify return type.*?type '(.+?)' from.*?type '(.+?)' from",
        "it returns both {0} and {1}; return one type",
    ),
    (r"NRT required|NRT is not|reflected (?:list|set)|list\(|DictType|LiteralList|LiteralStrKeyDict", _NO_ALLOCATION),
    (r"(?:NameError: name|Untyped global name) '(\w+)'", "`{0}` cannot be compiled; write it out in a plain function"),
    (r">>> bool\((.+?)\)\n", "a {0} is neither true nor false in a system; compare it with something"),
    (r"exception_match|Exception matching", "a system cannot tell exceptions apart; test first, or catch Exception"),
    (r"opcode \(MATCH_", "`case` takes constants and enum members in a system; write other patterns with `if`"),
    (r"Invalid use of getiter.*?\((Tuple\(.+?\))\)\n", "a {0} cannot be looped over; give its items one type"),
    (r"Unknown attribute '(\w+)' of type (.+?)\n", 'a {1} has no "{0}"'),
    (r"Invalid use of (?:getiter|exhaust_iter).*?\((.+?)\)\n|failed to unpack (.+?)\n", "{0} cannot be looped over"),
    (r"wrong tuple length for \S+ expected (\d+), got (\d+)", "there are {1} values here, and {0} names for them"),
    (r">>> (\w+)\((.*?)\)\n", "`{0}` cannot take ({1})"),
    (r"Invalid use of (.+?) with", "{0} cannot be used like this"),
    (r"STORE_GLOBAL|STORE_DEREF", "a system cannot assign to an outer variable; keep it in a resource"),
    (
        r"args in function call should be a tuple, got (\w+)",
        "a {0} cannot be spread with `*`; pass its parts one by one",
    ),
    (r"yield in a closure|make_function", "a generator or a lambda cannot be compiled here; write a `for` loop"),
    (r"IMPORT_NAME", "move the import to the top of the file"),
)


def _plain(text: str) -> str:
    """Say numba's types as Python's."""
    text = re.sub(r"#\d+", "", text)
    text = re.sub(r"(?:\w*Literal)\[(\w+)\]\([^()]*\)", r"\1", text)
    text = re.sub(r"OptionalType\((\w+)\)", r"\1 or None", text)
    return re.sub(r"\w+", lambda word: _NAMES.get(word[0], word[0]), text)


def _cause(text: str) -> str:
    if ours := re.search(f"{MARK}(.*?){MARK}", text, re.DOTALL):
        return ours[1]
    for pattern, message in _CAUSES:
        if found := re.search(pattern, text, re.DOTALL):
            parts = [_plain(part) for part in found.groups() if part is not None]
            if message.startswith("`{0}` cannot take"):
                parts[0] = _SIGNS.get(parts[0]) or _SIGNS.get(parts[0].removeprefix("i"), parts[0])
                return f"{message.format(*parts)}; {_DEBUG}"
            return message.format(*parts)
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("Failed in")]
    return f"this cannot be compiled ({_plain(lines[0].strip()) if lines else 'no reason given'}); {_DEBUG}"


def explain(error: Exception, function: FunctionType) -> CompileError:
    """Return the error to show for a function that numba could not compile."""
    code, text = function.__code__, re.sub(r"\x1b\[[\d;]*m", "", str(error))
    own = {line for _, _, line in code.co_lines() if line}
    where = getattr(error, "loc", None)
    candidates = [getattr(where, "line", 0)] if getattr(where, "filename", None) == code.co_filename else []
    candidates += map(int, re.findall(r"(?:line |\.py \(|Raised from \S+ \(|raised from \S+:)(\d+)", text))
    line = next((line for line in candidates if min(own) <= line <= max(own)), code.co_firstlineno)
    source = linecache.getline(code.co_filename, line).strip()
    message = f"{code.co_filename}:{line}: in {function.__name__}: {_cause(text)}"
    return CompileError(f"{message}\n    {source}" if source else message)
