-- As the SQLite migration with the same number. Names sort by their bytes, as they do there.
CREATE TABLE library_lessons (
    name        TEXT COLLATE "C" PRIMARY KEY,
    write_key   TEXT NOT NULL,
    updated_at  BIGINT NOT NULL,
    title       TEXT NOT NULL,
    description TEXT NOT NULL,
    pages       BIGINT NOT NULL,
    questions   BIGINT NOT NULL,
    words       TEXT NOT NULL,
    thumbnail   TEXT NOT NULL,
    format      BIGINT NOT NULL,
    outline     BYTEA NOT NULL,
    data        BYTEA NOT NULL
);
