-- The library: scenes that anyone can read, each written with a key of its own.
CREATE TABLE library (
    name        TEXT PRIMARY KEY,
    write_key   TEXT NOT NULL,
    -- The latest. It rises with each save, and is checked by it.
    version     INTEGER NOT NULL,
    created_at  INTEGER NOT NULL,
    title       TEXT NOT NULL,
    description TEXT NOT NULL,
    -- What a search looks in, with its case folded.
    words       TEXT NOT NULL,
    -- An SVG picture of the latest version.
    thumbnail   TEXT NOT NULL
) STRICT;

CREATE TABLE library_versions (
    name       TEXT NOT NULL REFERENCES library (name) ON DELETE CASCADE,
    version    INTEGER NOT NULL,
    -- A digest of the scene, in quotes.
    etag       TEXT NOT NULL,
    masses     INTEGER NOT NULL,
    springs    INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    format     INTEGER NOT NULL,
    data       BLOB NOT NULL,
    PRIMARY KEY (name, version)
) STRICT;
