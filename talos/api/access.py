"""Who may reach a server and what they may do there, as its launcher declares it."""

import re
from ipaddress import ip_address
from pathlib import Path

from msgspec import Struct

from talos.errors import TalosError, suggest
from talos.wire import CAPABILITIES, SessionDevices, SessionKind

LOOPBACK = "127.0.0.1"

_AT_MOST: dict[str, tuple[str, ...]] = {
    "test": CAPABILITIES,
    "preview": ("camera", "capture", "input", "observe"),
    "human-play": ("capture", "observe", "snapshot-read"),
}
_IDS = {
    "session_id": ("ses_[0-9a-f]{32}", '"ses_" and 32 lower-case hex digits'),
    "project_id": ("(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "a UUID, with its hyphens"),
    "artifact_id": ("art_[0-9a-f]{64}", '"art_" and 64 lower-case hex digits'),
    "job_id": ("job_[0-9a-f]{32}", '"job_" and 32 lower-case hex digits'),
}


class ManagedSession(Struct, frozen=True):
    """The session that a server is started for. Both lists of capabilities are capped by what its `kind` allows."""

    session_id: str
    kind: SessionKind
    capabilities: tuple[str, ...] = CAPABILITIES
    anonymous_capabilities: tuple[str, ...] = ("observe",)
    project_id: str | None = None
    artifact_id: str | None = None
    job_id: str | None = None
    devices: SessionDevices = SessionDevices()

    def __post_init__(self) -> None:
        for field, (pattern, shape) in _IDS.items():
            value = getattr(self, field)
            if (value is not None or field == "session_id") and not re.fullmatch(pattern, str(value)):
                raise TalosError(f'{_flag(field)} "{value}" is malformed; give {shape}')
        if self.kind not in _AT_MOST:
            raise TalosError(f"a session needs a kind; give --session-kind as one of {', '.join(_AT_MOST)}")
        if self.kind == "test" and self.job_id is None:
            raise TalosError(f"a test session belongs to a job; give --job-id as {_IDS['job_id'][1]}")
        if self.kind == "test" and self.devices != SessionDevices():
            raise TalosError("a test session opens no window, gamepad or audio device; declare none, or use a preview")
        for field in ("capabilities", "anonymous_capabilities"):
            _check_capabilities(_flag(field), getattr(self, field))

    def _granted(self, holder: bool) -> tuple[str, ...]:
        """Return what a request may do with the session's nonce, or without it."""
        asked = self.capabilities if holder else self.anonymous_capabilities
        return tuple(name for name in _AT_MOST[self.kind] if name in asked)


class Access(Struct, frozen=True):
    """With no `session` a server is standalone. With a `token_file` it makes a token, and writes it there."""

    session: ManagedSession | None = None
    token_file: Path | None = None
    bind: str = LOOPBACK

    def __post_init__(self) -> None:
        try:
            ip_address(self.bind)
        except ValueError:
            raise TalosError(f'--bind "{self.bind}" is not an IP address; give one such as {LOOPBACK}') from None
        if self.bind != LOOPBACK and self.token_file is None:
            raise TalosError(f"--bind {self.bind} would let whoever reaches it drive the game; add --token-file FILE")


def _flag(field: str) -> str:
    return "--" + field.replace("_", "-")


def _check_capabilities(flag: str, names: tuple[str, ...]) -> None:
    if isinstance(names, str):
        raise TalosError(f'{flag} is one string, "{names}"; give a tuple of names')
    for name in names:
        if name not in CAPABILITIES:
            raise TalosError(f'{flag} has no capability "{name}"' + suggest(name, CAPABILITIES))
        if names.count(name) > 1:
            raise TalosError(f'{flag} lists "{name}" twice; list it once')
