//! Starting, joining and running a class.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::header::LOCATION;
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use serde::Deserialize;
use springroom_protocol::{
    ClassDetails, ClassName, ClassReport, Code, GlanceReport, HiddenChange, Joining, NewClass, Place, PupilPatch,
    Refusal, RulesPatch,
};
use utoipa::IntoParams;

use super::downloads::attachment;
use super::sharing::qr_rows;
use crate::classes::{Class, Classes, Enrolment, Person, ZipOptions};
use crate::config::{Config, Origin};
use crate::http::extract::{
    CallerOrigin, ClassUpload, ClientAddress, Creator, LessonSource, Once, OrRepeat, OriginQuery, Path, Query,
    ShareOrigin, SmallJson, Source, Teacher, Upload, bearer,
};
use crate::http::openapi::SceneBody;
use crate::http::problem::Problem;
use crate::rooms::Rooms;
use crate::runtime::TaskGroup;
use crate::store::Payer;

pub(super) type Details = Result<Json<ClassReport>, Problem>;

fn details_of(class: &Class, ShareOrigin(origin): ShareOrigin) -> Details {
    let join_url = origin.join_link(&class.code);
    let mut report = ClassReport::new(ClassDetails {
        id: class.id.clone(),
        code: class.code.clone(),
        title: class.title.clone(),
        qr: qr_rows(&join_url),
        join_url,
        reachable: !origin.is_local(),
        rules: class.rules.clone(),
        pupils: class.pupil_list(),
        rooms: class.room_list(),
        hidden: class.hidden_list(),
        table_version: class.table.version(),
    });
    report.waiting = class.waiting_rooms();
    report.hidden_are_original = class.has_original_hidden_values();
    report.has_results = if class.is_lesson_running() { class.table.has_lesson_rows() } else { class.table.has_rows() };
    report.name = class.name.clone();
    report.lesson = class.lesson_status();
    report.trial = class.expires.is_some();
    Ok(Json(report))
}

/// Makes a teacher's change once, and describes the class as it then is.
pub(super) async fn change_once<T>(
    once: Once,
    teacher: &Enrolment,
    origin: ShareOrigin,
    change: impl Future<Output = Result<T, Refusal>>,
) -> Details {
    once.run(async { Ok(change.await.map(drop)?) }).await?;
    details_of(&*teacher.class()?, origin)
}

fn place_of(origin: &Origin, class: &Class, pupil: u32) -> Result<Json<Place>, Problem> {
    let pupil = class.pupil(pupil)?.clone();
    let url = origin.room_link(&pupil.room, &pupil.key);
    Ok(Json(Place { class: class.id.clone(), room: pupil.room, key: pupil.key, name: pupil.name, url }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ClassOptions {
    /// What the teacher calls the class.
    #[serde(default)]
    name: String,
    /// Whether it is only for trying a lesson out. The server deletes such a class after six hours.
    #[serde(default)]
    trial: bool,
}

/// Starts a class, with a lesson, a scene to hand out, or an empty one.
#[utoipa::path(post, path = "/classes", params(Source, LessonSource, ClassOptions), request_body = SceneBody,
    security((), ("admin" = [])), responses((status = 201, body = NewClass)))]
pub async fn create(
    State(classes): State<Arc<Classes>>,
    Creator(address): Creator,
    payer: Payer,
    CallerOrigin(origin): CallerOrigin,
    once: Once,
    Query(ClassOptions { name, trial }): Query<ClassOptions>,
    upload: ClassUpload,
) -> Result<impl IntoResponse, Problem> {
    let ClassUpload { material, warnings, .. } = upload;
    let create = async {
        let Class { id, code, key, .. } = classes.create(material, &name, trial, address, payer).await?;
        Ok((id, code, key))
    };
    let (id, code, key) = once.run(create).await?;
    let url = origin.class_link(&id, &key);
    Ok((StatusCode::CREATED, [(LOCATION, format!("/c/{id}"))], Json(NewClass { id, code, key, url, warnings })))
}

/// Joins a class by its code.
#[utoipa::path(post, path = "/classes/join", request_body = Joining, responses((status = 200, body = Place)))]
pub async fn join(
    State(classes): State<Arc<Classes>>,
    ClientAddress(address): ClientAddress,
    CallerOrigin(origin): CallerOrigin,
    once: Once,
    SmallJson(joining): SmallJson<Joining>,
) -> Result<Json<Place>, Problem> {
    let join = async {
        let (class, pupil) = classes.join(&joining, address).await?;
        Ok((class.id.clone(), pupil))
    };
    let (class, pupil) = once.run(join).await?;
    place_of(&origin, &*classes.latest(&class).await?, pupil)
}

/// Says where a pupil belongs. It is asked of a room, since that is all that a pupil's link names.
#[utoipa::path(get, path = "/rooms/{id}/place", security(("pupil" = [])), responses((status = 200, body = Place)))]
pub async fn place(
    State(rooms): State<Arc<Rooms>>,
    State(classes): State<Arc<Classes>>,
    Path(room): Path<String>,
    CallerOrigin(origin): CallerOrigin,
    headers: HeaderMap,
) -> Result<Json<Place>, Problem> {
    let key = bearer(&headers)?;
    let no_pupil = || Code::BadKey.because("that is not a pupil's key");
    let enrolment = classes.authenticate(&rooms.find(&room).await?.class.ok_or_else(no_pupil)?, &key).await?;
    let Person::Pupil(pupil) = enrolment.person else { return Err(no_pupil().into()) };
    place_of(&origin, &*enrolment.class()?, pupil)
}

/// Describes a class.
#[utoipa::path(get, path = "/classes/{id}", params(OriginQuery), security(("teacher" = [])),
    responses((status = 200, body = ClassReport)))]
pub async fn details(
    State(classes): State<Arc<Classes>>,
    Teacher(teacher): Teacher,
    ClientAddress(address): ClientAddress,
    origin: ShareOrigin,
) -> Details {
    if !teacher.class()?.is_known_network(address) {
        let remember = |class: &mut Class| {
            class.remember_network(address);
            Ok(())
        };
        // The dashboard is worth showing even if this cannot be stored.
        _ = classes.update(&teacher, remember).await;
    }
    details_of(&*teacher.class()?, origin)
}

/// Changes a class's rules.
#[utoipa::path(patch, path = "/classes/{id}", params(OriginQuery), request_body = RulesPatch, security(("teacher" = [])),
    responses((status = 200, body = ClassReport)))]
pub async fn set_rules(
    State(tasks): State<TaskGroup>,
    State(classes): State<Arc<Classes>>,
    Teacher(teacher): Teacher,
    origin: ShareOrigin,
    once: Once,
    SmallJson(patch): SmallJson<RulesPatch>,
) -> Details {
    tasks
        .run_to_completion(
            async move { change_once(once, &teacher, origin, classes.set_rules(&teacher, &patch)).await },
        )
        .await
}

/// Names a class.
#[utoipa::path(put, path = "/classes/{id}/name", params(OriginQuery), request_body = ClassName,
    security(("teacher" = [])), responses((status = 200, body = ClassReport)))]
pub async fn set_name(
    State(classes): State<Arc<Classes>>,
    Teacher(teacher): Teacher,
    origin: ShareOrigin,
    once: Once,
    SmallJson(ClassName { name, .. }): SmallJson<ClassName>,
) -> Details {
    change_once(once, &teacher, origin, classes.update(&teacher, |class| class.set_name(&name))).await
}

/// Deletes a class and its rooms.
#[utoipa::path(delete, path = "/classes/{id}", security(("teacher" = [])), responses((status = 204)))]
pub async fn delete(
    State(tasks): State<TaskGroup>,
    State(classes): State<Arc<Classes>>,
    once: Once,
    OrRepeat(teacher): OrRepeat<Teacher>,
) -> Result<StatusCode, Problem> {
    tasks.run_to_completion(once.run(async move { Ok(classes.delete(&teacher?.0).await?) })).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Shows each of a class's rooms as it is now.
#[utoipa::path(get, path = "/classes/{id}/rooms", security(("teacher" = [])),
    responses((status = 200, body = Vec<GlanceReport>)))]
pub async fn glances(
    State(classes): State<Arc<Classes>>,
    Teacher(teacher): Teacher,
) -> Result<Json<Vec<GlanceReport>>, Problem> {
    Ok(Json(classes.glances(&*teacher.class()?).await))
}

/// Hands a scene out to every room. Each keeps its earlier work as a named version.
#[utoipa::path(put, path = "/classes/{id}/scene.xsp", params(Source, OriginQuery), request_body = SceneBody,
    security(("teacher" = [])), responses((status = 200, body = ClassReport)))]
pub async fn hand_out(
    State(tasks): State<TaskGroup>,
    State(classes): State<Arc<Classes>>,
    Teacher(teacher): Teacher,
    origin: ShareOrigin,
    payer: Payer,
    once: Once,
    mut upload: Upload,
) -> Details {
    let scene = upload.take_scene()?;
    tasks
        .run_to_completion(async move {
            change_once(once, &teacher, origin, classes.hand_out(&teacher, scene, payer)).await
        })
        .await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct TableChoice {
    /// Whether the results for a new value go in a new table, if the one in use has rows.
    #[serde(default)]
    new_table: bool,
}

/// Sets, draws or reveals the hidden values.
#[utoipa::path(post, path = "/classes/{id}/hidden", params(OriginQuery, TableChoice), request_body = HiddenChange,
    security(("teacher" = [])), responses((status = 200, body = ClassReport)))]
pub async fn change_hidden(
    State(tasks): State<TaskGroup>,
    State(classes): State<Arc<Classes>>,
    Teacher(teacher): Teacher,
    origin: ShareOrigin,
    once: Once,
    Query(TableChoice { new_table }): Query<TableChoice>,
    SmallJson(change): SmallJson<HiddenChange>,
) -> Details {
    tasks
        .run_to_completion(async move {
            change_once(once, &teacher, origin, classes.change_hidden(&teacher, &change, new_table)).await
        })
        .await
}

/// Renames a pupil, or moves them to another room.
#[utoipa::path(patch, path = "/classes/{id}/pupils/{pupil}", params(OriginQuery), request_body = PupilPatch,
    security(("teacher" = [])), responses((status = 200, body = ClassReport)))]
#[expect(clippy::too_many_arguments, reason = "they are extractors")]
pub async fn change_pupil(
    State(config): State<Arc<Config>>,
    State(classes): State<Arc<Classes>>,
    Teacher(teacher): Teacher,
    payer: Payer,
    Path((_class, id)): Path<(String, u32)>,
    origin: ShareOrigin,
    once: Once,
    SmallJson(patch): SmallJson<PupilPatch>,
) -> Details {
    let change = |class: &mut Class| {
        class.check_pupil(id)?;
        if let Some(name) = &patch.name {
            class.rename_pupil(id, class.free_name(name, Some(id), &config.limits)?)?;
        }
        let room = match &patch.room {
            Some(Some(room)) => class.check_room(room).map(|()| room.clone())?,
            Some(None) => class.add_room(config.most_pupils)?,
            None => return Ok(()),
        };
        class.move_pupil(id, room)
    };
    change_once(once, &teacher, origin, classes.update_for(payer, &teacher, change)).await
}

/// Removes a pupil. Their room stays.
#[utoipa::path(delete, path = "/classes/{id}/pupils/{pupil}", params(OriginQuery), security(("teacher" = [])),
    responses((status = 200, body = ClassReport)))]
pub async fn remove_pupil(
    State(classes): State<Arc<Classes>>,
    Teacher(teacher): Teacher,
    Path((_class, id)): Path<(String, u32)>,
    origin: ShareOrigin,
    once: Once,
) -> Details {
    let remove = |class: &mut Class| class.remove_pupil(id).map(drop);
    change_once(once, &teacher, origin, classes.update(&teacher, remove)).await
}

/// Downloads every room's scene and versions, the tables, and the lesson with its answers.
#[utoipa::path(get, path = "/classes/{id}/work.zip", params(ZipOptions), security(("teacher" = [])),
    responses((status = 200, content(("application/zip")))))]
pub async fn work(
    State(classes): State<Arc<Classes>>,
    Teacher(teacher): Teacher,
    Query(options): Query<ZipOptions>,
) -> Result<impl IntoResponse, Problem> {
    let class = teacher.class()?;
    let name = if class.name.is_empty() { &class.code } else { &class.name };
    Ok((attachment("application/zip", &format!("class {name}"), "zip"), classes.export_zip(&class, options).await?))
}
