//! Reading a class's answers: all of them, one pupil's, or only those that have changed.

use std::collections::HashMap;

use springroom_protocol::{Answer, AnswerList, Question, Refusal};

use super::entry::Entry;
use crate::classes::{Class, Classes, Enrolment, Person};
use crate::runtime::off_thread;
use crate::runtime::read_queue::ReadTurn;
use crate::store::AnswerRow;

/// The `version` of a list. A reader can catch up by rows alone only while `epoch` stays the same.
#[derive(Clone, Copy)]
pub struct ListVersion {
    /// Rises with what changes how every answer reads: the lesson, and the names.
    epoch: u64,
    /// The store's version of the class's answers.
    pub rows: u64,
}

impl ListVersion {
    /// Leaves both parts room below the 53 bits that JavaScript keeps.
    const EPOCH: u64 = 10_000_000_000;

    pub fn of(number: u64) -> Self {
        Self { epoch: number / Self::EPOCH, rows: number % Self::EPOCH }
    }

    fn number(self) -> u64 {
        self.epoch * Self::EPOCH + self.rows
    }
}

/// A stored answer to one of the questions that the lesson now has.
pub struct Listed<'a> {
    pub pupil: u32,
    /// Of the question, among all of the lesson's.
    pub index: usize,
    pub question: &'a Question,
    pub entry: Entry,
}

impl Class {
    /// By pupil, and then in the lesson's order. An answer to a question that has been taken out is left out.
    pub(super) fn listed(&self, rows: Vec<AnswerRow>) -> Result<Vec<Listed<'_>>, Refusal> {
        let questions = self.lesson().into_iter().flat_map(|lesson| lesson.questions()).enumerate();
        let by_id: HashMap<_, _> = questions.map(|(index, (_, question))| (&question.id, (index, question))).collect();
        let mut listed = Vec::new();
        for AnswerRow { pupil, question, answer } in rows {
            if let Some(&(index, question)) = by_id.get(&question) {
                listed.push(Listed { pupil, index, question, entry: answer.decode()? });
            }
        }
        listed.sort_unstable_by_key(|it| (it.pupil, it.index));
        Ok(listed)
    }

    /// `listed` must be in the order of pupils.
    pub(super) fn reports(&self, listed: &[Listed], reader: Person, hide_names: bool) -> Vec<Answer> {
        let of_pupil = |own: &[Listed]| {
            let name = self.name_of(own[0].pupil, hide_names);
            own.iter().map(|it| it.entry.report(it.question, reader, it.pupil, name.clone())).collect::<Vec<_>>()
        };
        listed.chunk_by(|one, next| one.pupil == next.pupil).flat_map(of_pupil).collect()
    }
}

impl Classes {
    /// The rows that `reader` may see, of those that have changed after the version `since`. A whole class's may take as
    /// much memory as a large scene, so keep the turn for as long as what is made of them.
    pub(super) async fn rows_for(
        &self,
        class: &Class,
        reader: Person,
        since: u64,
    ) -> Result<(Vec<AnswerRow>, ReadTurn), Refusal> {
        let since = since.cast_signed();
        let (own, turn) = match reader {
            Person::Pupil(pupil) => (Some(pupil), ReadTurn::default()),
            Person::Teacher => {
                let stored_bytes = self.store.answer_bytes(&class.id, since).await?;
                (None, self.rooms.reads().turn(format!("classes/{}", class.id), stored_bytes).await)
            }
        };
        Ok((self.store.answers(&class.id, own, since).await?, turn))
    }

    /// All answers for the teacher, and their own for a pupil. If it can, it holds only the changes `since` a version.
    pub async fn answers(&self, reader: &Enrolment, since: Option<u64>) -> Result<(AnswerList, ReadTurn), Refusal> {
        let (class, reader) = (reader.class()?, reader.person);
        let rows = self.store.answer_versions(&class.id).await?.version.cast_unsigned();
        let now = ListVersion { epoch: class.names_version + class.lesson_edition(), rows };
        let known = since.map(ListVersion::of).filter(|known| known.epoch == now.epoch && known.rows <= now.rows);
        let mut list = AnswerList::default();
        list.version = now.number();
        list.since = known.map(ListVersion::number);
        let from = known.map_or(0, |known| known.rows);
        let mut turn = ReadTurn::default();
        if from < now.rows {
            let rows;
            (rows, turn) = self.rows_for(&class, reader, from).await?;
            let report = move || {
                let mut listed = class.listed(rows)?;
                // Among changes, a blank answer tells the reader that it was taken back.
                listed.retain(|it| known.is_some() || !it.entry.is_blank(it.question));
                Ok::<_, Refusal>(class.reports(&listed, reader, class.rules.hide_names))
            };
            list.answers = turn.cover(off_thread(report)).await?;
        }
        Ok((list, turn))
    }
}
