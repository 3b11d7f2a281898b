-- The library's lessons. Anyone can read the outline and the thumbnail, and the rest needs the key.
CREATE TABLE library_lessons (
    name        TEXT PRIMARY KEY,
    write_key   TEXT NOT NULL,
    updated_at  INTEGER NOT NULL,
    title       TEXT NOT NULL,
    description TEXT NOT NULL,
    pages       INTEGER NOT NULL,
    questions   INTEGER NOT NULL,
    -- What a search looks in, with its case folded.
    words       TEXT NOT NULL,
    -- An SVG picture of its first scene.
    thumbnail   TEXT NOT NULL,
    -- Of both `outline` and `data`.
    format      INTEGER NOT NULL,
    outline     BLOB NOT NULL,
    data        BLOB NOT NULL
) STRICT;
