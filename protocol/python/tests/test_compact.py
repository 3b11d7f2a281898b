import base64
import json
from pathlib import Path

import pytest

import springroom as sr
from springroom import commands
from springroom._compact import read_event

VECTORS = json.loads((Path(__file__).parents[3] / "tests/vectors/compact-events.json").read_text("utf-8"))


@pytest.mark.parametrize("name", VECTORS)
def test_the_decoder_agrees_with_the_servers_encoder(name):
    event = read_event(base64.b64decode(VECTORS[name]["bytes"]))
    # As text, which tells 0 from -0.
    assert json.dumps(event, sort_keys=True) == json.dumps(VECTORS[name]["event"], sort_keys=True)


def test_a_member_follows_a_large_room_in_few_bytes(server, proxy):
    masses = 3000
    scene = sr.Scene()
    for n in range(1, masses + 1):
        scene.add_mass(x=100 + n / 7, y=100 + n / 11, vx=1 / n, vy=-1 / n)
    room = server.create_room(scene)
    with proxy.room(room).join(frames="binary") as ada:
        ada.send(commands.step())
        assert ada.scene.to_json() == room.scene().to_json()
        assert len(next(ada.frames(timeout=30))) == masses
        assert len(proxy.traffic) < (110 + 40) * masses
