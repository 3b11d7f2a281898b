//! The routes of the bundled lessons and of the library's. A bundled lesson's answers are read through a class.

use std::sync::Arc;

use axum::Json;
use axum::extract::{OriginalUri, State};
use axum::http::header::{CONTENT_TYPE, IF_NONE_MATCH, LOCATION};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use springroom_protocol::{CheckedLesson, Code, Lesson, LessonList, LessonOutline, Refusal, SavedLesson};
use springroom_room::digest;
use utoipa::IntoParams;

use super::downloads::attachment;
use super::library::page_length;
use crate::access::Authorizer;
use crate::gallery::{bundled_lesson, bundled_lessons};
use crate::http::etag;
use crate::http::extract::{ClientAddress, DeferredUpload, Once, Path, Query};
use crate::http::problem::Problem;
use crate::http::spooled::spooled_json;
use crate::library::{Credential, Library, OwnedLesson, check_name_of, lesson_thumbnail, name_is_taken};
use crate::runtime::off_thread;
use crate::runtime::read_queue::ReadTurn;
use crate::runtime::workers::WorkerPools;
use crate::store::Payer;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Page {
    /// Words that must each be in the name, title or description, in any case.
    search: Option<String>,
    /// The `next` of the page before.
    after: Option<String>,
    /// The most of the library's lessons to list; 50 if left out.
    #[param(minimum = 1, maximum = 200)]
    limit: Option<usize>,
}

/// Lists the bundled lessons and the library's, a page at a time.
#[utoipa::path(get, path = "/lessons", params(Page), responses((status = 200, body = LessonList)))]
pub async fn list(State(library): State<Arc<Library>>, Query(page): Query<Page>) -> Result<Json<LessonList>, Problem> {
    let (search, after) = (page.search.unwrap_or_default(), page.after.unwrap_or_default());
    Ok(Json(library.lessons(bundled_lessons(), &search, &after, page_length(page.limit)?).await?))
}

/// Gives a lesson's pages and questions, without its answers, scenes or guide.
#[utoipa::path(get, path = "/lessons/{name}", responses((status = 200, body = LessonOutline)))]
pub async fn outline(
    State(library): State<Arc<Library>>,
    Path(name): Path<String>,
) -> Result<Json<LessonOutline>, Problem> {
    Ok(Json(match bundled_lesson(&name) {
        Some(lesson) => lesson.outline(),
        None => library.lesson_outline(&name).await?,
    }))
}

/// Gives a small picture of a lesson's first scene.
#[utoipa::path(get, path = "/lessons/{name}/thumbnail.svg", responses((status = 200, content(("image/svg+xml")))))]
pub async fn thumbnail(
    State(library): State<Arc<Library>>,
    Path(name): Path<String>,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    let picture = match bundled_lesson(&name) {
        Some(lesson) => off_thread(move || lesson_thumbnail(lesson)).await,
        None => library.lesson_thumbnail(&name).await?,
    };
    let etag = format!("W/\"{}\"", digest(&picture));
    etag::tagged(&headers, etag, async { Ok(([(CONTENT_TYPE, "image/svg+xml")], picture).into_response()) }).await
}

async fn own(library: &Library, name: &str, credential: &Credential) -> Result<OwnedLesson, Refusal> {
    if bundled_lesson(name).is_some() {
        return Err(Code::Forbidden.because(format!(
            "`{name}` comes with Springroom; start a class from it, where its teacher can download it or edit a copy"
        )));
    }
    library.own_lesson(name, credential).await
}

/// Downloads the whole of one of the library's lessons.
#[utoipa::path(get, path = "/lessons/{name}/lesson.json", security(("lesson" = []), ("admin" = [])),
    responses((status = 200, body = Lesson)))]
pub async fn download(
    State(workers): State<Arc<WorkerPools>>,
    State(library): State<Arc<Library>>,
    Path(name): Path<String>,
    credential: Credential,
) -> Result<impl IntoResponse, Problem> {
    let (lesson, turn) = library.open_lesson(&own(&library, &name, &credential).await?).await?;
    Ok((attachment("application/json", &name, "lesson.json"), spooled_json(&workers, &turn, lesson).await?))
}

/// Saves a lesson in the library. The first save of a name needs no key, and gives the one that all else needs.
#[utoipa::path(put, path = "/lessons/{name}", request_body = Lesson, security((), ("lesson" = []), ("admin" = [])),
    params(("If-None-Match" = Option<String>, Header, nullable = false, description = "`*`, if the name must be free.")),
    responses((status = 201, body = SavedLesson), (status = 200, body = SavedLesson)))]
#[expect(clippy::too_many_arguments, reason = "they are extractors")]
pub async fn save(
    State(library): State<Arc<Library>>,
    State(authorizer): State<Arc<Authorizer>>,
    Path(name): Path<String>,
    ClientAddress(address): ClientAddress,
    payer: Payer,
    credential: Credential,
    OriginalUri(uri): OriginalUri,
    headers: HeaderMap,
    once: Once,
    upload: DeferredUpload,
) -> Result<Response, Problem> {
    check_name_of("lesson", &name)?;
    let wants_it_free = headers.get(IF_NONE_MATCH).is_some_and(|tags| tags == "*");
    let replaced = match own(&library, &name, &credential).await {
        Err(Refusal { code: Code::NotFound, .. }) => Ok(None),
        Ok(_) | Err(Refusal { code: Code::BadKey | Code::Forbidden, .. }) if wants_it_free => Err(name_is_taken(&name)),
        owned => owned.map(Some),
    };
    let replaced = once.defer(replaced.map_err(Problem::from)).await?;
    if let Ok(None) = replaced {
        authorizer.check_creation(address, matches!(credential, Credential::Admin))?;
    }
    let upload = upload.read_lesson_if_any().await?;
    // A page that was reloaded has lost the file, and still needs the key. With no lesson, nothing can be saved anew.
    let once = if upload.is_none() { once.with_any_contents() } else { once };
    let warnings = upload.as_ref().map(|upload| upload.file.warnings.clone()).unwrap_or_default();
    let save = async {
        let (replaced, upload) = (replaced?, upload.ok_or_else(DeferredUpload::no_lesson)?);
        Ok(library.save_lesson(name, upload.file.lesson, replaced, payer).await?)
    };
    let (summary, key) = once.run(save).await?;
    let status = if key.is_some() { StatusCode::CREATED } else { StatusCode::OK };
    Ok((status, [(LOCATION, uri.path().to_owned())], Json(SavedLesson::new(summary, key, warnings))).into_response())
}

/// Deletes one of the library's lessons, and frees its name. Classes that run it keep their copies.
#[utoipa::path(delete, path = "/lessons/{name}", security(("lesson" = []), ("admin" = [])), responses((status = 204)))]
pub async fn delete(
    State(library): State<Arc<Library>>,
    Path(name): Path<String>,
    credential: Credential,
    once: Once,
) -> Result<StatusCode, Problem> {
    once.run(async { Ok(library.delete_lesson(&own(&library, &name, &credential).await?).await?) }).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Reads a lesson file, and gives it back with every default filled in and every scene as JSON. Nothing is stored.
#[utoipa::path(post, path = "/lesson/check", request_body = Lesson, responses((status = 200, body = CheckedLesson)))]
pub async fn check(State(workers): State<Arc<WorkerPools>>, upload: DeferredUpload) -> Result<Response, Problem> {
    let upload = upload.read_lesson().await?;
    Ok(spooled_json(&workers, &ReadTurn::default(), CheckedLesson::from(upload.file)).await?)
}
