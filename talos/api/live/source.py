"""The live source: reads come from what the game last published, and writes wait their turn in its queue."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, Literal, TypeVar, cast

import numpy as np

from talos import wire
from talos.api.control.desk import Desk
from talos.api.limits import Limits
from talos.api.live import editing, feeling, hands, moments, navigation, physical, present, restoring, sky, ui, ui_tree
from talos.api.live.numbers import shortest
from talos.api.live.pictures import Finish, Pictures
from talos.api.live.published import Published
from talos.api.live.publisher import Publisher
from talos.api.live.tracer import Tracer
from talos.api.live.tree import outline
from talos.api.source import FeelPage, FeelQuery, MeshQuery, Stamped, State, TracePage, TraceQuery, TreeQuery, UiQuery
from talos.errors import TalosError
from talos.game.blame import users_mistake
from talos.host.runner import Runner
from talos.wire import ApiError, no_such_entity
from talos.wire.ui_driving import UiRequest

T = TypeVar("T")
log = logging.getLogger(__name__)


@contextmanager
def _refused_as(code: Literal["bad_request", "internal"]) -> Iterator[None]:
    try:
        yield
    except ApiError:
        raise
    except TalosError as error:
        raise ApiError(code, str(error)) from None


class LiveSource:
    """A `QuerySource` over the game that `runner` drives. Make it on the game's thread."""

    def __init__(self, runner: Runner, limits: Limits | None = None) -> None:
        self._runner = runner
        self._game = runner.game
        self._patience = (limits or Limits()).patience
        self._publisher = Publisher(runner)
        self.feed = self._publisher.feed
        self._recorder = self._game.profiler.recorder
        self._tracer = Tracer(self._game, self.feed, self._publisher.scrubber)
        self._pictures = Pictures(self._game, self.feed)
        runner._on_picture = self._pictures.keep
        self._desk = Desk(runner, self._look, self._edit, self._publisher.publish_change, self._pictures.drawing)
        runner._on_reload.append(self._publisher.reloaded)
        self._details: Future[Any] | None = None
        self._waited_for_details = False

    def want_details(self) -> None:
        if self._waited_for_details:
            return
        if self._details is None:
            self._details = self._runner.submit(self._publisher.add_details)
        # A game that is too busy to answer costs the first readers this wait, and the later ones nothing.
        with suppress(TimeoutError, CancelledError):
            self._details.result(self._patience)
        self._waited_for_details = True

    def with_contacts(self) -> State:
        state = self.feed.state
        return state if state.contacts() is not None else self._ask(self._publisher.add_contacts)[1]

    def trace(self, query: TraceQuery) -> Stamped[TracePage]:
        stamp = self.feed.state.stamp
        return Stamped(self._tracer.trace.page(query, stamp.frame), stamp)

    def raycast(self, rays: Sequence[wire.RaycastRequest]) -> Stamped[list[wire.HitView | None]]:
        hits, state = self._ask(partial(physical.cast_all, self._game, rays, self._publisher.scrubber))
        return Stamped(hits, state.stamp)

    def path(self, request: wire.PathRequest) -> Stamped[wire.PathResult]:
        return self._look(partial(navigation.find, self._game, request))

    def navmesh(self, query: MeshQuery) -> Stamped[wire.NavMeshView]:
        describe, stamp = self._look(partial(navigation.survey, self._game, query))
        return Stamped(describe(), stamp)

    def feel(self, query: FeelQuery) -> Stamped[FeelPage]:
        if query.selector.components:
            self.want_details()
        ids = feeling.matching(self.feed.state, query.selector)

        def command() -> FeelPage:
            if query.at is not None:
                self.feed._state_at(query.at, 0)
            return feeling.feel(self._game, query, ids)

        page, stamp = self._look(command)
        return Stamped(page._replace(view=self._publisher.scrubber.unchanging(page.view)), stamp)

    def ui_tree(self, query: UiQuery) -> Stamped[wire.UiTreeView]:
        return self._look_at(query.at, partial(ui_tree.tree, self._game, query))

    def ui_screens(self, at: wire.StateStamp | None) -> Stamped[wire.UiScreensView]:
        return self._look_at(at, partial(ui.screens, self._game))

    def ui_schema(self) -> Stamped[dict[str, Any]]:
        return self._look(partial(ui.schema, self._game))

    def drive_ui(self, request: UiRequest | None) -> Stamped[wire.UiResponse]:
        return self._edit(partial(ui.drive, self._game, request))

    def component(self, id: str, name: str) -> Stamped[wire.ComponentView]:
        return self._look(partial(present.present, self._game, id, name, self._publisher.scrubber), [id])

    def capture(self, request: wire.CaptureRequest, at: wire.StateStamp | None) -> Stamped[wire.CaptureResponse]:
        def command() -> Finish:
            if at is not None:  # a tick may have come while this waited
                self.feed._state_at(at, 0)
            return self._pictures.take(request, self._advance)

        finish, state = self._ask(command, [request.entity] if isinstance(request, wire.ViewsCapture) else [])
        return Stamped(finish(), state.stamp)

    def last_picture(self) -> Stamped[bytes] | None:
        return self._pictures.last()

    def set_time(self, request: wire.TimeRequest) -> Stamped[wire.TimeResponse]:
        response, state = self._ask(partial(self._set_time, request))
        return Stamped(response, state.stamp)

    def send_input(self, request: wire.InputRequest) -> Stamped[wire.InputResponse]:
        named = hands.targets(request.actions)
        response, state = self._ask(partial(self._place, request.actions), named)
        return Stamped(response, state.stamp)

    def step(self, request: wire.StepRequest) -> Stamped[wire.StepResponse]:
        named = [*hands.targets(request.input), *request.entities]
        (placed, stepped, paused), state = self._ask(partial(self._step, request), named)
        # The ticks may have despawned one. They cannot be taken back, so it is left out rather than refused.
        entities = [entity for id in request.entities if (entity := state.entity(id)) is not None]
        frame = state.stamp.frame
        response = wire.StepResponse(frame=frame, paused=paused, stepped=stepped, input=placed, entities=entities)
        return Stamped(response, state.stamp)

    def input_state(self) -> Stamped[wire.InputStateView]:
        return self._look(partial(hands.routing, self._game))

    def load_scene(self, request: wire.SceneRequest) -> Stamped[wire.SceneResponse]:
        return self._edit(partial(editing.load_scene, self._game, request))

    def reload(self, request: wire.ReloadRequest) -> Stamped[wire.ReloadResponse]:
        return self._look(partial(editing.reload, self._runner, request))

    def set_camera(self, request: wire.CameraRequest) -> Stamped[wire.CameraResponse]:
        return self._look(partial(editing.set_camera, self._game, request))

    def environment(self) -> Stamped[wire.EnvironmentView]:
        return self._look(partial(sky.show, self._game))

    def set_environment(self, request: wire.EnvironmentRequest) -> Stamped[wire.EnvironmentResponse]:
        ask = self._edit if sky.parts_of(request) else self._look  # so that a mere report keeps the stamp
        return ask(partial(sky.change, self._game, request))

    def set_component(self, id: str, request: wire.SetRequest) -> Stamped[wire.EditResponse]:
        return self._edit(partial(editing.set_component, self._game, id, request), [id])

    def spawn(self, request: wire.SpawnRequest) -> Stamped[wire.EditResponse]:
        return self._edit(partial(editing.spawn, self._game, request), [request.parent] if request.parent else [])

    def despawn(self, id: str) -> Stamped[wire.EditResponse]:
        return self._edit(partial(editing.despawn, self._game, id), [id])

    def resources(self) -> Stamped[wire.ResourcesView]:
        return self._look(partial(editing.resources, self._game, self._publisher.scrubber))

    def set_resources(self, request: wire.ResourcesRequest) -> Stamped[wire.ResourcesView]:
        return self._edit(partial(editing.set_resources, self._game, request, self._publisher.scrubber))

    def teleport(self, id: str, request: wire.TeleportRequest) -> Stamped[wire.TeleportResponse]:
        return self._edit(partial(self._teleport, id, request), [id])

    def snapshot(self) -> Stamped[wire.WorldStateBody]:
        scrub = self._publisher.scrubber
        with _refused_as("internal"):
            moment, state = self._ask(partial(moments.Moment.of, self._game, scrub))
        return Stamped(moments.show(moment, scrub, self.feed._give_way), state.stamp)

    def restore(self, state: wire.WorldStateBody) -> Stamped[wire.RestoreResponse]:
        with _refused_as("bad_request"):
            restore = restoring.prepare(state)
        return self._edit(partial(restore, self._game))

    def state_hash(self) -> Stamped[wire.HashView]:
        with _refused_as("internal"):
            snapshot, state = self._ask(self._game.snapshot)
        return Stamped(wire.HashView(snapshot.digest(), snapshot.frame), state.stamp)

    def tree(self, query: TreeQuery) -> Stamped[wire.TreeView]:
        if query.components:
            self.want_details()
        state = cast(Published, self.feed.state)
        return Stamped(outline(state, query), state.stamp)

    def rewindable(self) -> Stamped[wire.RewindView]:
        history = self._game.history
        return self._look(lambda: wire.RewindView(history.earliest, self._game.frame, history.latest))

    def rewind(self, request: wire.RewindRequest) -> Stamped[wire.RewindResponse]:
        return self._edit(partial(self._rewind, request))

    def stop(self) -> None:
        self._runner.stop()

    def _look(self, command: Callable[[], T], named: Iterable[str] = ()) -> Stamped[T]:
        """Answer with what a command returns. One that raises `TalosError` is a bad request."""
        with _refused_as("bad_request"):
            result, state = self._ask(command, named)
        return Stamped(result, state.stamp)

    def _look_at(self, at: wire.StateStamp | None, read: Callable[[], T]) -> Stamped[T]:
        """Answer with a finite copy of what is read. With `at`, refuse unless the game is still in that state."""

        def command() -> T:
            if at is not None:
                self.feed._state_at(at, 0)
            return read()

        view, stamp = self._look(command)
        return Stamped(self._publisher.scrubber.unchanging(view), stamp)

    def _edit(self, change: Callable[[], T], named: Iterable[str] = ()) -> Stamped[T]:
        """Answer with what a change returns, once it is published."""

        def command() -> T:
            result = change()
            self._publisher.note_change()
            return result

        return self._look(command, named)

    def _ask(self, command: Callable[[], T], named: Iterable[str] = ()) -> tuple[T, State]:
        """Run `command` on the game's thread if every id in `named` exists. Return its result and the state it left."""
        state = self.feed.state
        for id in named:
            if id not in state:
                raise no_such_entity(id)
        future = self._runner.submit(partial(self._carry_out, command, named))
        with suppress(CancelledError):
            self._wait_for(future)
        if future.cancel():  # false once the game has taken it, and then it may run for as long as it needs
            message = (
                f"the game did not take this command within {self._patience:g} s, so it was dropped; send it again"
            )
            raise ApiError("timeout", message)
        return future.result()

    def _wait_for(self, future: Future[Any]) -> None:
        """A picture can take seconds, as a first one compiles shaders, and that is not held against the next caller."""
        while True:
            with suppress(TimeoutError):
                future.exception(self._patience)
                return
            if not self._pictures.delayed(self._patience):
                return

    def _carry_out(self, command: Callable[[], T], named: Iterable[str]) -> tuple[T, State]:
        for id in named:
            if id not in self._game:  # it was despawned while the command waited
                raise no_such_entity(id)
        try:
            result = command()
        finally:
            self._publisher.publish_if_changed()
            self._tracer.catch_up()
        return result, self.feed.state

    def _teleport(self, id: str, request: wire.TeleportRequest) -> wire.TeleportResponse:
        landed = self._game[id].teleport(request.position, request.yaw)
        return wire.TeleportResponse(id, tuple(shortest(np.array(landed, np.float32)).tolist()), self._game.frame)

    def _rewind(self, request: wire.RewindRequest) -> wire.RewindResponse:
        (self._game.history.redo if request.redo else self._game.rewind)(request.frame)
        return wire.RewindResponse(True, self._game.frame)

    def _set_time(self, request: wire.TimeRequest) -> wire.TimeResponse:
        runner = self._runner
        if request.scale is not None:
            runner.scale = request.scale
        if request.paused is not None:
            runner.paused = request.paused
        stepped = self._advance(request.step or 0)
        return wire.TimeResponse(runner.scale, runner.paused, self._game.frame, self._game.dt, stepped)

    def _advance(self, ticks: int) -> int:
        try:
            return self._runner._advance(ticks)
        except Exception as error:
            message = users_mistake(error, self._game.project.root)
            if message is None:
                raise
            log.error("Error: %s (at frame %d; the server goes on)", message, self._game.frame)
            raise ApiError("internal", f"frame {self._game.frame} did not finish: {message}") from error

    def _place(self, events: tuple[wire.InputEvent, ...]) -> wire.InputResponse:
        if events:
            self._publisher.note_change()  # queued input is part of a snapshot
        return hands.place(self._game, events)

    def _step(self, request: wire.StepRequest) -> tuple[wire.InputResponse | None, int, bool]:
        if request.entities:
            self._publisher.add_details()
        placed = self._place(request.input) if request.input else None
        return placed, self._advance(request.step), self._runner.paused
