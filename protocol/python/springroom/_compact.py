"""The messages of a compact connection. `docs/compact.md` gives the layout byte by byte."""

from __future__ import annotations

import json
import struct
from itertools import accumulate, cycle, islice
from typing import Any

from ._presence import PresenceDecoder

Event = dict[str, Any]

# The first byte of a binary message.
FRAME, EVENT, EVENT_PIECE, PRESENCE = 0, 1, 2, 3
# What a column says of each row. Higher codes repeat the later of its values.
ABSENT, NEW_NUMBER, NEW_VALUE, FIRST_REPEAT = 0, 1, 2, 3


class Assembler:
    """Turns one connection's messages into the events and frames that a connection which is not compact gets."""

    def __init__(self) -> None:
        # A server from before the compact messages sends bare frames.
        self._is_compact = False
        self._pieces = bytearray()
        self._without_scene: Event = {}
        self._presence = PresenceDecoder()

    def read(self, message: str | bytes) -> Event | bytes | None:
        """None for a message that completes nothing, or is of an unknown kind."""
        if isinstance(message, str):
            return self._assemble(json.loads(message))
        if not self._is_compact:
            return message
        if message[0] == FRAME:
            return message[1:]
        if message[0] == PRESENCE:
            return self._presence.read(message[1:])
        if message[0] in (EVENT, EVENT_PIECE):
            self._pieces += message[1:]
        if message[0] != EVENT:
            return None
        whole, self._pieces = self._pieces, bytearray()
        return self._assemble(read_event(bytes(whole)))

    def _assemble(self, event: Event) -> Event | None:
        self._presence.note(event)
        if event["type"] == "welcome":
            self._is_compact = event.get("compact", False)
        if event["type"] == "scene":
            return self._without_scene | {"scene": event["scene"]}
        if event["type"] in ("welcome", "snapshot") and "scene" not in event:
            self._without_scene = event
            return None
        return event


def read_event(data: bytes) -> Event:
    reader = _TableReader(data)
    heading = json.loads(reader.take(reader.varint()))
    event: Event = heading["event"]
    for table in heading["tables"]:
        target: Any = event
        for step in table["path"]:
            target = target[step]
        target.extend(reader.table(table))
    return event


def _signed(number: int) -> int:
    return (number >> 1) ^ -(number & 1)


class _TableReader:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._next = 0

    def take(self, count: int) -> bytes:
        self._next += count
        return self._data[self._next - count : self._next]

    def varint(self) -> int:
        value = shift = 0
        while True:
            byte = self._data[self._next]
            self._next += 1
            value |= (byte & 127) << shift
            if byte < 128:
                return value
            shift += 7

    def table(self, table: Event) -> list[Any]:
        ids = self._ids(table["rows"], None)
        if "columns" not in table:
            return ids
        rows: list[Event] = [{"id": id_} for id_ in ids]
        targets = None
        for name in table["references"]:
            targets = self._ids(len(rows), targets)
            for row, target in zip(rows, targets, strict=True):
                row[name] = target
        for column in table["columns"]:
            self._column(column["name"], column["values"], rows)
        return rows

    def _column(self, name: str, values: list[Any], rows: list[Event]) -> None:
        codes = self._sequence(len(rows))
        new_values = zip(values, self._sequence(len(values)), strict=True)
        new_numbers = struct.iter_unpack("<d", self.take(8 * codes.count(NEW_NUMBER)))
        seen: list[Any] = []
        text = ""
        for row, code in zip(rows, codes, strict=True):
            if code == NEW_NUMBER:
                seen += next(new_numbers)
            elif code == NEW_VALUE:
                value, shared = next(new_values)
                if isinstance(value, str):
                    value = text = text[:shared] + value
                seen.append(value)
            if code != ABSENT:
                row[name] = seen[-1 if code < FIRST_REPEAT else code - FIRST_REPEAT]

    def _ids(self, count: int, bases: list[int] | None) -> list[int]:
        differences = map(_signed, self._sequence(count))
        if bases is None:
            return list(accumulate(differences))
        return [base + difference for base, difference in zip(bases, differences, strict=True)]

    def _sequence(self, count: int) -> list[int]:
        numbers: list[int] = []
        while len(numbers) < count:
            numbers += [self.varint() for _ in range(self.varint())]
            if len(numbers) < count:
                length, distance = self.varint(), self.varint()
                numbers += islice(cycle(numbers[-distance:]), length)
        return numbers
