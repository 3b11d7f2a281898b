//! Showing the answers to one question to the class. What is shown is a copy, so a pupil cannot put new words on
//! everyone's screen, and nobody can tell whose an answer is from when it appears.

use std::cmp::Ordering;
use std::collections::HashSet;

use springroom_protocol::{AnswerValue, Refusal, ShowRequest, ShownAnswers};

use super::entry::Given;
use super::listing::ListVersion;
use super::question_of;
use crate::classes::course::no_lesson;
use crate::classes::{Class, Classes, Enrolment};
use crate::runtime::off_thread;
use crate::store::{AnswerRow, Blob};

fn in_order(one: &AnswerValue, other: &AnswerValue) -> Ordering {
    match (one, other) {
        (AnswerValue::Number(one), AnswerValue::Number(other)) => one.total_cmp(other),
        (AnswerValue::Text(one), AnswerValue::Text(other)) => one.cmp(other),
        _ => Ordering::Equal,
    }
}

fn choose(class: &Class, request: &ShowRequest, rows: Vec<AnswerRow>) -> Result<ShownAnswers, Refusal> {
    let mut shown = ShownAnswers::default();
    let Some(id) = &request.question else { return Ok(shown) };
    shown.question = Some(question_of(class, id)?.1.outline());
    let left_out: HashSet<_> = request.leave_out.iter().collect();
    let read_up_to = request.version.map_or(u64::MAX, |version| ListVersion::of(version).rows);
    let mut listed = class.listed(rows)?;
    listed.retain(|it| {
        class.pupils.contains_key(&it.pupil) && !left_out.contains(&it.pupil) && it.entry.revision <= read_up_to
    });
    shown.values = listed.iter().filter_map(|it| it.entry.given(it.question)).map(Given::value).collect();
    shown.values.sort_by(in_order);
    Ok(shown)
}

impl Classes {
    /// It must be run to completion, or the pupils may not be told.
    pub async fn show(&self, teacher: &Enrolment, request: ShowRequest) -> Result<(), Refusal> {
        let class = teacher.class()?;
        class.lesson().ok_or_else(no_lesson)?;
        let id = request.question.clone();
        let rows = match &id {
            Some(id) => self.store.answers_to(&class.id, &question_of(&class, id)?.1.id).await?,
            None => Vec::new(),
        };
        let shown = off_thread(move || choose(&class, &request, rows).map(|shown| Blob::encode(&shown))).await?;
        {
            let _turn = teacher.cached.answers.writing.lock().await;
            let mut write = self.write_answers(&teacher.cached).await?;
            write.show(id.as_deref(), &shown).await?;
            write.commit().await?;
        }
        self.tell_pupils(&teacher.cached).await;
        Ok(())
    }

    pub async fn shown(&self, reader: &Enrolment) -> Result<ShownAnswers, Refusal> {
        let Some(shown) = self.store.shown_answers(&reader.cached.id).await? else {
            return Ok(ShownAnswers::default());
        };
        Ok(off_thread(move || shown.decode()).await?)
    }
}
