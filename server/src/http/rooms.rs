//! Making rooms, and reading and changing their scenes.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Json;
use axum::extract::{ConnectInfo, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE, LOCATION};
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::value::RawValue;
use springroom_protocol::http::{NewRoom, Results};
use springroom_protocol::{Batch, Code, Command, Insert, Limits, Outcome, Refusal, Replace, Scene, xsp};
use springroom_room::digest;

use super::App;
use super::access::{Access, Editor, header};
use super::body::Body;
use super::problem::{Problem, Query, unreadable};
use super::sharing::caller_origin;
use crate::off_thread;
use crate::store::RoomKeys;

#[derive(Deserialize)]
pub struct Source {
    demo: Option<String>,
}

pub async fn create(
    State(app): State<Arc<App>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Query(Source { demo }): Query<Source>,
    headers: HeaderMap,
    Body(body): Body,
) -> Result<impl IntoResponse, Problem> {
    let (idempotency_key, limits) = (header(&headers, "idempotency-key"), app.config.limits);
    let template = demo.as_deref().map(|name| app.gallery.scene(name)).transpose()?;
    let (scene, warnings, request) = off_thread(move || {
        // The answer holds the room's keys, so only the same request from the same address gets it again.
        let request = idempotency_key.map(|key| digest(format!("{:?}", (peer.ip(), key, demo, digest(&body)))));
        match (template, body.is_empty()) {
            (Some(_), false) => Err(Code::BadRequest.because("give a scene in the body or ?demo=NAME, not both")),
            (Some(demo), true) => {
                limits.check_size(demo.masses().len(), demo.springs().len())?;
                Ok((Scene::clone(&demo), Vec::new(), request))
            }
            (None, true) => Ok((Scene::default(), Vec::new(), request)),
            (None, false) => Ok(xsp::read(&body, &limits).map(|file| (file.scene, file.warnings, request))?),
        }
    })
    .await?;
    let RoomKeys { id, keys } = app.rooms.create(scene, request).await?;
    let url = caller_origin(&app, &headers).room_link(&id, &keys.host);
    Ok((StatusCode::CREATED, [(LOCATION, format!("/r/{id}"))], Json(NewRoom { id, url, keys, warnings })))
}

pub async fn download(State(app): State<Arc<App>>, access: Access) -> Result<impl IntoResponse, Problem> {
    let scene = app.rooms.handle(&access.room).scene().await?;
    let disposition = format!("attachment; filename=\"{}.xsp\"", file_stem(&scene.settings().title));
    let headers = [(CONTENT_TYPE, "text/plain; charset=utf-8".to_owned()), (CONTENT_DISPOSITION, disposition)];
    Ok((headers, off_thread(move || xsp::write(&scene)).await))
}

/// A title as a name that is safe in a header and on any disk.
fn file_stem(title: &str) -> String {
    let words: Vec<_> = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "scene".into() } else { words.join("-").to_ascii_lowercase() }
}

pub async fn replace(State(app): State<Arc<App>>, editor: Editor, body: Body) -> Result<Json<Outcome>, Problem> {
    let xsp = text_of(body, app.config.limits).await?;
    Ok(Json(editor.command(&app, Command::Replace(Replace { xsp })).await?))
}

pub async fn insert(State(app): State<Arc<App>>, editor: Editor, body: Body) -> Result<Json<Outcome>, Problem> {
    let xsp = text_of(body, app.config.limits).await?;
    Ok(Json(editor.command(&app, Command::Insert(Insert { xsp, at: None })).await?))
}

async fn text_of(Body(body): Body, limits: Limits) -> Result<String, xsp::Error> {
    off_thread(move || xsp::decode(&body, &limits)).await
}

pub async fn commands(State(app): State<Arc<App>>, editor: Editor, Body(body): Body) -> Result<Json<Results>, Problem> {
    let limits = app.config.limits;
    let commands = off_thread(move || read_commands(&body, &limits)).await?;
    let outcome = editor.command(&app, Command::Batch(Batch { commands })).await?;
    Ok(Json(Results { results: outcome.results.unwrap_or_default() }))
}

/// Reads each command by itself, so that an error can say which one it is in.
fn read_commands(body: &[u8], limits: &Limits) -> Result<Vec<Command>, Refusal> {
    let raw: Vec<&RawValue> = serde_json::from_slice(body)
        .map_err(|error| unreadable("the body must be a JSON array of commands", &error))?;
    let most = limits.masses.saturating_add(limits.links);
    if raw.len() > most {
        return Err(
            Code::Limit.because(format!("a request may hold at most {most} commands (--max-masses plus --max-links)"))
        );
    }
    let read = |(number, raw): (usize, &RawValue)| {
        serde_json::from_str(raw.get()).map_err(|error| unreadable(&format!("command {number}"), &error))
    };
    (1..).zip(raw).map(read).collect()
}
