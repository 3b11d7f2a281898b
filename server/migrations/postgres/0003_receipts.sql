-- As the SQLite migration with the same number.
CREATE TABLE receipts (
    id         TEXT PRIMARY KEY,
    request    TEXT NOT NULL,
    room       TEXT REFERENCES rooms (id) ON DELETE CASCADE,
    expires_at BIGINT NOT NULL,
    format     BIGINT NOT NULL,
    data       BYTEA NOT NULL
);

CREATE INDEX receipts_by_expiry ON receipts (expires_at);
CREATE INDEX receipts_by_room ON receipts (room) WHERE room IS NOT NULL;
