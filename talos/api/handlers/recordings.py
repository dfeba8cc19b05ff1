"""The routes that read what has been recorded: the trace, and the flight recorder."""

import re

from msgspec import Raw

from talos.api.handlers import parameters
from talos.api.handlers.call import Call, Reply
from talos.api.source import TraceQuery
from talos.core.flight.frames import summarize
from talos.core.flight.recorder import FlightRecorder, NothingRecordedError
from talos.errors import TalosError
from talos.wire import ApiError, ProfileView

_TRACE_FRAMES = 60
_PROFILE_FRAMES = 120
_CAPTURE_ID = re.compile(r"(?!\.+$)[A-Za-z0-9._-]+")
_NO_RECORDER = "this source has no flight recorder; profile a game that talos run serves"


def trace(call: Call) -> Reply:
    query = TraceQuery(_frames(call, _TRACE_FRAMES), parameters.count(call.request, "before"))
    page, stamp = call.source.trace(query)
    return Reply(Raw(page.json), stamp, (("x-argus-trace-truncated", str(page.truncated)),) if page.truncated else ())


def profile(call: Call) -> Reply:
    count, recorder = _frames(call, _PROFILE_FRAMES), _recorder(call)
    if recorder is None:
        return call.reply(ProfileView(False, why=_NO_RECORDER))
    if recorder._why_off:
        return call.reply(ProfileView(False, why=recorder._why_off))
    frames = recorder._last_frames(count)
    return call.reply(ProfileView(True, len(frames), summarize(frames)))


def save_capture(call: Call) -> Reply:
    recorder = _recorder(call)
    if recorder is None:
        raise ApiError("at_capacity", _NO_RECORDER)
    call.exact_jobs.take()
    try:
        return call.reply(recorder.capture())
    except NothingRecordedError as error:
        raise ApiError("at_capacity", str(error)) from None
    except TalosError as error:
        raise ApiError("at_capacity", f"{error}, which TALOS_PROFILE_DIR names") from None
    finally:
        call.exact_jobs.release()


def captures(call: Call) -> Reply:
    recorder = _recorder(call)
    return call.reply(recorder._captures.kept() if recorder else [])


def capture(call: Call) -> Reply:
    id, recorder = call.path["id"], _recorder(call)
    if not _CAPTURE_ID.fullmatch(id):
        raise ApiError("bad_request", f'a capture\'s `id` is letters, digits, "-", "_" and ".", not "{id}"')
    found = recorder._captures.read(id) if recorder else None
    if found is None:
        raise ApiError("not_found", f'no capture with id "{id}"; GET /profile/captures lists those that are kept')
    return call.reply(Raw(found))


def _frames(call: Call, default: int) -> int:
    count = parameters.count(call.request, "frames")
    return default if count is None else count


def _recorder(call: Call) -> FlightRecorder | None:
    """A source without a recorder is not a 501: it says that it is not recording."""
    return getattr(call.source, "_recorder", None)
