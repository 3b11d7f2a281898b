-- As the SQLite migration with the same number.
CREATE TABLE result_tables (
    class         TEXT PRIMARY KEY REFERENCES classes (id) ON DELETE CASCADE,
    class_version BIGINT NOT NULL,
    format        BIGINT NOT NULL,
    data          BYTEA NOT NULL
);

CREATE TABLE result_rows (
    class  TEXT NOT NULL REFERENCES classes (id) ON DELETE CASCADE,
    id     BIGINT NOT NULL,
    format BIGINT NOT NULL,
    data   BYTEA NOT NULL,
    PRIMARY KEY (class, id)
);
