//! Answers to a lesson's questions: giving, marking and showing them, and finding who is stuck.
//!
//! They are rows of their own in the store, apart from the class. An answer reads and writes only its own row, and
//! wakes no session, so a class's cost grows no faster than its size.

mod entry;
mod listing;
mod news;
mod progress;
mod shown;
mod spreadsheets;
mod typed_number;

pub use entry::too_long as answer_too_long;
use entry::{Entry, Given, Target};
pub use news::AnswerFeed;
use serde_json::Value;
pub use spreadsheets::Spreadsheet;
use springroom_protocol::{Answer, Code, MarkPatch, Question, QuestionKind, Refusal, excerpt};
use tokio::sync::Mutex;

use super::course::no_lesson;
use super::{CachedClass, Class, Classes, Enrolment, Person, no_such_class};
use crate::runtime::unix_millis;
use crate::store::{AnswersWrite, Blob};

/// What a node keeps in memory of a class's answers.
#[derive(Default)]
pub struct AnswerCache {
    /// Writes would wait for each other in the database anyway. Waiting here leaves its connections to the rooms.
    writing: Mutex<()>,
    news: news::News,
    summary: Mutex<progress::Summary>,
}

/// The question that has this id, with its page.
fn question_of<'a>(class: &'a Class, id: &str) -> Result<(usize, &'a Question), Refusal> {
    let unknown = || Code::NotFound.because(format!("the lesson has no question `{}`", excerpt(id)));
    class.lesson().ok_or_else(no_lesson)?.question(id).ok_or_else(unknown)
}

impl Class {
    /// An answer as `reader` may see it.
    fn report(&self, reader: Person, pupil: u32, question: &Question, entry: &Entry) -> Answer {
        entry.report(question, reader, pupil, self.name_of(pupil, self.rules.hide_names))
    }
}

impl Classes {
    /// Starts a write. It is rolled back unless it is committed.
    async fn write_answers<'a>(&self, cached: &'a CachedClass) -> Result<AnswersWrite<'a>, Refusal> {
        self.store.write_answers(&cached.id).await?.ok_or_else(no_such_class)
    }

    /// Changes one entry atomically, on behalf of `author`. `change` is given the version that the write will have.
    async fn change_entry(
        &self,
        author: &Enrolment,
        pupil: u32,
        question: &Question,
        change: impl FnOnce(&mut Entry, u64) -> Result<(), Refusal>,
    ) -> Result<Entry, Refusal> {
        if let Some(full) = self.rooms.quota().refusal_of_edits() {
            return Err(full);
        }
        let _turn = author.cached.answers.writing.lock().await;
        let mut write = self.write_answers(&author.cached).await?;
        let old: Entry =
            write.answer(pupil, &question.id).await?.map(|blob| blob.decode()).transpose()?.unwrap_or_default();
        let mut entry = old.clone();
        change(&mut entry, write.version().cast_unsigned())?;
        if entry != old {
            write.put_answer(pupil, &question.id, &Blob::encode(&entry)).await?;
            if author.person == Person::Teacher {
                write.tell(pupil).await?;
            }
            write.commit().await?;
        }
        Ok(entry)
    }

    /// Stores the answer of `author`, who is `pupil`, to the question `id`.
    pub async fn answer(&self, author: &Enrolment, pupil: u32, id: &str, value: &Value) -> Result<Answer, Refusal> {
        let class = author.class()?;
        let room = &class.pupil(pupil)?.room;
        self.answer_rate.check(&class.id, pupil)?;
        let (page, question) = question_of(&class, id)?;
        if class.rules.frozen {
            return Err(Code::Forbidden.because("the teacher has frozen the class"));
        }
        if page > class.last_open_page() {
            return Err(Code::Forbidden.because(format!("the teacher has not opened page {} yet", page + 1)));
        }
        let given = Given::read(value, question)?;
        let target = self.target(&class, room, page, question).await?;
        let give = |entry: &mut Entry, version| entry.give(question, given, target, (version, unix_millis()));
        let entry = self.change_entry(author, pupil, question, give).await?;
        Ok(class.report(author.person, pupil, question, &entry))
    }

    /// The hidden value that a question on `page` asks for, as `room` has it.
    async fn target(
        &self,
        class: &Class,
        room: &str,
        page: usize,
        question: &Question,
    ) -> Result<Option<Target>, Refusal> {
        let QuestionKind::Number { hidden: Some(index), .. } = question.kind else { return Ok(None) };
        Ok(Some(Target::new(index, self.hidden_value(class, room, page, index).await?)))
    }

    /// Marks a pupil's answer, or comments on it. It must be run to completion, or the pupil may not be told.
    pub async fn mark(&self, teacher: &Enrolment, pupil: u32, id: &str, patch: &MarkPatch) -> Result<Answer, Refusal> {
        let class = teacher.class()?;
        let (_, question) = question_of(&class, id)?;
        class.check_past_or_present(pupil)?;
        let entry = self.change_entry(teacher, pupil, question, |entry, _| entry.mark(question, patch)).await?;
        self.tell_pupils(&teacher.cached).await;
        Ok(class.report(teacher.person, pupil, question, &entry))
    }

    /// One answer as it now is, for the repeat of a request that wrote it.
    pub async fn stored_answer(&self, reader: &Enrolment, pupil: u32, id: &str) -> Result<Answer, Refusal> {
        let class = reader.class()?;
        let (_, question) = question_of(&class, id)?;
        let row = self.store.answers(&class.id, Some(pupil), 0).await?.into_iter().find(|row| row.question == id);
        let entry = row.map(|row| row.answer.decode()).transpose()?.unwrap_or_default();
        Ok(class.report(reader.person, pupil, question, &entry))
    }

    /// Makes or ends a pupil's request for help. It must be run to completion, or the pupil may not be told.
    pub async fn set_help(&self, author: &Enrolment, pupil: u32, wanted: bool) -> Result<(), Refusal> {
        let class = author.class()?;
        class.lesson().ok_or_else(no_lesson)?;
        class.check_pupil(pupil)?;
        if author.person != Person::Teacher {
            self.answer_rate.check(&class.id, pupil)?;
        }
        {
            let _turn = author.cached.answers.writing.lock().await;
            let mut write = self.write_answers(&author.cached).await?;
            if write.set_help(pupil, wanted).await? {
                write.commit().await?;
            }
        }
        self.tell_pupils(&author.cached).await;
        Ok(())
    }
}
