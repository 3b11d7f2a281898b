//! The library's routes. Anyone may read it; a scene is written with its own key, or the admin key.

use std::sync::Arc;

use axum::Json;
use axum::extract::{OriginalUri, State};
use axum::http::header::{CONTENT_TYPE, ETAG, IF_NONE_MATCH, LOCATION};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use springroom_protocol::{Code, LibraryVersion, Refusal, SavedScene, SceneList};
use springroom_room::digest;
use utoipa::IntoParams;

use super::downloads::{Format, OfLibrary, VersionQuery};
use crate::access::Authorizer;
use crate::http::etag;
use crate::http::extract::{ClientAddress, DeferredUpload, Once, Path, Query, Source, bearer, is_admin};
use crate::http::openapi::{Conditions, SceneBody};
use crate::http::problem::Problem;
use crate::library::{Library, Order, Saved, check_name_of, lookup_name, no_such_scene};
use crate::runtime::workers::WorkerPools;
use crate::security::secret;
use crate::store::{LibraryEntry, Payer, Store};

const LONGEST_PAGE: usize = 200;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Page {
    /// Words that must each be in the name, title, description or group, in any case.
    search: Option<String>,
    /// With an order, the search also ignores accents and apostrophes. With none, names are compared byte by byte.
    #[param(inline)]
    order: Option<Order>,
    /// The `next` of the page before.
    after: Option<String>,
    /// The most scenes to list; 50 if left out.
    #[param(minimum = 1, maximum = 200)]
    limit: Option<usize>,
}

pub(super) fn page_length(limit: Option<usize>) -> Result<usize, Refusal> {
    let unfit = || Code::BadValue.because(format!("`limit` must be from 1 to {LONGEST_PAGE}"));
    Some(limit.unwrap_or(50)).filter(|count| (1..=LONGEST_PAGE).contains(count)).ok_or_else(unfit)
}

/// Lists the library, a page at a time.
#[utoipa::path(get, path = "/scenes", params(Page), responses((status = 200, body = SceneList)))]
pub async fn list(State(library): State<Arc<Library>>, Query(page): Query<Page>) -> Result<Json<SceneList>, Problem> {
    let search = page.search.unwrap_or_default();
    let after = page.after.unwrap_or_default();
    let count = page_length(page.limit)?;
    Ok(Json(match page.order {
        Some(order) => library.browse(&search, order, &after, count).await?,
        None => library.list(&search, &after, count).await?,
    }))
}

/// Downloads a scene as an `.xsp` file, with its `ETag`.
#[utoipa::path(get, path = "/scenes/{name}", params(VersionQuery), responses((status = 200, body = String)))]
pub async fn open(
    State(workers): State<Arc<WorkerPools>>,
    headers: HeaderMap,
    source: OfLibrary,
) -> Result<Response, Problem> {
    source.0.respond(&workers, Format::Xsp, &headers).await
}

/// Lists a scene's versions, newest first.
#[utoipa::path(get, path = "/scenes/{name}/versions", responses((status = 200, body = Vec<LibraryVersion>)))]
pub async fn versions(State(store): State<Arc<Store>>, Path(name): Path<String>) -> Result<impl IntoResponse, Problem> {
    let versions = store.library_versions(lookup_name(&name)?).await?;
    Ok(Json(Some(versions).filter(|versions| !versions.is_empty()).ok_or_else(|| no_such_scene(&name))?))
}

/// Gives a small picture of a scene's latest version.
#[utoipa::path(get, path = "/scenes/{name}/thumbnail.svg", responses((status = 200, content(("image/svg+xml")))))]
pub async fn thumbnail(
    State(store): State<Arc<Store>>,
    Path(name): Path<String>,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    let picture = store.library_thumbnail(lookup_name(&name)?).await?.ok_or_else(|| no_such_scene(&name))?;
    let etag = format!("W/\"{}\"", digest(&picture));
    etag::tagged(&headers, etag, async { Ok(([(CONTENT_TYPE, "image/svg+xml")], picture).into_response()) }).await
}

/// Checks the caller's key and preconditions for writing over `latest`.
fn check_write(authorizer: &Authorizer, headers: &HeaderMap, latest: Option<&LibraryEntry>) -> Result<(), Refusal> {
    let Some(LibraryEntry { scene, key }) = latest else { return etag::check(headers, None) };
    // A caller who asks for a free name has no key, so "the name is taken" helps more than "wrong key".
    let wants_it_free = headers.get(IF_NONE_MATCH).is_some_and(|tags| tags == "*");
    if wants_it_free || is_admin(authorizer, headers) || bearer(headers).is_ok_and(|given| secret::is_same(key, &given))
    {
        return etag::check(headers, Some(&scene.etag));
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
#[expect(clippy::too_many_arguments, reason = "they are extractors")]
pub async fn save(
    State(library): State<Arc<Library>>,
    State(authorizer): State<Arc<Authorizer>>,
    Path(name): Path<String>,
    ClientAddress(address): ClientAddress,
    OriginalUri(uri): OriginalUri,
    headers: HeaderMap,
    once: Once,
    upload: DeferredUpload,
) -> Result<Response, Problem> {
    check_name_of("scene", &name)?;
    let latest = library.latest(&name).await?;
    let check = |latest: Option<&LibraryEntry>| check_write(&authorizer, &headers, latest);
    let allowed = once.defer(check(latest.as_ref()).map_err(Problem::from)).await?;
    let is_admin = is_admin(&authorizer, &headers);
    if latest.is_none() && allowed.is_ok() {
        authorizer.check_creation(address, is_admin)?;
    }
    let payer = Payer((!is_admin).then_some(address));
    let mut upload = upload.read().await?;
    // A page that was reloaded has lost the file, and still needs the key. With no scene, nothing can be saved anew.
    let once = if upload.scene.is_none() { once.with_any_contents() } else { once };
    let save = async {
        allowed?;
        let draft = library.draft(name, upload.take_scene()?).await?;
        Ok(library.save(&draft, payer, latest, check).await?)
    };
    let Saved { scene, key } = once.run(save).await?;
    let etag = scene.etag.clone();
    let status = if key.is_some() { StatusCode::CREATED } else { StatusCode::OK };
    let saved = Json(SavedScene { scene, key, warnings: upload.warnings });
    Ok((status, [(ETAG, etag), (LOCATION, uri.path().to_owned())], saved).into_response())
}

/// Deletes a scene with all its versions, and frees its name.
#[utoipa::path(delete, path = "/scenes/{name}", params(Conditions), security(("scene" = []), ("admin" = [])),
    responses((status = 204)))]
pub async fn delete(
    State(store): State<Arc<Store>>,
    State(authorizer): State<Arc<Authorizer>>,
    Path(name): Path<String>,
    headers: HeaderMap,
    once: Once,
) -> Result<StatusCode, Problem> {
    let delete = async {
        loop {
            let latest = store.library_entry(lookup_name(&name)?).await?.ok_or_else(|| no_such_scene(&name))?;
            check_write(&authorizer, &headers, Some(&latest))?;
            if store.delete_library_entry(&latest).await? {
                return Ok(());
            }
        }
    };
    once.run(delete).await?;
    Ok(StatusCode::NO_CONTENT)
}
