"""The routes that answer with pictures."""

from msgspec.structs import replace

from talos import wire
from talos.api.handlers import parameters
from talos.api.handlers.call import Call, Reply
from talos.api.source import Stamped
from talos.wire import ApiError

PNG = "image/png"


def capture(call: Call) -> Reply:
    request, params = call.body, call.request.params
    many = isinstance(request, wire.ClipCapture | wire.ViewsCapture)
    if isinstance(request, wire.ClipCapture):
        call.caller.require(("time",), "POST /capture of a clip")
    if (form := params.get("format", "png")) not in ("json", "png"):
        raise ApiError("bad_request", f'`format` is "json" or "png", not "{form}"')
    ui_only = params.get("ui_only") in ("", "1", "true", "yes", "on")
    if ui_only or "node" in params:
        if not isinstance(request, wire.FrameCapture | wire.AtCapture):
            raise ApiError("bad_request", '`ui_only` and `node` go with a capture of kind "frame" or "at"')
        if isinstance(node := params.get("node", request.node), list):
            raise ApiError("bad_request", "a picture is cropped to one `node`; ask for each in turn")
        request = replace(request, ui_only=ui_only or request.ui_only, node=node)
    response, stamp = _take(call, request, parameters.wanted_stamp(call.request))
    return Reply(response, stamp) if many or form == "json" else Reply(response.frames[0].png, stamp, media=PNG)


def last_frame(call: Call) -> Reply:
    if call.request.params.get("fresh") in ("1", "true", "yes"):
        response, stamp = _take(call, wire.FrameCapture(), None)
        png = response.frames[0].png
    elif last := call.source.last_picture():
        png, stamp = last
    else:
        raise ApiError("not_found", "nothing has been drawn yet; GET /frame.png?fresh=1 or POST /capture draws now")
    return Reply(png, stamp, (("x-argus-live-frame", str(call.source.feed.state.stamp.frame)),), PNG)


def _take(call: Call, request: wire.CaptureRequest, at: wire.StateStamp | None) -> Stamped[wire.CaptureResponse]:
    call.exact_jobs.take()
    try:
        if at is not None:
            call.source.feed._state_at(at, call.limits.patience)
        return call.source.capture(request, at)
    finally:
        call.exact_jobs.release()
