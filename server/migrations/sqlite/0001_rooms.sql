-- Dates are milliseconds since 1970. `format` is the version of the JSON in `data`, which is gzipped if it is long.

CREATE TABLE classes (
    id      TEXT PRIMARY KEY,
    code    TEXT NOT NULL UNIQUE,
    -- Rises with each change, and is checked by it.
    version INTEGER NOT NULL,
    used_at INTEGER NOT NULL,
    format  INTEGER NOT NULL,
    data    BLOB NOT NULL
) STRICT;

-- The scene that a class's new rooms start from.
CREATE TABLE handouts (
    class  TEXT PRIMARY KEY REFERENCES classes (id) ON DELETE CASCADE,
    format INTEGER NOT NULL,
    data   BLOB NOT NULL
) STRICT;

CREATE TABLE rooms (
    id           TEXT PRIMARY KEY,
    host_key     TEXT NOT NULL,
    edit_key     TEXT NOT NULL,
    view_key     TEXT NOT NULL,
    class        TEXT REFERENCES classes (id) ON DELETE CASCADE,
    created_at   INTEGER NOT NULL,
    used_at      INTEGER NOT NULL,
    -- Identifies the request that made the room, if it had an Idempotency-Key.
    request      TEXT,
    -- The number of its last named version.
    last_version INTEGER NOT NULL DEFAULT 0,
    -- Only whoever knows this may write the room's journal.
    epoch        INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE INDEX rooms_by_request ON rooms (request) WHERE request IS NOT NULL;
CREATE INDEX rooms_by_class ON rooms (class) WHERE class IS NOT NULL;

-- The last is where a room is loaded from. The others, with the journal, are its timeline.
CREATE TABLE checkpoints (
    room     TEXT NOT NULL REFERENCES rooms (id) ON DELETE CASCADE,
    -- How many journal entries it covers.
    position INTEGER NOT NULL,
    -- Its moment on the timeline, in microseconds.
    at       INTEGER NOT NULL,
    -- What it and the journal since the checkpoint before take up.
    bytes    INTEGER NOT NULL,
    format   INTEGER NOT NULL,
    data     BLOB NOT NULL,
    PRIMARY KEY (room, position)
) STRICT;

-- A row holds the entries of one commit.
CREATE TABLE journal (
    room     TEXT NOT NULL REFERENCES rooms (id) ON DELETE CASCADE,
    -- How many entries came before them.
    position INTEGER NOT NULL,
    format   INTEGER NOT NULL,
    data     BLOB NOT NULL,
    PRIMARY KEY (room, position)
) STRICT;

-- Who did what in a commit, and what undoes it. These outlast the journal.
CREATE TABLE deeds (
    room     TEXT NOT NULL REFERENCES rooms (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    format   INTEGER NOT NULL,
    data     BLOB NOT NULL,
    PRIMARY KEY (room, position)
) STRICT;

CREATE TABLE versions (
    room       TEXT NOT NULL REFERENCES rooms (id) ON DELETE CASCADE,
    number     INTEGER NOT NULL,
    name       TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    format     INTEGER NOT NULL,
    data       BLOB NOT NULL,
    PRIMARY KEY (room, number)
) STRICT;
