//! A class's lesson: reading it, turning its pages, and pacing it.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use springroom_protocol::{ClassReport, Lesson, LessonNews, LessonOutline, Pacing, PageTurn};
use utoipa::{IntoParams, ToSchema};

use super::classes::{Details, change_once};
use crate::classes::{Classes, Person, no_lesson};
use crate::http::extract::{
    DeferredUpload, InClass, Once, OriginQuery, Query, ShareOrigin, SmallJson, Teacher, bearer, header,
};
use crate::http::openapi::Authorship;
use crate::http::problem::Problem;
use crate::http::spooled::spooled_json;
use crate::runtime::TaskGroup;
use crate::runtime::workers::WorkerPools;
use crate::store::Payer;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct LessonQuery {
    /// With `false`, the teacher gets `has_scene` in place of each scene.
    scenes: Option<bool>,
}

/// The whole lesson for the teacher, and its outline for a pupil.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum ClassLesson {
    Whole(Lesson),
    Outline(LessonOutline),
}

/// Gives the lesson. A pupil gets the pages up to the last open one, without answers, scenes or the guide.
#[utoipa::path(get, path = "/classes/{id}/lesson", params(LessonQuery), security(("teacher" = []), ("pupil" = [])),
    responses((status = 200, body = ClassLesson)))]
pub async fn lesson(
    State(workers): State<Arc<WorkerPools>>,
    State(classes): State<Arc<Classes>>,
    InClass(enrolment): InClass,
    Query(LessonQuery { scenes }): Query<LessonQuery>,
) -> Result<Response, Problem> {
    let class = enrolment.class()?;
    Ok(match (enrolment.person, scenes) {
        (Person::Pupil(_), _) => Json(ClassLesson::Outline(class.lesson_outline()?)).into_response(),
        (Person::Teacher, Some(false)) => Json(class.lesson().ok_or_else(no_lesson)?).into_response(),
        (Person::Teacher, _) => {
            let turn = workers.reads.turn(format!("classes/{}", class.id), classes.lesson_bytes(&class).await?).await;
            let lesson = turn.cover(async move { classes.whole_lesson(&class).await }).await?;
            spooled_json(&workers, &turn, ClassLesson::Whole(lesson)).await?
        }
    })
}

/// Corrects the lesson's words, answers and tolerances, or gives a lesson to a class that has none.
#[utoipa::path(put, path = "/classes/{id}/lesson", params(OriginQuery), request_body = Lesson,
    security(("teacher" = [])), responses((status = 200, body = ClassReport)))]
pub async fn put_lesson(
    State(tasks): State<TaskGroup>,
    State(classes): State<Arc<Classes>>,
    Teacher(teacher): Teacher,
    origin: ShareOrigin,
    payer: Payer,
    once: Once,
    upload: DeferredUpload,
) -> Details {
    let mut upload = upload.read_lesson().await?;
    let lesson = std::mem::take(&mut upload.file.lesson);
    let put = async move { change_once(once, &teacher, origin, classes.put_lesson(&teacher, lesson, payer)).await };
    tasks.run_to_completion(put).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct RoomQuery {
    /// The teacher must name one, and a pupil need not.
    room: Option<String>,
}

/// Says which page a room is on.
#[utoipa::path(get, path = "/classes/{id}/page", params(RoomQuery), security(("teacher" = []), ("pupil" = [])),
    responses((status = 200, body = LessonNews)))]
pub async fn page(
    State(classes): State<Arc<Classes>>,
    InClass(enrolment): InClass,
    Query(RoomQuery { room }): Query<RoomQuery>,
) -> Result<Json<LessonNews>, Problem> {
    Ok(Json(classes.page_of(&enrolment, room.as_deref()).await?))
}

/// Turns a room to a page. Its work on the page that it leaves is kept.
#[utoipa::path(put, path = "/classes/{id}/page", params(Authorship), request_body = PageTurn,
    security(("teacher" = []), ("pupil" = [])), responses((status = 200, body = LessonNews)))]
pub async fn turn(
    State(classes): State<Arc<Classes>>,
    InClass(enrolment): InClass,
    headers: HeaderMap,
    SmallJson(turn): SmallJson<PageTurn>,
) -> Result<Json<LessonNews>, Problem> {
    let token = header(&headers, "springroom-member").map_or_else(|| bearer(&headers), Ok)?;
    // It is a room's edit, so its receipt is in that room's journal.
    let idempotency_key = header(&headers, "idempotency-key");
    Ok(Json(classes.turn_page(enrolment, turn, token, idempotency_key).await?))
}

/// Says which pages are open, and turns the rooms that are on others. It also goes back to a lesson that is set aside.
#[utoipa::path(put, path = "/classes/{id}/pace", params(OriginQuery), request_body = Pacing, security(("teacher" = [])),
    responses((status = 200, body = ClassReport)))]
pub async fn pace(
    State(tasks): State<TaskGroup>,
    State(classes): State<Arc<Classes>>,
    Teacher(teacher): Teacher,
    origin: ShareOrigin,
    once: Once,
    SmallJson(Pacing { open, .. }): SmallJson<Pacing>,
) -> Details {
    let set = async move { change_once(once, &teacher, origin, classes.set_pace(&teacher, open)).await };
    tasks.run_to_completion(set).await
}
