"""Presence in its compact form. It mirrors `protocol/src/frame/presence.rs`, and docs/presence.md has the layout."""

from __future__ import annotations

import struct
from typing import Any

from ._frames import _BitReader, _unzigzag

END, MOVE, CURSOR, NO_CURSOR, DRAFT, NO_DRAFT, VIEW = range(7)


def _floats(reader: _BitReader, *names: str) -> dict[str, float]:
    return {name: struct.unpack("<d", struct.pack("<II", reader.bits(32), reader.bits(32)))[0] for name in names}


def _selection(reader: _BitReader) -> list[int]:
    ids: list[int] = []
    while length := reader.varint():
        first = reader.varint()
        ids.extend(range(first, first + length))
    return ids


class PresenceDecoder:
    """Turns one connection's presence messages into the events that they stand for."""

    def __init__(self) -> None:
        # Both are by colour.
        self._members: dict[int, str] = {}
        self._cursors: dict[int, dict[str, float]] = {}

    def note(self, event: dict[str, Any]) -> None:
        """Learns who has which colour."""
        if event["type"] in ("welcome", "snapshot"):
            self._members = {member["colour"]: member["id"] for member in event["members"]}
        elif event["type"] == "member":
            self._members[event["member"]["colour"]] = event["member"]["id"]

    def read(self, data: bytes) -> dict[str, Any]:
        reader, colour = _BitReader(data), 0
        changes: dict[int, dict[str, Any]] = {}
        while (tag := reader.bits(3)) != END:
            colour += _unzigzag(reader.varint())
            change = changes.setdefault(colour, {"member": self._members[colour]})
            if tag == MOVE:
                step, last = 2.0 ** _unzigzag(reader.varint()), self._cursors[colour]
                moved = {axis: last[axis] + step * _unzigzag(reader.bits(7)) for axis in "xy"}
                change["cursor"] = self._cursors[colour] = moved
            elif tag == CURSOR:
                change["cursor"] = self._cursors[colour] = _floats(reader, "x", "y")
            elif tag == NO_CURSOR:
                change["cursor"] = None
            elif tag in (DRAFT, NO_DRAFT):
                change["draft"] = reader.varint() if tag == DRAFT else None
            elif tag == VIEW:
                change["view"] = _floats(reader, "x", "y", "width", "height")
            else:
                change["selection"] = _selection(reader)
        return {"type": "presence", "members": list(changes.values())}
