-- A class's lesson without its scenes. It is replaced when the teacher corrects it.
CREATE TABLE class_lessons (
    class  TEXT PRIMARY KEY REFERENCES classes (id) ON DELETE CASCADE,
    format INTEGER NOT NULL,
    data   BLOB NOT NULL
) STRICT;

-- Its scenes, which never change. Pages count from 0.
CREATE TABLE class_scenes (
    class  TEXT NOT NULL REFERENCES classes (id) ON DELETE CASCADE,
    page   INTEGER NOT NULL,
    format INTEGER NOT NULL,
    data   BLOB NOT NULL,
    PRIMARY KEY (class, page)
) STRICT;

-- A room's work on a page's scene, as it last left it. The row of the scene that the room has now is out of date.
CREATE TABLE room_pages (
    room   TEXT NOT NULL REFERENCES rooms (id) ON DELETE CASCADE,
    page   INTEGER NOT NULL,
    format INTEGER NOT NULL,
    data   BLOB NOT NULL,
    PRIMARY KEY (room, page)
) STRICT;

-- Where a room is in its class's lesson. Each commit copies that here, so that it can be read without loading the room.
ALTER TABLE rooms ADD COLUMN page INTEGER;
-- The page whose scene it has. Null while it has one that was handed out.
ALTER TABLE rooms ADD COLUMN scene_page INTEGER;
ALTER TABLE rooms ADD COLUMN turned_at INTEGER;

-- Set for a class that is only for trying a lesson out.
ALTER TABLE classes ADD COLUMN expires_at INTEGER;
CREATE INDEX classes_by_expiry ON classes (expires_at) WHERE expires_at IS NOT NULL;
