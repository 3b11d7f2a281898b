import json
import math
from contextlib import ExitStack

from websockets.sync.client import connect

import springroom as sr

# More than can be sent exactly in one frame, so that moves are rounded.
GUESTS = 90


def place(step):
    return {"x": 10 * math.pi * (step % 2), "y": -math.e * (step % 2)}


def test_a_member_follows_a_crowds_presence(server):
    room = server.create_room(sr.Scene())
    with room.join() as ada, ExitStack() as stack:
        url = f"ws{server.url.removeprefix('http')}/api/v1/rooms/{room.id}/ws"
        guests = [stack.enter_context(connect(url, proxy=None, max_queue=None)) for _ in range(GUESTS)]
        for guest in guests:
            guest.send(json.dumps({"type": "hello", "protocol": 1, "key": room.key, "compact": True}))
        first, *_ = (json.loads(guest.recv(30))["you"]["id"] for guest in guests)
        events = ada.events("presence", timeout=30)
        changes = (change for event in events for change in event["members"] if change.pop("member") == first)

        def show(senders, **fields):
            for guest in senders:
                guest.send(json.dumps({"type": "presence", **fields}))

        view = {"x": 0.1, "y": -1e-9, "width": 800 / 3, "height": 1e15}
        for fields in [
            {"cursor": place(1), "draft": 2, "view": view, "selection": [3, 1, 2, 2**40]},
            {"cursor": None, "draft": None, "selection": []},
        ]:
            show(guests[:1], **fields)
            assert next(changes) == fields

        # Each step ends with the exact place. On a busy machine, it may take some steps for all to move in one frame.
        rounded = []
        for step in range(1000):
            show(reversed(guests), cursor=place(step))
            while (cursor := next(changes)["cursor"]) != place(step):
                rounded.append(math.dist(cursor.values(), place(step).values()))
            if rounded:
                break
        assert 0 < max(rounded) < 1
