-- The tables of the SQLite migration with the same number, where their columns are explained, and those of the leases.

CREATE TABLE classes (
    id      TEXT PRIMARY KEY,
    code    TEXT NOT NULL UNIQUE,
    version BIGINT NOT NULL,
    used_at BIGINT NOT NULL,
    format  BIGINT NOT NULL,
    data    BYTEA NOT NULL
);

CREATE TABLE handouts (
    class  TEXT PRIMARY KEY REFERENCES classes (id) ON DELETE CASCADE,
    format BIGINT NOT NULL,
    data   BYTEA NOT NULL
);

CREATE TABLE rooms (
    id           TEXT PRIMARY KEY,
    host_key     TEXT NOT NULL,
    edit_key     TEXT NOT NULL,
    view_key     TEXT NOT NULL,
    class        TEXT REFERENCES classes (id) ON DELETE CASCADE,
    created_at   BIGINT NOT NULL,
    used_at      BIGINT NOT NULL,
    request      TEXT,
    last_version BIGINT NOT NULL DEFAULT 0,
    epoch        BIGINT NOT NULL DEFAULT 0,
    -- The node that runs it, for as long as that node is live. The epoch rises whenever this is set.
    owner        TEXT
);

CREATE INDEX rooms_by_request ON rooms (request) WHERE request IS NOT NULL;
CREATE INDEX rooms_by_class ON rooms (class) WHERE class IS NOT NULL;

CREATE TABLE checkpoints (
    room     TEXT NOT NULL REFERENCES rooms (id) ON DELETE CASCADE,
    position BIGINT NOT NULL,
    at       BIGINT NOT NULL,
    bytes    BIGINT NOT NULL,
    format   BIGINT NOT NULL,
    data     BYTEA NOT NULL,
    PRIMARY KEY (room, position)
);

CREATE TABLE journal (
    room     TEXT NOT NULL REFERENCES rooms (id) ON DELETE CASCADE,
    position BIGINT NOT NULL,
    format   BIGINT NOT NULL,
    data     BYTEA NOT NULL,
    PRIMARY KEY (room, position)
);

CREATE TABLE deeds (
    room     TEXT NOT NULL REFERENCES rooms (id) ON DELETE CASCADE,
    position BIGINT NOT NULL,
    format   BIGINT NOT NULL,
    data     BYTEA NOT NULL,
    PRIMARY KEY (room, position)
);

CREATE TABLE versions (
    room       TEXT NOT NULL REFERENCES rooms (id) ON DELETE CASCADE,
    number     BIGINT NOT NULL,
    name       TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    format     BIGINT NOT NULL,
    data       BYTEA NOT NULL,
    PRIMARY KEY (room, number)
);

CREATE INDEX rooms_by_owner ON rooms (owner) WHERE owner IS NOT NULL;

CREATE TABLE nodes (
    id         TEXT PRIMARY KEY,
    -- Where the other nodes reach it.
    url        TEXT NOT NULL,
    renewed_at TIMESTAMPTZ NOT NULL,
    lease      INTERVAL NOT NULL,
    -- What its heavy rooms add to its number of rooms. NULL once it takes no more.
    burden     BIGINT
);

-- No node could renew its lease while the database was down, so each is given one more after it starts.
CREATE VIEW live_nodes AS
SELECT id, url, burden FROM nodes WHERE greatest(renewed_at, pg_postmaster_start_time()) + lease > clock_timestamp();

-- One row: the secret by which nodes know each other.
CREATE TABLE cluster (
    id     BIGINT PRIMARY KEY CHECK (id = 1),
    secret TEXT NOT NULL
);
