-- As the SQLite migration with the same number. Names sort by their bytes, as they do there.
CREATE TABLE library (
    name        TEXT COLLATE "C" PRIMARY KEY,
    write_key   TEXT NOT NULL,
    version     BIGINT NOT NULL,
    created_at  BIGINT NOT NULL,
    title       TEXT NOT NULL,
    description TEXT NOT NULL,
    words       TEXT NOT NULL,
    thumbnail   TEXT NOT NULL
);

CREATE TABLE library_versions (
    name       TEXT COLLATE "C" NOT NULL REFERENCES library (name) ON DELETE CASCADE,
    version    BIGINT NOT NULL,
    etag       TEXT NOT NULL,
    masses     BIGINT NOT NULL,
    springs    BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    format     BIGINT NOT NULL,
    data       BYTEA NOT NULL,
    PRIMARY KEY (name, version)
);
