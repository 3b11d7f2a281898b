"""A member of a live room."""

from __future__ import annotations

import copy
import weakref
from collections import deque
from collections.abc import Iterator
from typing import Any, Literal

from typing_extensions import Self

from . import types
from ._connection import Connection, Event
from ._errors import Error
from ._frames import Frame, FrameDecoder, MassState
from ._http import Http
from ._scene import Scene

FrameFormat = Literal["json", "binary", "none"]
DriveKey = Literal["left", "right", "up", "down", "action"]

MOST_UNREAD_EVENTS = 10_000


def as_one(commands: tuple[types.Command, ...]) -> types.Command:
    for command in commands:
        if isinstance(command, list | tuple):
            raise TypeError("give commands as separate arguments; put * before a list of them")
    return commands[0] if len(commands) == 1 else {"type": "batch", "commands": commands}


def _states(masses: list[Event]) -> dict[int, MassState]:
    return {it["id"]: MassState(it["x"], it["y"], it["vx"], it["vy"]) for it in masses}


class _Subscription:
    def __init__(self, kinds: tuple[str, ...]) -> None:
        self.kinds = kinds
        self.events: deque[Event] = deque()
        self.has_overflowed = False

    def add(self, event: Event) -> None:
        if not self.kinds or event["type"] in self.kinds:
            self.has_overflowed |= len(self.events) >= MOST_UNREAD_EVENTS
            if not self.has_overflowed:
                self.events.append(copy.deepcopy(event))


class Member:
    """Someone in a room, whom the others see. It follows the room and reconnects in the background, until `close`."""

    me: types.Member
    """This member's id, name and role."""
    token: str
    """The secret with which a later `join` is the same member, with the same undo history."""
    status: types.Status
    """Whether the room is running, and whether it has blown up."""
    members: dict[str, types.Member]
    """Everyone in the room, by id."""

    def __init__(self, http: Http, room: str, hello: Event) -> None:
        self._scene = Scene()
        self._decoder = FrameDecoder()
        self._frame: Frame | None = None
        self._has_frames = hello["frames"] != "none"
        self._measure: Event | None = None
        self._subscriptions: weakref.WeakSet[_Subscription] = weakref.WeakSet()
        self._connection = Connection(http, room, hello, self._receive)
        self._connection.open()

    def send(self, *commands: types.Command) -> types.Outcome:
        """Applies the commands exactly once, as one edit, and returns when that is stored.

        The outcome of several commands has each one's in `results`.
        """
        return self._connection.command(as_one(commands))

    @property
    def scene(self) -> Scene:
        """A copy of the room's scene, with each mass where it was last edited or at rest. `frames` has the motion."""
        with self._connection.changed:
            return self._scene.copy()

    def frames(self, timeout: float | None = None) -> Iterator[Frame]:
        """The latest frame, and then each newer one. A slow loop skips frames, and so never falls behind.

        A room sends none while nothing moves. The loop ends after `timeout` seconds without one.
        """
        if not self._has_frames:
            raise ValueError('this member joined with frames="none"')
        last = None

        def newer() -> list[Frame]:
            # In a list, since the frame of an empty room is false.
            return [] if self._frame is None or self._frame is last else [self._frame]

        while found := self._connection.wait_for(newer, timeout):
            (last,) = found
            yield last

    def events(self, *kinds: str, timeout: float | None = None) -> Iterator[Event]:
        """The room's events from this call on, or only those with these types, such as `changed`.

        The loop ends after `timeout` seconds without one.
        """
        subscription = _Subscription(kinds)
        with self._connection.changed:
            self._subscriptions.add(subscription)

        def read() -> Iterator[Event]:
            while self._connection.wait_for(lambda: subscription.events or subscription.has_overflowed, timeout):
                if not subscription.events:
                    raise Error("limit", f"more than {MOST_UNREAD_EVENTS} events were left unread")
                yield subscription.events.popleft()

        return read()

    def drag(self, x: float, y: float) -> None:
        """Moves the pointer, after a `grab`, `carry` or `tug` command. A reconnect lets go."""
        self._connection.tell({"type": "drag", "x": x, "y": y})

    def hold(self, *keys: DriveKey) -> None:
        """Holds these keys and no others, after a `take` command. A reconnect gives the machine up."""
        self._connection.tell({"type": "keys", "held": keys})

    def measure(self, *probes: str | tuple[str, types.Target]) -> None:
        """Asks for `readings` events of these probes, such as `"kinetic"` or `("force", "cord")`."""
        listed = [{"quantity": it} if isinstance(it, str) else {"quantity": it[0], "id": it[1]} for it in probes]
        self._measure = {"type": "measure", "probes": listed}
        self._connection.tell(self._measure)

    def close(self) -> None:
        """Leaves the room."""
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Member {self.me['name']!r} role={self.me['role']}>"

    def _mass_id(self, mass: types.Target) -> int:
        with self._connection.changed:
            return self._scene._mass_id(mass)

    def _receive(self, event: Event | bytes) -> None:
        if isinstance(event, bytes):
            self._frame = Frame(*self._decoder.read(event), self._mass_id)
        elif event["type"] == "frame":
            self._frame = Frame(event["time"], _states(event["masses"]), self._mass_id)
        else:
            self._follow(event)
            for subscription in self._subscriptions:
                subscription.add(event)

    def _follow(self, event: Event) -> None:
        kind = event["type"]
        if kind == "welcome":
            self.me, self.token = event["you"], event["token"]
            if self._measure:
                self._connection.tell(self._measure)
        # `members` is replaced and never changed, since another thread may be looping over it.
        if kind in ("welcome", "snapshot"):
            self._scene, self.status = Scene.from_json(event["scene"]), event["status"]
            self.members = {member["id"]: member for member in event["members"]}
        elif kind in ("changed", "objects_changed"):
            for change in event["changes"]:
                self._scene._apply(change)
            # So that a script finds the mass that it has just added, before the room's next frame comes.
            added = [mass for it in event["changes"] if it["type"] == "add" for mass in it.get("masses", [])]
            if added and self._frame is not None:
                self._frame = self._frame._with(_states(added))
        elif kind == "status":
            status: Any = {name: value for name, value in event.items() if name != "type"}
            self.status = status
        elif kind == "member":
            self.members = self.members | {event["member"]["id"]: event["member"]}
        elif kind == "left":
            self.members = {id_: member for id_, member in self.members.items() if id_ != event["member"]}
        self.me = self.members.get(self.me["id"], self.me)
