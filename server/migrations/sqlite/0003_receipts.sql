-- Writes that came with an Idempotency-Key. Each row is stored in the transaction of its write.
-- `rooms.request` is no longer used.
CREATE TABLE receipts (
    -- A digest of the Idempotency-Key, its sender and its route.
    id         TEXT PRIMARY KEY,
    -- A digest of the query and the body.
    request    TEXT NOT NULL,
    -- The room that it goes with, if any.
    room       TEXT REFERENCES rooms (id) ON DELETE CASCADE,
    expires_at INTEGER NOT NULL,
    -- The few values that a repeat is answered from.
    format     INTEGER NOT NULL,
    data       BLOB NOT NULL
) STRICT;

CREATE INDEX receipts_by_expiry ON receipts (expires_at);
CREATE INDEX receipts_by_room ON receipts (room) WHERE room IS NOT NULL;
