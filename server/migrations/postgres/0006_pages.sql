-- As the SQLite migration with the same number.
CREATE TABLE class_lessons (
    class  TEXT PRIMARY KEY REFERENCES classes (id) ON DELETE CASCADE,
    format BIGINT NOT NULL,
    data   BYTEA NOT NULL
);

CREATE TABLE class_scenes (
    class  TEXT NOT NULL REFERENCES classes (id) ON DELETE CASCADE,
    page   BIGINT NOT NULL,
    format BIGINT NOT NULL,
    data   BYTEA NOT NULL,
    PRIMARY KEY (class, page)
);

CREATE TABLE room_pages (
    room   TEXT NOT NULL REFERENCES rooms (id) ON DELETE CASCADE,
    page   BIGINT NOT NULL,
    format BIGINT NOT NULL,
    data   BYTEA NOT NULL,
    PRIMARY KEY (room, page)
);

ALTER TABLE rooms ADD COLUMN page BIGINT;
ALTER TABLE rooms ADD COLUMN scene_page BIGINT;
ALTER TABLE rooms ADD COLUMN turned_at BIGINT;

ALTER TABLE classes ADD COLUMN expires_at BIGINT;
CREATE INDEX classes_by_expiry ON classes (expires_at) WHERE expires_at IS NOT NULL;
