//! Starting, joining and running a class.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::header::LOCATION;
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use springroom_protocol::{
    ClassDetails, Code, Glance, HiddenChange, Joining, NewClass, Place, PupilPatch, Refusal, RulesPatch,
};

use super::App;
use super::access::{Founder, Peer, Teacher, bearer};
use super::body::Form;
use super::downloads::attachment;
use super::openapi::SceneBody;
use super::problem::{Path, Problem};
use super::sharing::{Caller, Outward, caller_origin, qr_rows};
use super::upload::{Source, Upload};
use crate::classes::{Class, Person};

type Details = Result<Json<ClassDetails>, Problem>;

fn details_of(class: &Class, Outward(origin): Outward) -> Details {
    let join_url = origin.join_link(&class.code);
    Ok(Json(ClassDetails {
        id: class.id.clone(),
        code: class.code.clone(),
        title: class.title.clone(),
        qr: qr_rows(&join_url),
        join_url,
        reachable: !origin.is_local(),
        rules: class.rules.clone(),
        pupils: class.pupil_list(),
        rooms: class.room_list(),
        hidden: class.hidden.list(),
        table_version: class.table.version,
    }))
}

fn place_of(app: &App, headers: &HeaderMap, class: &Class, pupil: u32) -> Result<Json<Place>, Problem> {
    let pupil = class.pupil(pupil)?.clone();
    let url = caller_origin(app, headers).room_link(&pupil.room, &pupil.key);
    Ok(Json(Place { class: class.id.clone(), room: pupil.room, key: pupil.key, name: pupil.name, url }))
}

/// Starts a class, with the scene to hand out or an empty one.
#[utoipa::path(post, path = "/classes", params(Source), request_body = SceneBody, security((), ("admin" = [])),
    responses((status = 201, body = NewClass)))]
pub async fn create(
    State(app): State<Arc<App>>,
    Founder(address): Founder,
    headers: HeaderMap,
    upload: Upload,
) -> Result<impl IntoResponse, Problem> {
    let Upload { scene, warnings, .. } = upload;
    let Class { id, code, key, .. } = app.classes.create(scene.unwrap_or_default(), address).await?;
    let url = caller_origin(&app, &headers).class_link(&id, &key);
    Ok((StatusCode::CREATED, [(LOCATION, format!("/c/{id}"))], Json(NewClass { id, code, key, url, warnings })))
}

/// Joins a class by its code.
#[utoipa::path(post, path = "/classes/join", request_body = Joining, responses((status = 200, body = Place)))]
pub async fn join(
    State(app): State<Arc<App>>,
    Peer(address): Peer,
    headers: HeaderMap,
    Form(joining): Form<Joining>,
) -> Result<Json<Place>, Problem> {
    let (class, pupil) = app.classes.join(&joining, address).await?;
    place_of(&app, &headers, &class, pupil)
}

/// Says where a pupil belongs. It is asked of a room, since that is all that a pupil's link names.
#[utoipa::path(get, path = "/rooms/{id}/place", security(("pupil" = [])), responses((status = 200, body = Place)))]
pub async fn place(
    State(app): State<Arc<App>>,
    Path(room): Path<String>,
    headers: HeaderMap,
) -> Result<Json<Place>, Problem> {
    let (key, no_pupil) = (bearer(&headers)?, || Code::BadKey.because("that is not a pupil's key"));
    let enrolment = app.classes.enrol(&app.rooms.find(&room).await?.class.ok_or_else(no_pupil)?, &key).await?;
    let Person::Pupil(pupil) = enrolment.person else { return Err(no_pupil().into()) };
    place_of(&app, &headers, &*enrolment.class()?, pupil)
}

/// Describes a class.
#[utoipa::path(get, path = "/classes/{id}", params(Caller), security(("teacher" = [])),
    responses((status = 200, body = ClassDetails)))]
pub async fn details(
    State(app): State<Arc<App>>,
    Teacher(teacher): Teacher,
    Peer(address): Peer,
    origin: Outward,
) -> Details {
    if !teacher.class()?.knows(address) {
        let meet = |class: &mut Class| {
            class.get_to_know(address);
            Ok(())
        };
        // The dashboard is worth showing even if this cannot be stored.
        _ = app.classes.update(&teacher, meet).await;
    }
    details_of(&*teacher.class()?, origin)
}

/// Changes a class's rules.
#[utoipa::path(patch, path = "/classes/{id}", params(Caller), request_body = RulesPatch, security(("teacher" = [])),
    responses((status = 200, body = ClassDetails)))]
pub async fn set_rules(
    State(app): State<Arc<App>>,
    Teacher(teacher): Teacher,
    origin: Outward,
    Form(patch): Form<RulesPatch>,
) -> Details {
    details_of(&*app.to_the_end(|app| async move { app.classes.set_rules(&teacher, &patch).await }).await?, origin)
}

/// Deletes a class and its rooms.
#[utoipa::path(delete, path = "/classes/{id}", security(("teacher" = [])), responses((status = 204)))]
pub async fn delete(State(app): State<Arc<App>>, Teacher(teacher): Teacher) -> Result<StatusCode, Problem> {
    app.classes.delete(&teacher).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Shows each of a class's rooms as it is now.
#[utoipa::path(get, path = "/classes/{id}/rooms", security(("teacher" = [])),
    responses((status = 200, body = Vec<Glance>)))]
pub async fn glances(State(app): State<Arc<App>>, Teacher(teacher): Teacher) -> Result<Json<Vec<Glance>>, Problem> {
    Ok(Json(app.classes.glances(&*teacher.class()?).await))
}

/// Hands a scene out to every room. Each keeps its earlier work as a named version.
#[utoipa::path(put, path = "/classes/{id}/scene.xsp", params(Source, Caller), request_body = SceneBody,
    security(("teacher" = [])), responses((status = 200, body = ClassDetails)))]
pub async fn hand_out(
    State(app): State<Arc<App>>,
    Teacher(teacher): Teacher,
    origin: Outward,
    mut upload: Upload,
) -> Details {
    let scene = upload.take_scene()?;
    details_of(&*app.to_the_end(|app| async move { app.classes.hand_out(&teacher, scene).await }).await?, origin)
}

/// Sets, draws or reveals the hidden values.
#[utoipa::path(post, path = "/classes/{id}/hidden", params(Caller), request_body = HiddenChange,
    security(("teacher" = [])), responses((status = 200, body = ClassDetails)))]
pub async fn change_hidden(
    State(app): State<Arc<App>>,
    Teacher(teacher): Teacher,
    origin: Outward,
    Form(change): Form<HiddenChange>,
) -> Details {
    details_of(&*app.to_the_end(|app| async move { app.classes.change_hidden(&teacher, &change).await }).await?, origin)
}

fn no_such_pupil(id: u32) -> Refusal {
    Code::NotFound.because(format!("this class has no pupil {id}"))
}

/// Renames a pupil, or moves them to another room.
#[utoipa::path(patch, path = "/classes/{id}/pupils/{pupil}", params(Caller), request_body = PupilPatch,
    security(("teacher" = [])), responses((status = 200, body = ClassDetails)))]
pub async fn change_pupil(
    State(app): State<Arc<App>>,
    Teacher(teacher): Teacher,
    Path((_class, id)): Path<(String, u32)>,
    origin: Outward,
    Form(patch): Form<PupilPatch>,
) -> Details {
    let change = |class: &mut Class| {
        let mut pupil = class.pupils.get(&id).ok_or_else(|| no_such_pupil(id))?.clone();
        if let Some(name) = &patch.name {
            pupil.name = class.free_name(name, Some(id), &app.config.limits)?;
        }
        match &patch.room {
            Some(Some(room)) => pupil.room = class.check_room(room).map(|()| room.clone())?,
            Some(None) => pupil.room = class.add_room(app.config.most_pupils)?,
            None => {}
        }
        class.pupils.insert(id, pupil);
        Ok(())
    };
    details_of(&*app.classes.update(&teacher, change).await?, origin)
}

/// Removes a pupil. Their room stays.
#[utoipa::path(delete, path = "/classes/{id}/pupils/{pupil}", params(Caller), security(("teacher" = [])),
    responses((status = 200, body = ClassDetails)))]
pub async fn remove_pupil(
    State(app): State<Arc<App>>,
    Teacher(teacher): Teacher,
    Path((_class, id)): Path<(String, u32)>,
    origin: Outward,
) -> Details {
    let remove = |class: &mut Class| class.pupils.remove(&id).map(drop).ok_or_else(|| no_such_pupil(id));
    details_of(&*app.classes.update(&teacher, remove).await?, origin)
}

/// Downloads every room's scene and versions, and the tables.
#[utoipa::path(get, path = "/classes/{id}/work.zip", security(("teacher" = [])),
    responses((status = 200, content(("application/zip")))))]
pub async fn work(State(app): State<Arc<App>>, Teacher(teacher): Teacher) -> Result<impl IntoResponse, Problem> {
    let class = teacher.class()?;
    Ok((attachment("application/zip", &format!("class {}", class.code), "zip"), app.classes.work(&class).await?))
}
