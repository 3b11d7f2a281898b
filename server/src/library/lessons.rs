//! The library's lessons. Anyone may read a lesson's outline, but its answers, scenes and guide need its key.

use std::sync::Arc;

use springroom_protocol::{Code, Lesson, LessonList, LessonOutline, LessonSummary, Refusal, Scene, excerpt, one_line};

use super::{LIGHT_BLOB, Library, check_name_of, fold_case, terms_of};
use crate::formats::picture;
use crate::runtime::read_queue::ReadTurn;
use crate::runtime::unix_millis;
use crate::runtime::workers::LIGHT_SCENE;
use crate::security::secret;
use crate::store::{Addition, Blob, LessonContents, Payer, receipts};

/// What a request offers for a lesson.
pub enum Credential {
    Admin,
    Key(String),
    None,
}

/// A lesson whose key has been checked.
pub struct OwnedLesson {
    name: String,
    key: String,
    stored_bytes: u64,
}

fn no_such_lesson(name: &str) -> Refusal {
    Code::NotFound.because(format!("there is no lesson `{}`; GET /api/v1/lessons lists them", excerpt(name)))
}

pub fn name_is_taken(name: &str) -> Refusal {
    Code::Outdated.because(format!("the name `{name}` is taken by another lesson"))
}

/// As [`super::lookup_name`].
fn lookup_name(name: &str) -> Result<&str, Refusal> {
    check_name_of("lesson", name).map(|()| name).map_err(|_| no_such_lesson(name))
}

fn words_of(summary: &LessonSummary) -> String {
    fold_case(&[&summary.name, &summary.title, &summary.description].map(String::as_str).join(" "))
}

/// A picture of the first scene, as a pupil would see it.
pub fn lesson_thumbnail(lesson: &Lesson) -> String {
    picture::thumbnail(&lesson.scenes().next().map_or_else(Scene::default, |(_, scene)| scene.masked(&[])))
}

impl Library {
    /// A page of the lessons whose name, title or description holds each word of `search`. The first page starts with
    /// those of `bundled` that do, which do not count towards `count`.
    pub async fn lessons(
        &self,
        mut bundled: Vec<LessonSummary>,
        search: &str,
        after: &str,
        count: usize,
    ) -> Result<LessonList, Refusal> {
        let terms = terms_of(search)?;
        bundled.retain(|lesson| after.is_empty() && terms.iter().all(|term| words_of(lesson).contains(term)));
        let mut saved = self.store.search_library_lessons(&terms, &one_line(after), count as i64 + 1).await?;
        let more = saved.len() > count;
        saved.truncate(count);
        let next = saved.last().filter(|_| more).map(|last| last.name.clone());
        Ok(LessonList::new([bundled, saved].concat(), next))
    }

    pub async fn lesson_outline(&self, name: &str) -> Result<LessonOutline, Refusal> {
        let blob = self.store.library_lesson_outline(lookup_name(name)?).await?.ok_or_else(|| no_such_lesson(name))?;
        Ok(self.workers.parsing.run_if(blob.data.len() > LIGHT_BLOB, move || blob.decode()).await??)
    }

    pub async fn lesson_thumbnail(&self, name: &str) -> Result<String, Refusal> {
        self.store.library_lesson_thumbnail(lookup_name(name)?).await?.ok_or_else(|| no_such_lesson(name))
    }

    /// Checks that `credential` opens the lesson. It is [`Code::NotFound`] if the name is free.
    pub async fn own_lesson(&self, name: &str, credential: &Credential) -> Result<OwnedLesson, Refusal> {
        let (key, stored_bytes) =
            self.store.library_lesson_key(lookup_name(name)?).await?.ok_or_else(|| no_such_lesson(name))?;
        match credential {
            Credential::Admin => {}
            Credential::Key(given) if secret::is_same(&key, given) => {}
            _ => {
                return Err(Code::BadKey.because(format!(
                    "the lesson `{name}` is someone else's, and only its key can open, run or change it; send the key \
                     that its first save gave as `Authorization: Bearer KEY`"
                )));
            }
        }
        Ok(OwnedLesson { name: name.into(), key, stored_bytes })
    }

    /// The whole lesson. Keep the turn for as long as it.
    pub async fn open_lesson(&self, owned: &OwnedLesson) -> Result<(Arc<Lesson>, ReadTurn), Refusal> {
        let OwnedLesson { name, key, stored_bytes } = owned;
        let turn = self.workers.reads.turn(format!("lessons/{name}"), *stored_bytes).await;
        let blob = self.store.library_lesson(name, key).await?.ok_or_else(|| no_such_lesson(name))?;
        let lesson = self.workers.parsing.run_in(&turn, blob.data.len() > LIGHT_BLOB, move || blob.decode()).await??;
        Ok((lesson, turn))
    }

    /// Stores `lesson` under a free name, or in place of `replaced`. Returns its summary, and its key if it is new.
    pub async fn save_lesson(
        &self,
        name: String,
        lesson: Lesson,
        replaced: Option<OwnedLesson>,
        payer: Payer,
    ) -> Result<(LessonSummary, Option<String>), Refusal> {
        let is_heavy = lesson.scenes().map(|(_, scene)| scene.size()).sum::<usize>() > LIGHT_SCENE;
        let encode = move || {
            let summary = LessonSummary::new(name, &lesson, Some(unix_millis()));
            LessonContents {
                words: words_of(&summary),
                thumbnail: lesson_thumbnail(&lesson),
                outline: Blob::encode(&lesson.outline()),
                whole: Blob::encode(&lesson),
                summary,
            }
        };
        let contents = self.workers.parsing.run_if(is_heavy, encode).await?;
        let bytes = contents.whole.data.len() + contents.outline.data.len() + contents.thumbnail.len();
        let _grant = self.quota.grant(payer, Addition::LibraryScene, bytes).await?;

        let is_new = replaced.is_none();
        let key = replaced.map_or_else(secret::key, |replaced| replaced.key);
        let saved = (contents.summary.clone(), is_new.then(|| key.clone()));
        receipts::note_outcome(&saved);
        receipts::note_only_key(is_new);
        match self.store.put_library_lesson(&contents, &key, is_new).await? {
            true => Ok(saved),
            false if is_new => Err(name_is_taken(&saved.0.name)),
            false => Err(no_such_lesson(&saved.0.name)),
        }
    }

    pub async fn delete_lesson(&self, OwnedLesson { name, key, .. }: &OwnedLesson) -> Result<(), Refusal> {
        self.store.delete_library_lesson(name, key).await?.then_some(()).ok_or_else(|| no_such_lesson(name))
    }
}
