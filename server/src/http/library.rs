//! The library's routes. Anyone may read it; a scene is written with its own key, or the admin key.

use std::sync::Arc;

use axum::Json;
use axum::extract::{FromRequest, FromRequestParts, Request, State};
use axum::http::header::{CONTENT_TYPE, ETAG, IF_NONE_MATCH, LOCATION};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use springroom_protocol::{Code, LibraryVersion, Refusal, SavedScene, SceneList};
use springroom_room::digest;
use utoipa::IntoParams;

use super::access::{Founder, bearer, is_admin};
use super::downloads::{Edition, Format, LIGHT_SCENE, OfLibrary};
use super::openapi::{Conditions, SceneBody};
use super::problem::{Path, Problem, Query};
use super::upload::{Source, Upload};
use super::{App, conditions};
use crate::library::{self, Draft, no_such_scene, possible};
use crate::secret;
use crate::store::Shelved;

const LONGEST_PAGE: usize = 200;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Page {
    /// Words that must each be in the name, title, description or group, in any case.
    search: Option<String>,
    /// The `next` of the page before.
    after: Option<String>,
    /// The most scenes to list; 50 if left out.
    #[param(minimum = 1, maximum = 200)]
    limit: Option<usize>,
}

/// Lists the library, a page at a time.
#[utoipa::path(get, path = "/scenes", params(Page), responses((status = 200, body = SceneList)))]
pub async fn list(State(app): State<Arc<App>>, Query(page): Query<Page>) -> Result<Json<SceneList>, Problem> {
    let (search, after, count) =
        (page.search.unwrap_or_default(), page.after.unwrap_or_default(), page.limit.unwrap_or(50));
    if !(1..=LONGEST_PAGE).contains(&count) {
        return Err(Code::BadValue.because(format!("`limit` must be from 1 to {LONGEST_PAGE}")).into());
    }
    Ok(Json(library::list(&app.store, &search, &after, count).await?))
}

/// Downloads a scene as an `.xsp` file, with its `ETag`.
#[utoipa::path(get, path = "/scenes/{name}", params(Edition), responses((status = 200, body = String)))]
pub async fn open(State(app): State<Arc<App>>, headers: HeaderMap, source: OfLibrary) -> Result<Response, Problem> {
    source.0.answer(&app, Format::Xsp, &headers).await
}

/// Lists a scene's versions, newest first.
#[utoipa::path(get, path = "/scenes/{name}/versions", responses((status = 200, body = Vec<LibraryVersion>)))]
pub async fn versions(State(app): State<Arc<App>>, Path(name): Path<String>) -> Result<impl IntoResponse, Problem> {
    let versions = app.store.library_versions(possible(&name)?).await?;
    Ok(Json(Some(versions).filter(|versions| !versions.is_empty()).ok_or_else(|| no_such_scene(&name))?))
}

/// Gives a small picture of a scene's latest version.
#[utoipa::path(get, path = "/scenes/{name}/thumbnail.svg", responses((status = 200, content(("image/svg+xml")))))]
pub async fn thumbnail(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    let picture = app.store.library_thumbnail(possible(&name)?).await?.ok_or_else(|| no_such_scene(&name))?;
    let etag = format!("W/\"{}\"", digest(&picture));
    conditions::tagged(&headers, etag, async { Ok(([(CONTENT_TYPE, "image/svg+xml")], picture).into_response()) }).await
}

/// Whether the caller may write over `latest`, and means to.
fn check_write(app: &App, headers: &HeaderMap, latest: Option<&Shelved>) -> Result<(), Refusal> {
    let Some(Shelved { scene, key }) = latest else { return conditions::check(headers, None) };
    // Whoever asks for a free name has no key, and is best told that it is not free.
    let wants_it_free = headers.get(IF_NONE_MATCH).is_some_and(|tags| tags == "*");
    if wants_it_free || is_admin(app, headers) || bearer(headers).is_ok_and(|given| secret::is_same(key, &given)) {
        return conditions::check(headers, Some(&scene.etag));
    }
    Err(Code::BadKey.because(format!(
        "the name `{}` is taken; to change or delete that scene, send the key that its first save gave as `Authorization: Bearer KEY`",
        scene.name
    )))
}

/// Saves a scene. The first save of a name needs no key, and gives the one that later writes need.
#[utoipa::path(put, path = "/scenes/{name}", params(Source, Conditions), request_body = SceneBody,
    security((), ("scene" = []), ("admin" = [])),
    responses((status = 201, body = SavedScene), (status = 200, body = SavedScene)))]
pub async fn save(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
    request: Request,
) -> Result<Response, Problem> {
    library::check_name(&name)?;
    let ((mut parts, body), mut latest) = (request.into_parts(), app.store.shelved(&name).await?);
    let (headers, place) = (parts.headers.clone(), format!("/api/v1/scenes/{}", last_segment(parts.uri.path())));
    check_write(&app, &headers, latest.as_ref())?;
    let founding = latest.is_none();
    if founding {
        Founder::from_request_parts(&mut parts, &app).await?;
    }
    let mut upload = Upload::from_request(Request::from_parts(parts, body), &app).await?;
    let (scene, named) = (upload.take_scene()?, name.clone());
    let draft = app.readers.run_if(scene.size() > LIGHT_SCENE, move || Draft::new(named, &scene)).await?;
    let Shelved { scene, key } = loop {
        let next = draft.following(latest.as_ref());
        if let Some(same) = latest.take_if(|latest| latest.scene.etag == next.scene.etag) {
            latest = Some(same.clone());
            break same;
        }
        if app.store.shelve(&next, &draft.contents, app.config.library_versions.into()).await? {
            break next;
        }
        latest = app.store.shelved(&name).await?;
        check_write(&app, &headers, latest.as_ref())?;
        if latest.is_none() && !founding {
            return Err(no_such_scene(&name).into());
        }
    };
    let (etag, is_new) = (scene.etag.clone(), latest.is_none());
    let saved = Json(SavedScene { scene, key: is_new.then_some(key), warnings: upload.warnings });
    let status = if is_new { StatusCode::CREATED } else { StatusCode::OK };
    Ok((status, [(ETAG, etag), (LOCATION, place)], saved).into_response())
}

/// It is still escaped, as the caller wrote it.
fn last_segment(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

/// Deletes a scene with all its versions, and frees its name.
#[utoipa::path(delete, path = "/scenes/{name}", params(Conditions), security(("scene" = []), ("admin" = [])),
    responses((status = 204)))]
pub async fn delete(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
    headers: HeaderMap,
) -> Result<StatusCode, Problem> {
    loop {
        let latest = app.store.shelved(possible(&name)?).await?.ok_or_else(|| no_such_scene(&name))?;
        check_write(&app, &headers, Some(&latest))?;
        if app.store.unshelve(&latest).await? {
            return Ok(StatusCode::NO_CONTENT);
        }
    }
}
