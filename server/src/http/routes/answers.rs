//! Answers to a lesson's questions, marks, requests for help, and who is stuck.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use springroom_protocol::json::unreadable;
use springroom_protocol::{
    Answer, AnswerList, ClassProgress, Code, HelpRequest, LessonLimits, MarkPatch, NewAnswer, Refusal, ShowRequest,
    ShownAnswers,
};
use utoipa::IntoParams;

use super::downloads::attachment;
use crate::classes::{Classes, Enrolment, Person, Spreadsheet, answer_too_long};
use crate::formats::csv::Dialect;
use crate::http::BodyReader;
use crate::http::extract::{InClass, Once, Path, Query, SmallJson, Teacher};
use crate::http::problem::Problem;
use crate::http::spooled::spooled_json;
use crate::runtime::TaskGroup;
use crate::runtime::workers::WorkerPools;

/// JSON may take twelve bytes to write one character.
const LONGEST_BODY: usize = 12 * LessonLimits::FIXED.answer + 1024;

/// Does `write` once. Returns `None` to a repeat, since a receipt must not keep a pupil's words after their class.
async fn write_once(
    once: Once,
    write: impl Future<Output = Result<Answer, Refusal>>,
) -> Result<Option<Answer>, Problem> {
    let mut written = None;
    once.run(async {
        written = Some(write.await?);
        Ok(())
    })
    .await?;
    Ok(written)
}

/// Stores a pupil's answer to a question, and marks it.
#[utoipa::path(put, path = "/classes/{id}/answers/{question}", request_body = NewAnswer, security(("pupil" = [])),
    responses((status = 200, body = Answer)))]
pub async fn answer(
    State(classes): State<Arc<Classes>>,
    State(reader): State<Arc<BodyReader>>,
    InClass(author): InClass,
    Path((_class, question)): Path<(String, String)>,
    once: Once,
    body: Body,
) -> Result<Json<Answer>, Problem> {
    let Person::Pupil(pupil) = author.person else {
        return Err(Code::Forbidden
            .because("only a pupil can answer; join the class with its code to try that")
            .into());
    };
    let body = reader.read(body, LONGEST_BODY, answer_too_long).await?;
    let NewAnswer { value, .. } =
        serde_json::from_slice(&body.bytes).map_err(|error| unreadable("the body is not understood", &error))?;
    Ok(Json(match write_once(once, classes.answer(&author, pupil, &question, &value)).await? {
        Some(answer) => answer,
        None => classes.stored_answer(&author, pupil, &question).await?,
    }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ListQuery {
    /// A `version` that the caller has. If it can, the answer holds only what has changed since.
    since: Option<u64>,
}

/// Gives every answer to the teacher, and their own to a pupil.
#[utoipa::path(get, path = "/classes/{id}/answers", params(ListQuery), security(("teacher" = []), ("pupil" = [])),
    responses((status = 200, body = AnswerList)))]
pub async fn list(
    State(workers): State<Arc<WorkerPools>>,
    State(classes): State<Arc<Classes>>,
    InClass(reader): InClass,
    Query(ListQuery { since }): Query<ListQuery>,
) -> Result<Response, Problem> {
    let (list, turn) = classes.answers(&reader, since).await?;
    Ok(if turn.is_large() { spooled_json(&workers, &turn, list).await? } else { Json(list).into_response() })
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct DialectQuery {
    #[serde(default)]
    #[param(inline)]
    dialect: Dialect,
}

async fn download(
    classes: &Classes,
    reader: &Enrolment,
    sheet: Spreadsheet,
    dialect: Dialect,
) -> Result<impl IntoResponse + use<>, Problem> {
    let bytes = classes.spreadsheet(reader.class()?, reader.person, sheet, dialect).await?;
    Ok((attachment("text/csv; charset=utf-8", sheet.title(), "csv"), bytes))
}

/// Downloads the same answers for a spreadsheet.
#[utoipa::path(get, path = "/classes/{id}/answers.csv", params(DialectQuery), security(("teacher" = []), ("pupil" = [])),
    responses((status = 200, content(("text/csv")))))]
pub async fn csv(
    State(classes): State<Arc<Classes>>,
    InClass(reader): InClass,
    Query(DialectQuery { dialect }): Query<DialectQuery>,
) -> Result<impl IntoResponse, Problem> {
    download(&classes, &reader, Spreadsheet::Answers, dialect).await
}

/// Downloads each pupil's points for each question, and their total.
#[utoipa::path(get, path = "/classes/{id}/gradebook.csv", params(DialectQuery), security(("teacher" = [])),
    responses((status = 200, content(("text/csv")))))]
pub async fn gradebook(
    State(classes): State<Arc<Classes>>,
    Teacher(teacher): Teacher,
    Query(DialectQuery { dialect }): Query<DialectQuery>,
) -> Result<impl IntoResponse, Problem> {
    download(&classes, &teacher, Spreadsheet::Gradebook, dialect).await
}

/// Marks a pupil's answer, or comments on it.
#[utoipa::path(put, path = "/classes/{id}/marks/{pupil}/{question}", request_body = MarkPatch, security(("teacher" = [])),
    responses((status = 200, body = Answer)))]
pub async fn mark(
    State(tasks): State<TaskGroup>,
    State(classes): State<Arc<Classes>>,
    Teacher(teacher): Teacher,
    Path((_class, pupil, question)): Path<(String, u32, String)>,
    once: Once,
    SmallJson(patch): SmallJson<MarkPatch>,
) -> Result<Json<Answer>, Problem> {
    let mark = async move {
        Ok(Json(match write_once(once, classes.mark(&teacher, pupil, &question, &patch)).await? {
            Some(answer) => answer,
            None => classes.stored_answer(&teacher, pupil, &question).await?,
        }))
    };
    tasks.run_to_completion(mark).await
}

/// Asks the teacher for help, or ends that request.
#[utoipa::path(put, path = "/classes/{id}/help", request_body = HelpRequest, security(("teacher" = []), ("pupil" = [])),
    responses((status = 200, body = HelpRequest)))]
pub async fn help(
    State(tasks): State<TaskGroup>,
    State(classes): State<Arc<Classes>>,
    InClass(author): InClass,
    once: Once,
    SmallJson(request): SmallJson<HelpRequest>,
) -> Result<Json<HelpRequest>, Problem> {
    let pupil = match (author.person, request.pupil) {
        (Person::Pupil(own), Some(other)) if other != own => {
            return Err(Code::Forbidden.because("only the teacher can change another pupil's request for help").into());
        }
        (Person::Pupil(pupil), _) | (Person::Teacher, Some(pupil)) => pupil,
        (Person::Teacher, None) => return Err(Code::BadRequest.because("say whose request it is, as `pupil`").into()),
    };
    let wanted = request.wanted;
    tasks.run_to_completion(once.run(async move { Ok(classes.set_help(&author, pupil, wanted).await?) })).await?;
    Ok(Json(request))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ProgressQuery {
    /// After how many seconds without an answer a pupil counts as idle. Without it, 300.
    idle_after: Option<u32>,
}

/// Says which page each pupil is on, and who is stuck.
#[utoipa::path(get, path = "/classes/{id}/progress", params(ProgressQuery), security(("teacher" = [])),
    responses((status = 200, body = ClassProgress)))]
pub async fn progress(
    State(classes): State<Arc<Classes>>,
    Teacher(teacher): Teacher,
    Query(ProgressQuery { idle_after }): Query<ProgressQuery>,
) -> Result<Json<ClassProgress>, Problem> {
    Ok(Json(classes.progress(&teacher, Duration::from_secs(idle_after.unwrap_or(300).into())).await?))
}

/// Shows the answers to one question to the class, without names, or stops that.
#[utoipa::path(put, path = "/classes/{id}/shown", request_body = ShowRequest, security(("teacher" = [])),
    responses((status = 200, body = ShownAnswers)))]
pub async fn show(
    State(tasks): State<TaskGroup>,
    State(classes): State<Arc<Classes>>,
    Teacher(teacher): Teacher,
    once: Once,
    SmallJson(request): SmallJson<ShowRequest>,
) -> Result<Json<ShownAnswers>, Problem> {
    let show = async move {
        once.run(async { Ok(classes.show(&teacher, request).await?) }).await?;
        Ok(Json(classes.shown(&teacher).await?))
    };
    tasks.run_to_completion(show).await
}

/// Gives the answers that the teacher has put on show.
#[utoipa::path(get, path = "/classes/{id}/shown", security(("teacher" = []), ("pupil" = [])),
    responses((status = 200, body = ShownAnswers)))]
pub async fn shown(
    State(classes): State<Arc<Classes>>,
    InClass(reader): InClass,
) -> Result<Json<ShownAnswers>, Problem> {
    Ok(Json(classes.shown(&reader).await?))
}
