CREATE TABLE rooms (
    id         TEXT PRIMARY KEY,
    host_key   TEXT NOT NULL,
    edit_key   TEXT NOT NULL,
    view_key   TEXT NOT NULL,
    -- Seconds since 1970.
    created_at INTEGER NOT NULL,
    -- Identifies the request that made the room, if it had an Idempotency-Key.
    request    TEXT
) STRICT;

CREATE INDEX rooms_by_request ON rooms (request) WHERE request IS NOT NULL;

-- Apart from `rooms`, so that checking a key never reads past a large scene.
CREATE TABLE checkpoints (
    room     TEXT PRIMARY KEY REFERENCES rooms (id) ON DELETE CASCADE,
    -- How many journal entries it covers.
    position INTEGER NOT NULL,
    -- The version of the JSON in `data`.
    format   INTEGER NOT NULL,
    data     BLOB NOT NULL
) STRICT;

CREATE TABLE journal (
    room     TEXT NOT NULL REFERENCES rooms (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    format   INTEGER NOT NULL,
    data     BLOB NOT NULL,
    PRIMARY KEY (room, position)
) STRICT;
