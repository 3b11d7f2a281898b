-- Numbers the changes to a class's rows in the three tables below. Each write raises `version` first, which locks this
-- row until it commits. So numbers are given in the order of commits, and a reader that has one has all below it.
CREATE TABLE answer_versions (
    class         TEXT PRIMARY KEY REFERENCES classes (id) ON DELETE CASCADE,
    version       INTEGER NOT NULL,
    -- The last version of which any pupil must be told.
    news_version  INTEGER NOT NULL,
    -- The version at which `shown_answers` last changed, and the id of the question there.
    shown_version INTEGER NOT NULL,
    shown         TEXT
) STRICT;

-- One pupil's answer to one question, with the teacher's mark. It stays when the pupil is removed.
CREATE TABLE answers (
    class    TEXT NOT NULL REFERENCES classes (id) ON DELETE CASCADE,
    pupil    INTEGER NOT NULL,
    question TEXT NOT NULL,
    version  INTEGER NOT NULL,
    format   INTEGER NOT NULL,
    data     BLOB NOT NULL,
    PRIMARY KEY (class, pupil, question)
) STRICT;

CREATE INDEX answers_by_version ON answers (class, version);

-- Dates are milliseconds since 1970, or 0 for none.
CREATE TABLE pupil_states (
    class        TEXT NOT NULL REFERENCES classes (id) ON DELETE CASCADE,
    pupil        INTEGER NOT NULL,
    -- The last version of which this pupil must be told.
    news_version INTEGER NOT NULL,
    -- Since when they have been asking for help.
    asked_at     INTEGER NOT NULL,
    connected_at INTEGER NOT NULL,
    PRIMARY KEY (class, pupil)
) STRICT;

CREATE INDEX pupil_states_by_version ON pupil_states (class, news_version);

-- The answers that the teacher has put on show, as they were then.
CREATE TABLE shown_answers (
    class  TEXT PRIMARY KEY REFERENCES classes (id) ON DELETE CASCADE,
    format INTEGER NOT NULL,
    data   BLOB NOT NULL
) STRICT;
