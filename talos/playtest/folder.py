"""The folder that a report goes in. It may hold other files, and none of those is replaced or deleted."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

import msgspec

from talos.core.files import write_atomically
from talos.errors import TalosError
from talos.playtest.report import EVIDENCE, Report, evidence_name

DATA, PAGE = "report.json", "report.html"
_MARKS = {DATA: b'"kind": "talos-playtest"', PAGE: b'<meta name="generator" content="talos-playtest">'}
_HEAD = 512  # bytes of a file within which its mark comes


class _Cited(msgspec.Struct):
    code: str
    replay: str | None = None
    picture: str | None = None


class _Earlier(msgspec.Struct):
    findings: list[_Cited]


def check_folder(out: Path) -> None:
    """Refuse, before any run is played, a folder that could not take the report."""
    try:
        for name, mark in _MARKS.items():
            if (out / name).exists():
                with (out / name).open("rb") as file:
                    if mark not in file.read(_HEAD):
                        raise TalosError(f"{out / name} is not a playtest's report; move it, or choose another folder")
        nearest = next(each for each in (out / EVIDENCE, out, *out.parents) if each.exists())
        if not nearest.is_dir():
            raise TalosError(f"{nearest} is a file, where the report needs a folder; move it, or choose another folder")
        TemporaryFile(dir=nearest).close()
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise TalosError(f"{out}: the report cannot be written there: {cause}; choose another folder") from None


def write_folder(out: Path, report: Report, evidence: Mapping[str, bytes], page: str) -> None:
    """Replace an earlier report. At every moment, the report that is there has all its evidence."""
    stale = [file for file in _earlier_evidence(out) if file.relative_to(out).as_posix() not in evidence]
    for name, content in evidence.items():
        write_atomically(out / name, content)
    write_atomically(out / PAGE, page.encode())
    write_atomically(out / DATA, msgspec.json.format(msgspec.json.encode(report)), b"\n")
    for file in stale:
        with suppress(OSError):
            file.unlink()


def _earlier_evidence(out: Path) -> list[Path]:
    """Return the files that the last report cites, and that are still as it wrote them."""
    found = []
    with suppress(OSError, ValueError, msgspec.DecodeError):
        for cited in msgspec.json.decode((out / DATA).read_bytes(), type=_Earlier).findings:
            for name in filter(None, (cited.replay, cited.picture)):
                file = out / EVIDENCE / Path(name).name
                if file.is_file() and name == evidence_name(cited.code, file.read_bytes(), file.suffix):
                    found.append(file)
    return found
