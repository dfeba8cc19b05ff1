"""Ways to spoil bytes, text and trees, and to make up values that fit a JSON Schema. All follow one `Random`."""

import re
import struct
from random import Random

WHOLE = [0, 1, -1, 2, 3, 7, 64, 255, 256, 65_535, 10**6, 2**31 - 1, 2**31, 2**32, -(2**31), 2**53, 2**63 - 1, 2**64 - 1]
REAL = [0.0, -0.0, 0.5, 1.0, -1.0, 1e-9, 1e-40, 5e-324, 90.0, 1e4, 1e6, 1e15, 1e30, -1e30, 3e38, 1e39, 1e308, -1e308]
# None is an absolute path or an address, and ".." stays inside the run's folder.
WORDS = ["", " ", "a", ".", "..", "a/b", "a\\b", "a.b", "\0", "\n", "%", "%00", "{0}", "*", "[", "#1", "a#1", "a:b"]
WORDS += ["é", "²", "\u202e", "\U0001f600", "nan", "-1", "1e999", "9" * 5000, "x" * 300, "__class__", "data:,"]
_PACKED = [struct.pack("<f", each) for each in (float("nan"), float("inf"), -1, 1e30, 0)]
_PACKED += [struct.pack("<q", each) for each in (-1, -2, 1, 1000, 2**31 - 1, 2**40, 2**63 - 1)]
_PACKED += [struct.pack("<d", each) for each in (float("nan"), float("inf"), 1e300)]
_TOKEN = re.compile(r"-?[\d.]+|[\w-]+|\s+|.", re.DOTALL)
_DEPTHS = (3, 70, 400)


class Mutator(Random):
    """`done` says what it has done, so that a fault can be shown with its cause."""

    def __init__(self, seed):
        super().__init__(seed)
        self.done = []

    def note(self, what):
        self.done.append(f"{what!r:.400}")
        return what

    def few(self):
        return range(self.choice((1, 1, 1, 2, 3)))

    def bytes(self, data):
        """Return `data` cut, or with a bit, a number or a stretch changed."""
        at, way = self.randrange(len(data) + 1), self.randrange(8)
        if way == 0:
            end, new = len(data), b""
        elif way == 1:
            end, new = at + self.choice((0, 4, 64)), data[self.randint(0, at) : at][:64]
        elif way == 2:
            end, new = at + 1, self.randbytes(1)
        else:
            new = self.choice(_PACKED)
            at -= at % len(new)
            end, new = at + len(new), new[: len(data) - at]
        self.note((at, end, new))
        return data[:at] + new + data[end:]

    def text(self, text, words):
        """Return `text` with a few tokens dropped, repeated or replaced. `words` are those of its language."""
        tokens = _TOKEN.findall(text) or [""]
        for _ in self.few():
            at, way = self.randrange(len(tokens)), self.randrange(6)
            if way == 0:
                new = ""
            elif way == 1:
                # Cut short, since a repeat of a repeat would be megabytes, and slow with no fault of the parser's.
                new = "".join(tokens[at : at + self.randint(1, 6)])[:100] * self.choice((2, 70, 1500))
            elif tokens[at][-1:].isdigit() and way < 5:
                new = str(self.choice(WHOLE + REAL))
            else:
                new = self.choice(WORDS if way == 2 else words) + tokens[at] * self.randrange(2)
            self.note(("".join(tokens[max(at - 8, 0) : at + 1]), new))
            tokens[at] = new
        return "".join(tokens)

    def tree(self, value, path=()):
        """Return a copy of JSON or MessagePack data with one part changed. Each branch is as likely as its siblings."""
        if isinstance(value, dict | list) and value and self.random() < (0.9 if path else 0.99):
            copy = value.copy()
            key = self.choice(list(value) if isinstance(value, dict) else range(len(value)))
            if self.random() < 0.05:
                self.note((*path, key, "is left out"))
                del copy[key]
            else:
                copy[key] = self.tree(value[key], (*path, key))
            return copy
        self.note(path)
        return self.note(self._near(value) if self.random() < 0.75 else self.anything())

    def _near(self, value):
        """Return a value of the same type, which gets further than a check of types."""
        if isinstance(value, bool):
            return not value
        if isinstance(value, int):
            return self.choice([*WHOLE, *[value + 1, value - 1] * 3 * (abs(value) < 2**62)])
        if isinstance(value, float):
            return self.choice(REAL)
        if isinstance(value, str):
            return self.choice([*WORDS, value * 2, value[:-1], value.upper()])
        if isinstance(value, bytes):
            return self.bytes(value)
        if isinstance(value, list):
            return self.choice([[], value * 2, value[::-1], value[1:], [*value, self.anything()]])
        return {**value, self.choice(WORDS): self.anything()} if isinstance(value, dict) else self.anything()

    def anything(self):
        value = self.choice(self.choice([WHOLE, REAL, WORDS, [None, True, False, [], {}]]))
        for _ in range(self.choice((0, 0, 0, 0, 0, 0, 1, self.choice(_DEPTHS)))):
            value = self.choice([[value], {"a": value}])
        return value

    def fitting(self, schema, root, names, depth=0):
        """Return a value that fits `schema`, often at its edges. Text is mostly from `names`, which mean something."""
        while "$ref" in schema:
            steps, schema = schema["$ref"].split("/")[1:], root
            for step in steps:
                schema = schema[step]
        if options := schema.get("anyOf") or schema.get("oneOf"):
            return self.fitting(self.choice(options), root, names, depth)
        if "enum" in schema:
            return self.choice(schema["enum"])
        kind = schema.get("type")
        if kind in ("integer", "number"):
            return self._number(schema, WHOLE if kind == "integer" else REAL)
        if kind in ("array", "object"):
            return self._holder(schema, lambda part: self.fitting(part, root, names, depth + 1), names, depth < 5)
        if kind == "string":
            return self.choice(names if self.random() < 0.7 else WORDS)
        return self.random() < 0.5 if kind == "boolean" else None if kind == "null" else self.anything()

    def _number(self, schema, odd):
        low = schema.get("minimum", schema.get("exclusiveMinimum", -1e308))
        high = schema.get("maximum", schema.get("exclusiveMaximum", 1e308))
        edges = [schema[key] for key in ("minimum", "maximum") if key in schema]
        within = [each for each in (odd if self.random() < 0.5 else (1, 2)) if low <= each <= high]
        return self.choice(within + edges or odd)

    def _holder(self, schema, make, names, roomy):
        count = max(schema.get("minItems", 0), self.choice((0, 1, 1, 2, 3)) * roomy)
        if schema["type"] == "array":
            return [make(part) for part in schema.get("prefixItems") or [schema.get("items") or {}] * count]
        if fields := schema.get("properties"):
            keys = [*schema.get("required", ()), *self.choices(list(fields), k=count)]
            return {key: make(fields[key]) for key in keys}
        values = schema.get("additionalProperties")
        return {self.choice(names): make(values if isinstance(values, dict) else {}) for _ in range(count)}
