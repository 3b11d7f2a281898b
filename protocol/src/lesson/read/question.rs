//! Reads one question.

use serde_json::value::RawValue;

use super::MOST;
use super::fields::{Fields, text, within};
use crate::{Code, DEFAULT_TOLERANCE, Question, QuestionKind, QuestionType, Refusal, excerpt};

const FIELDS: &[&str] = &["id", "type", "prompt", "points", "answer", "hidden", "tolerance", "unit", "options"];

/// `hidden_values` is how many the scene in force has.
pub fn read(raw: &RawValue, hidden_values: usize) -> Result<Question, Refusal> {
    let fields = Fields::of(raw, FIELDS)?;
    let needs = |name: &str| Code::BadFile.because(format!("it needs {name}"));
    let takes_no = |what: &str, names: &[&str]| match names.iter().find(|name| fields.raw(name).is_some()) {
        Some(name) => Err(Code::BadFile.because(format!("a {what} question takes no `{name}`"))),
        None => Ok(()),
    };
    let id = id(&fields)?;
    let kind = match fields.get("type", "`number`, `choice` or `text`")?.ok_or_else(|| needs("a `type`"))? {
        QuestionType::Number => takes_no("number", &["options"]).and_then(|()| number(&fields, hidden_values))?,
        QuestionType::Choice => takes_no("choice", &["hidden", "tolerance", "unit"]).and_then(|()| choice(&fields))?,
        QuestionType::Text => {
            takes_no("text", &["answer", "hidden", "tolerance", "unit", "options"]).map(|()| QuestionKind::Text)?
        }
    };
    let prompt = fields.text("prompt", MOST.prompt)?;
    if prompt.trim().is_empty() {
        return Err(needs("a `prompt`"));
    }
    let points = fields.whole("points", MOST.points as usize)?.map_or(1, |points| points as u32);
    Ok(Question { id, kind, prompt, points })
}

/// It must work as one segment of a URL.
fn id(fields: &Fields) -> Result<String, Refusal> {
    let id = fields.text("id", MOST.id)?;
    if id.contains(char::is_alphanumeric) && id.chars().all(|it| it.is_alphanumeric() || "-_.".contains(it)) {
        return Ok(id);
    }
    let found = if id.is_empty() { String::new() } else { format!(", not `{}`", excerpt(&id)) };
    Err(Code::BadFile.because(format!("it needs an `id` of letters and digits, and perhaps `-`, `_` and `.`{found}")))
}

fn number(fields: &Fields, hidden_values: usize) -> Result<QuestionKind, Refusal> {
    let answer = fields.number("answer", "a number such as 1.73, without quotes", f64::is_finite)?;
    let hidden = match hidden_values.checked_sub(1) {
        _ if fields.raw("hidden").is_none() => None,
        _ if answer.is_some() => return Err(Code::BadFile.because("give `answer` or `hidden`, not both")),
        None => return Err(Code::BadFile.because("it asks for a hidden value, but this page's scene hides none")),
        Some(last) => fields.whole("hidden", last)?,
    };
    let share = "a share of the answer from 0 to 1, such as 0.02 for 2%";
    let tolerance = fields.number("tolerance", share, |it| (0.0..=1.0).contains(&it))?.unwrap_or(DEFAULT_TOLERANCE);
    Ok(QuestionKind::Number { answer, hidden, tolerance, unit: fields.line("unit", MOST.unit)? })
}

fn choice(fields: &Fields) -> Result<QuestionKind, Refusal> {
    let option = |raw| match text("options", raw, MOST.option)? {
        blank if blank.trim().is_empty() => Err(Code::BadFile.because("it is empty")),
        words => Ok(words),
    };
    let options = fields.list("options", MOST.options)?.into_iter().zip(1..);
    let options = options.map(|(raw, number)| option(raw).map_err(within(format!("option {number}"))));
    let options = options.collect::<Result<Vec<_>, _>>()?;
    if options.len() < 2 {
        return Err(Code::BadFile.because("a choice needs at least two `options`"));
    }
    Ok(QuestionKind::Choice { answer: fields.whole("answer", options.len() - 1)?, options })
}
