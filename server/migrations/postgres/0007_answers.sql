-- As the SQLite migration with the same number.
CREATE TABLE answer_versions (
    class         TEXT PRIMARY KEY REFERENCES classes (id) ON DELETE CASCADE,
    version       BIGINT NOT NULL,
    news_version  BIGINT NOT NULL,
    shown_version BIGINT NOT NULL,
    shown         TEXT
);

CREATE TABLE answers (
    class    TEXT NOT NULL REFERENCES classes (id) ON DELETE CASCADE,
    pupil    BIGINT NOT NULL,
    question TEXT NOT NULL,
    version  BIGINT NOT NULL,
    format   BIGINT NOT NULL,
    data     BYTEA NOT NULL,
    PRIMARY KEY (class, pupil, question)
);

CREATE INDEX answers_by_version ON answers (class, version);

CREATE TABLE pupil_states (
    class        TEXT NOT NULL REFERENCES classes (id) ON DELETE CASCADE,
    pupil        BIGINT NOT NULL,
    news_version BIGINT NOT NULL,
    asked_at     BIGINT NOT NULL,
    connected_at BIGINT NOT NULL,
    PRIMARY KEY (class, pupil)
);

CREATE INDEX pupil_states_by_version ON pupil_states (class, news_version);

CREATE TABLE shown_answers (
    class  TEXT PRIMARY KEY REFERENCES classes (id) ON DELETE CASCADE,
    format BIGINT NOT NULL,
    data   BYTEA NOT NULL
);
