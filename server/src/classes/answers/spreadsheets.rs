//! Answers as CSV. These are records, so they have pupils' names even while those are hidden.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use springroom_protocol::{Answer, Question, QuestionKind, Refusal};

use super::entry::Given;
use super::listing::Listed;
use crate::classes::{Class, Classes, Person};
use crate::formats::csv::{Dialect, as_text};
use crate::runtime::off_thread;

#[derive(Debug, Clone, Copy)]
pub enum Spreadsheet {
    /// A row for each answer.
    Answers,
    /// A row for each pupil, and a column for each question.
    Gradebook,
}

impl Spreadsheet {
    pub fn title(self) -> &'static str {
        match self {
            Self::Answers => "answers",
            Self::Gradebook => "gradebook",
        }
    }
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn answer_rows(class: &Class, listed: &[Listed], reader: Person, dialect: Dialect) -> Vec<Vec<String>> {
    let headings = ["name", "question", "value", "right", "points", "tries", "comment", "option", "pupil"];
    let row = |(answer, Listed { question, entry, .. }): (Answer, &Listed)| {
        let (value, option) = match (entry.given(question), &question.kind) {
            (Some(Given::Choice(index)), QuestionKind::Choice { options, .. }) => {
                (index.to_string(), as_text(&options[*index]))
            }
            (Some(Given::Number(number)), _) => (dialect.number(Some(*number)), String::new()),
            (Some(Given::Text(text)), _) => (as_text(text), String::new()),
            _ => Default::default(),
        };
        vec![
            as_text(&answer.name),
            as_text(&answer.question),
            value,
            cell(answer.right),
            cell(answer.points),
            answer.tries.to_string(),
            as_text(&answer.comment),
            option,
            answer.pupil.to_string(),
        ]
    };
    let rows = class.reports(listed, reader, false).into_iter().zip(listed).map(row);
    [headings.map(String::from).into()].into_iter().chain(rows).collect()
}

/// A number or a choice that has no right answer.
fn is_prediction(question: &Question) -> bool {
    matches!(
        question.kind,
        QuestionKind::Number { answer: None, hidden: None, .. } | QuestionKind::Choice { answer: None, .. }
    )
}

/// A cell is 0 for no answer, and empty for one that is still to be marked. A prediction counts only once the teacher
/// has marked somebody's, or nobody could reach the total.
fn gradebook_rows(class: &Class, listed: &[Listed]) -> Vec<Vec<String>> {
    let questions: Vec<_> = class.lesson().into_iter().flat_map(|lesson| lesson.questions()).map(|it| it.1).collect();
    let marked: HashSet<_> = listed.iter().filter(|it| it.entry.is_marked_by_teacher()).map(|it| it.index).collect();
    let counts = |(index, question): (usize, &&Question)| !is_prediction(question) || marked.contains(&index);
    let unanswered: Vec<_> = questions.iter().enumerate().map(|it| counts(it).then_some(0)).collect();
    let out_of: u32 = questions.iter().enumerate().filter(|&it| counts(it)).map(|(_, it)| it.points).sum();

    let mut points: BTreeMap<_, _> = class.pupils.keys().map(|&pupil| (pupil, unanswered.clone())).collect();
    for Listed { pupil, index, question, entry } in listed {
        let own = points.entry(*pupil).or_insert_with(|| unanswered.clone());
        if entry.given(question).is_some() || entry.is_marked_by_teacher() {
            own[*index] = entry.points(question);
        }
    }
    let row = |(pupil, points): (u32, Vec<Option<u32>>)| {
        let total: u32 = points.iter().flatten().sum();
        let numbers = points.into_iter().chain([Some(total), Some(out_of)]).map(cell);
        [as_text(&class.name_of(pupil, false))].into_iter().chain(numbers).collect()
    };
    let ids = questions.iter().map(|question| as_text(&question.id));
    let headings = ["name".into()].into_iter().chain(ids).chain(["total".into(), "out of".into()]).collect();
    [headings].into_iter().chain(points.into_iter().map(row)).collect()
}

impl Classes {
    /// The caller must have checked that only the teacher gets a gradebook.
    pub async fn spreadsheet(
        &self,
        class: Arc<Class>,
        reader: Person,
        sheet: Spreadsheet,
        dialect: Dialect,
    ) -> Result<Vec<u8>, Refusal> {
        let (rows, turn) = self.rows_for(&class, reader, 0).await?;
        turn.cover(off_thread(move || {
            let mut listed = class.listed(rows)?;
            listed.retain(|it| !it.entry.is_blank(it.question));
            let rows = match sheet {
                Spreadsheet::Answers => answer_rows(&class, &listed, reader, dialect),
                Spreadsheet::Gradebook => gradebook_rows(&class, &listed),
            };
            // Without the byte order mark, Excel does not read it as UTF-8.
            Ok(dialect.write("\u{feff}", rows))
        }))
        .await
    }
}
