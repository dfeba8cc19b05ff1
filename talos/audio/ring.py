"""A ring of bytes between one thread that writes and one that reads. Neither ever waits for the other."""


class Ring:
    """Each side moves only its own count, and only once its bytes are copied, so there is no lock."""

    def __init__(self, size: int) -> None:
        self._bytes = memoryview(bytearray(size))
        self._written = self._read = 0

    def __len__(self) -> int:
        return self._written - self._read

    def write(self, data: memoryview) -> None:
        """Add bytes, for which there must be room."""
        start = self._written % len(self._bytes)
        first = min(len(data), len(self._bytes) - start)
        self._bytes[start : start + first] = data[:first]
        self._bytes[: len(data) - first] = data[first:]
        self._written += len(data)

    def read_into(self, out: memoryview) -> bool:
        """Fill `out` with the oldest bytes and return True; or, if there are too few, with zeros."""
        if len(self) < len(out):
            out[:] = bytes(len(out))
            return False
        start = self._read % len(self._bytes)
        first = min(len(out), len(self._bytes) - start)
        out[:first] = self._bytes[start : start + first]
        out[first:] = self._bytes[: len(out) - first]
        self._read += len(out)
        return True
