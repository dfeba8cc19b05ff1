"""The route that measures how a game feels."""

from talos.api.handlers import parameters
from talos.api.handlers.call import Call, Reply, state_for
from talos.api.handlers.reads import paging
from talos.api.source import FeelQuery
from talos.errors import TalosError
from talos.feel.asking import Asked
from talos.wire import ApiError


def feel(call: Call) -> Reply:
    request = call.request
    try:
        asked = Asked.of(parameters.words(request, "section"), parameters.words(request, "fields"))
    except TalosError as error:
        raise ApiError("bad_request", str(error)) from None
    query = FeelQuery(asked, parameters.entity_filters(request), parameters.wanted_stamp(request))
    state_for(call)  # waits for a state that `at` names and is yet to come
    page, stamp = call.source.feel(query)
    return Reply(page.view, stamp, paging(page.total, page.next_cursor))
