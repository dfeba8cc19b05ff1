"""The two ways to a served game, and the handshake that both end with."""

import os
import secrets
import uuid
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from talos.client.connection import Connection
from talos.client.errors import RefusedError
from talos.client.game import RemoteGame
from talos.client.process import GameProcess
from talos.client.values import many
from talos.errors import TalosError
from talos.wire import API_VERSION, CAPABILITIES, SessionHandshake, SessionKind

File = str | os.PathLike[str]


def launch(
    path: File = ".",
    *,
    seed: int | None = None,
    paused: bool = True,
    window: bool = False,
    session: SessionKind | None = "test",
    capabilities: Iterable[str] = CAPABILITIES,
    token_file: File | None = None,
    flags: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
    startup: float = 300.0,
    timeout: float = 120.0,
) -> RemoteGame:
    """Start a project, a scene or a Python file as a process, on free ports. It never outlives this process.

    It is a managed session of that kind, or with None a standalone server. `flags` are more of `talos run`'s.
    `startup` bounds the wait for it to load and compile, and `timeout` that for each answer, in seconds.
    """
    if not isinstance(path, str | os.PathLike):
        raise TalosError(f"launch takes the path of a project, a scene or a Python file, not {path!r}")
    if window and session == "test":
        raise TalosError("a test session opens no window; to watch the game, pass session=None too")
    game = Path(path).absolute()
    arguments = ["run", str(game), "--serve", "--port=0", "--ws-port=0"]
    arguments += ["--paused"] * bool(paused) + ["--headless"] * (not window)
    arguments += [] if seed is None else [f"--seed={seed}"]
    arguments += [] if token_file is None else [f"--token-file={os.fspath(token_file)}"]
    arguments += [] if session is None else _session_flags(game, session, capabilities)
    process = GameProcess([*arguments, *map(str, many(flags))], env)
    try:
        ready = process.handshake(startup)
        token = None if token_file is None else _read_token(token_file)[1]
        api = Connection(ready.endpoints.http, timeout=timeout)
        api._post_mortem = process._post_mortem
        return RemoteGame(api, _shake_hands(api, ready.session_id, ready.nonce, ready.pid, token), process)
    except BaseException:
        process.close()
        raise


def attach(
    address: str | int | SessionHandshake | None = None,
    *,
    session_id: str | None = None,
    nonce: str | None = None,
    token: str | None = None,
    token_file: File | None = None,
    timeout: float = 120.0,
) -> RemoteGame:
    """Connect to a game that is being served, and that goes on after `close`.

    `address` is a port, a URL, or the launcher's `handshake`, which holds the session's id and nonce too.
    Without one it is the port in `token_file`, or else 7700. Without its nonce a managed session is only observed.
    """
    pid = None
    if token_file is not None:
        if token is not None:
            raise TalosError("attach takes a token or a token_file, not both")
        port, token = _read_token(token_file)
        address = port if address is None else address
    if isinstance(address, SessionHandshake):
        session_id, nonce, pid = session_id or address.session_id, nonce or address.nonce, address.pid
        address = address.endpoints.http
    api = Connection("127.0.0.1" if address is None else address, timeout=timeout)
    return RemoteGame(api, _shake_hands(api, session_id, nonce, pid, token))


def _session_flags(game: Path, kind: str, capabilities: Iterable[str]) -> list[str]:
    flags = [
        f"--session-id=ses_{secrets.token_hex(16)}",
        f"--session-kind={kind}",
        f"--project-id={uuid.uuid5(uuid.NAMESPACE_URL, game.resolve().as_uri())}",
        f"--artifact-id=art_{secrets.token_hex(32)}",  # files on disk may change, so no two launches claim the same
        f"--capabilities={','.join(map(str, many(capabilities)))}",
    ]
    return flags + [f"--job-id=job_{secrets.token_hex(16)}"] * (kind == "test")


def _shake_hands(
    api: Connection, session_id: str | None, nonce: str | None, pid: int | None, token: str | None
) -> SessionHandshake:
    """Make sure that `api` reaches the game that was meant. Nothing else is sent before that, nor is the token."""
    identity = {"x-argus-session": session_id, "x-argus-nonce": nonce}
    api.headers |= {name: value for name, value in identity.items() if value is not None}
    try:
        found = api.get("/session", SessionHandshake)
        if found.version.split(".")[0] != API_VERSION.split(".")[0]:
            raise TalosError(f"{api.url} speaks API {found.version}, and this client {API_VERSION}; use one Talos")
        held = {"session": (session_id, found.session_id), "nonce": (nonce, found.nonce), "pid": (pid, found.pid)}
        for name, (wanted, served) in held.items():
            if wanted not in (None, served):
                message = f"{api.url} is served by another game now (its {name} differs); ask its launcher again"
                raise RefusedError(message, 409, "session_mismatch", {"mismatch": name})
    except BaseException:
        api.close()
        raise
    if found.nonce is not None and found.session_id is not None:
        api.headers["x-argus-session"] = found.session_id  # for a caller who was handed the nonce alone
    if token is not None:
        api.headers["Authorization"] = f"Bearer {token}"
    return found


def _read_token(path: File) -> tuple[int, str]:
    try:
        port, token = Path(path).read_text(encoding="utf-8-sig").split()
        return int(port), token
    except OSError as error:
        raise TalosError(f"{path}: cannot read it: {error.strerror}; talos run --token-file writes it") from None
    except ValueError:
        raise TalosError(f"{path} is not a token file, which holds a port and a token on a line each") from None
