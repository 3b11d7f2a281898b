-- A class's tables of results, apart from their rows. A class that has no row here still has all its results in
-- `classes.data`, as the first release stored them. The next change to that class moves them out.
CREATE TABLE result_tables (
    class         TEXT PRIMARY KEY REFERENCES classes (id) ON DELETE CASCADE,
    -- The `classes.version` at which `classes.data` was last written. Later versions changed only results.
    class_version INTEGER NOT NULL,
    format        INTEGER NOT NULL,
    data          BLOB NOT NULL
) STRICT;

-- A row is added or deleted, and never changed. Ids rise within a class.
CREATE TABLE result_rows (
    class  TEXT NOT NULL REFERENCES classes (id) ON DELETE CASCADE,
    id     INTEGER NOT NULL,
    format INTEGER NOT NULL,
    data   BLOB NOT NULL,
    PRIMARY KEY (class, id)
) STRICT;
