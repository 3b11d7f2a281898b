//! A class's lesson, and where its rooms are in it.

use sqlx::{query, query_as, query_scalar};

use super::pool::Connection;
use super::{Blob, Store, StoreError};

/// A class's lesson, or a correction of it.
#[derive(Debug)]
pub struct LessonWrite {
    /// All but the scenes.
    pub words: Blob,
    /// Each with its page. A correction has none.
    pub scenes: Vec<(i64, Blob)>,
}

impl LessonWrite {
    pub fn bytes(&self) -> usize {
        self.scenes.iter().map(|(_, scene)| scene.data.len()).sum::<usize>() + self.words.data.len()
    }
}

/// Where a room is in its class's lesson.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StoredBookmark {
    pub page: i64,
    /// The page whose scene it has, if that is one of the lesson's.
    pub scene: Option<i64>,
    /// Milliseconds since 1970.
    pub since: i64,
}

pub(super) async fn put_lesson(connection: &mut Connection, class: &str, lesson: &LessonWrite) -> sqlx::Result<()> {
    let put = query(
        "INSERT INTO class_lessons (class, format, data) VALUES ($1, $2, $3)
         ON CONFLICT (class) DO UPDATE SET format = excluded.format, data = excluded.data",
    );
    put.bind(class).bind(lesson.words.format).bind(&lesson.words.data).execute(&mut *connection).await?;
    for (page, Blob { format, data }) in &lesson.scenes {
        let add = query("INSERT INTO class_scenes (class, page, format, data) VALUES ($1, $2, $3, $4)");
        add.bind(class).bind(page).bind(format).bind(data).execute(&mut *connection).await?;
    }
    Ok(())
}

pub(super) async fn put_bookmark(connection: &mut Connection, room: &str, at: StoredBookmark) -> sqlx::Result<()> {
    let put = query("UPDATE rooms SET page = $2, scene_page = $3, turned_at = $4 WHERE id = $1");
    put.bind(room).bind(at.page).bind(at.scene).bind(at.since).execute(connection).await.map(drop)
}

pub(super) async fn put_work(connection: &mut Connection, room: &str, page: i64, work: &Blob) -> sqlx::Result<()> {
    let put = query(
        "INSERT INTO room_pages (room, page, format, data) VALUES ($1, $2, $3, $4)
         ON CONFLICT (room, page) DO UPDATE SET format = excluded.format, data = excluded.data",
    );
    put.bind(room).bind(page).bind(work.format).bind(&work.data).execute(connection).await.map(drop)
}

#[doc(hidden)]
impl Store {
    /// A class's lesson, without its scenes.
    pub async fn class_lesson(&self, class: &str) -> Result<Option<Blob>, StoreError> {
        let lesson = query_as("SELECT format, data FROM class_lessons WHERE class = $1").bind(class);
        Ok(lesson.fetch_optional(&self.readers).await?.map(<(i64, Vec<u8>)>::into))
    }

    /// The scene that a page of a class's lesson brings.
    pub async fn class_scene(&self, class: &str, page: i64) -> Result<Option<Blob>, StoreError> {
        let scene = query_as("SELECT format, data FROM class_scenes WHERE class = $1 AND page = $2");
        Ok(scene.bind(class).bind(page).fetch_optional(&self.readers).await?.map(<(i64, Vec<u8>)>::into))
    }

    /// A room's work on the scene of `page`, as it last put it aside.
    pub async fn room_page(&self, room: &str, page: i64) -> Result<Option<Blob>, StoreError> {
        let work = query_as("SELECT format, data FROM room_pages WHERE room = $1 AND page = $2");
        Ok(work.bind(room).bind(page).fetch_optional(&self.readers).await?.map(<(i64, Vec<u8>)>::into))
    }

    pub async fn bookmark(&self, room: &str) -> Result<Option<StoredBookmark>, StoreError> {
        let bookmark = query_as("SELECT page, scene_page, turned_at FROM rooms WHERE id = $1 AND page IS NOT NULL");
        let bookmark = bookmark.bind(room).fetch_optional(&self.readers).await?;
        Ok(bookmark.map(|(page, scene, since)| StoredBookmark { page, scene, since }))
    }

    /// Those of a class's rooms, each with its room's id.
    pub async fn bookmarks(&self, class: &str) -> Result<Vec<(String, StoredBookmark)>, StoreError> {
        let all = query_as("SELECT id, page, scene_page, turned_at FROM rooms WHERE class = $1 AND page IS NOT NULL");
        let all = all.bind(class).fetch_all(&self.readers).await?;
        Ok(all.into_iter().map(|(room, page, scene, since)| (room, StoredBookmark { page, scene, since })).collect())
    }

    /// The trial classes whose time is up at the date `now`.
    pub async fn expired_trials(&self, now: i64) -> Result<Vec<String>, StoreError> {
        Ok(query_scalar("SELECT id FROM classes WHERE expires_at <= $1").bind(now).fetch_all(&self.readers).await?)
    }
}
