"""Every method of the control channel, in one table."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from msgspec import Struct, structs

from talos.api.control import params, shots
from talos.api.control.drag import Gesture
from talos.api.control.leases import Lease
from talos.api.http.guard import Caller
from talos.errors import TalosError
from talos.version import VERSION
from talos.wire import CONTROL_VERSION, LEASE_HEADER, ApiError, Capability

if TYPE_CHECKING:
    from talos.api.control.channel import Control

P = TypeVar("P", bound=Struct)
Result = dict[str, object]
Work = Callable[[], Result]


class Call(NamedTuple):
    """One request. `connection` stands for the socket that it came on."""

    control: Control
    connection: object
    caller: Caller
    given: dict[str, str]

    def read(self, shape: type[P]) -> P:
        return params.read(self.given, shape)

    def lease(self, id: str) -> Lease:
        return self.control.leases.renew(self.connection, id)


class Method(NamedTuple):
    """`handler` runs on the sockets' thread, in the order of arrival. If it would wait, it returns the rest as work."""

    needs: tuple[Capability, ...]
    handler: Callable[[Call], Result | Work]
    token: bool = False


def _status(call: Call) -> Result:
    control = call.control
    lease = control.leases.current()
    return {
        "service": "talos",
        "version": VERSION,
        "pid": os.getpid(),
        "protocolVersion": CONTROL_VERSION,
        "authentication": "token-file",
        "tokenFile": control.secret.file(),
        "methods": ",".join(METHODS),
        "leased": lease is not None,
        **({} if lease is None else {"leaseAgent": lease.agent, "leaseTask": lease.task}),
    }


def _activate(call: Call) -> Work:
    def work() -> Result:
        call.control.desk.activate()
        return {"status": "activated"}

    return work


def _set_frame(call: Call) -> Work:
    asked = structs.asdict(call.read(params.Frame))
    if not (changes := {name: value for name, value in asked.items() if isinstance(value, int)}):
        raise TalosError("there is nothing to set; give any of x, y, width and height")
    return partial(call.control.desk.frame, **changes)


def _begin(call: Call) -> Result:
    asked, desk, session = call.read(params.Begin), call.control.desk, call.caller.guard._session
    if asked.protocol_version is None:
        raise TalosError(f'`protocolVersion` is missing; send "{CONTROL_VERSION}", as status gives it')
    if session is not None and "time" in session._granted(True) + session._granted(False):
        call.caller.require(("time",), "drive.begin")  # a lease takes the clock from whoever may have it
    lease = Lease(
        call.connection,
        asked.agent,
        asked.task,
        asked.ttl_seconds,
        lambda held: desk.later(lambda: held.let_go(desk.game)),
    )
    call.control.leases.begin(lease)
    return {**_about(lease), "header": LEASE_HEADER}


def _about(lease: Lease) -> Result:
    return {"status": "held", "leaseId": lease.id, "ttlSeconds": lease.seconds}


def _release(call: Call) -> Result:
    asked = call.read(params.Release)
    call.control.leases.end(call.lease(asked.lease_id))
    return {"status": "released", "leaseId": asked.lease_id, "outcome": asked.outcome}


def _drag(call: Call) -> Work:
    asked = call.read(params.Drag)
    lease = call.lease(asked.lease_id)
    for other in tuple(lease.gestures):
        raise TalosError(f'the pointer is busy with "{other}"; wait for its answer, or cancel it')
    gesture = Gesture(call.control.desk, asked.source, asked.to)
    lease.gestures[asked.operation_id] = gesture.cancel  # now, so that a cancel sent right behind this finds it

    def work() -> Result:
        try:
            with call.control.leases.driving(lease.id, None):
                return {"status": "finished", "operationId": asked.operation_id, "dropped": gesture.run()}
        finally:
            del lease.gestures[asked.operation_id]

    return work


def _cancel(call: Call) -> Result:
    asked = call.read(params.Operation)
    if (cancel := call.lease(asked.lease_id).gestures.get(asked.operation_id)) is None:
        raise ApiError("not_found", f'no operation "{asked.operation_id}" is running; it may have finished already')
    cancel()
    return {"status": "cancelled", "operationId": asked.operation_id}


def _screenshot(call: Call, part: bool = False) -> Work:
    output, region = call.read(params.Screenshot).output, call.read(params.Region) if part else None
    return partial(shots.screenshot, call.control.desk, output, region)


def _record(call: Call, part: bool = False) -> Work:
    return partial(call.control.recordings.start, call.read(params.Record), call.read(params.Region) if part else None)


METHODS = {
    "ping": Method((), lambda call: {"status": "ok"}),
    "status": Method((), _status),
    "permissions.snapshot": Method((), lambda call: call.control.desk.devices),
    "permissions.request": Method((), lambda call: call.control.desk.devices),
    "app.activate": Method(("input",), _activate),
    "window.getFrame": Method((), lambda call: call.control.desk.frame),
    "window.setFrame": Method(("input",), _set_frame),
    "drive.begin": Method(("input",), _begin, token=True),
    "drive.touch": Method(("input",), lambda call: _about(call.lease(call.read(params.Leased).lease_id))),
    "drive.release": Method(("input",), _release),
    "workspace.drag": Method(("input",), _drag),
    "workspace.cancelOperation": Method(("input",), _cancel),
    "capture.screenshotAppWindow": Method(("capture",), _screenshot, token=True),
    "capture.screenshotRegion": Method(("capture",), partial(_screenshot, part=True), token=True),
    "capture.screenshotScreen": Method(("capture",), _screenshot, token=True),
    "capture.recordAppWindow": Method(("capture",), _record, token=True),
    "capture.recordRegion": Method(("capture",), partial(_record, part=True), token=True),
}

# Methods that clients of desktop agents know, and what to use instead.
DESKTOP_ONLY = {
    **dict.fromkeys(("settings.openAccessibility", "settings.openScreenRecording"), "permissions.snapshot"),
    **dict.fromkeys(("drape", "raise-window", "window-order"), "app.activate or window.setFrame"),
    "workspace.dragFile": "workspace.drag",
}
