//! Races: entering one, reading its results, and collecting a class's machines into one.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::LOCATION;
use axum::response::IntoResponse;
use serde::Deserialize;
use springroom_protocol::http::NewRoom;
use springroom_protocol::{ClassRace, Code, Colour, Command, Enter, LeftOut, Outcome, Race};
use springroom_room::{Operation, Room, assemble_race, course_of};
use utoipa::IntoParams;

use super::downloads::attachment;
use crate::classes::Classes;
use crate::config::Config;
use crate::formats::csv::Dialect;
use crate::formats::standings;
use crate::http::extract::{CallerOrigin, Creator, Once, Player, Query, Source, Teacher, Upload, UploadedText, Viewer};
use crate::http::openapi::{Authorship, SceneBody};
use crate::http::problem::Problem;
use crate::rooms::Rooms;
use crate::runtime::workers::WorkerPools;
use crate::store::Payer;

/// Gives the race that is on, or the results of the last one. It is null in a scene with no course.
#[utoipa::path(get, path = "/rooms/{id}/race", security(("view" = [])), responses((status = 200, body = Option<Race>)))]
pub async fn results(State(rooms): State<Arc<Rooms>>, viewer: Viewer) -> Result<Json<Option<Race>>, Problem> {
    Ok(Json(rooms.handle(&viewer.room.id).inspect(Room::race).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CsvQuery {
    #[serde(default)]
    #[param(inline)]
    dialect: Dialect,
}

/// Downloads the standings as CSV.
#[utoipa::path(get, path = "/rooms/{id}/race.csv", params(CsvQuery), security(("view" = [])),
    responses((status = 200, content((String = "text/csv")))))]
pub async fn csv(
    State(rooms): State<Arc<Rooms>>,
    viewer: Viewer,
    Query(CsvQuery { dialect }): Query<CsvQuery>,
) -> Result<impl IntoResponse, Problem> {
    let read = |room: &Room| (room.race().unwrap_or_default(), room.scene().settings().clone());
    let (race, settings) = rooms.handle(&viewer.room.id).inspect(read).await?;
    let name = format!("{} results", settings.title);
    Ok((attachment("text/csv; charset=utf-8", name.trim(), "csv"), standings::csv(&race, &settings, dialect)))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct EntrantQuery {
    /// What the entrant is called; the scene's title if left out.
    name: Option<String>,
    /// Six hexadecimal digits; one that no other entrant has if left out.
    #[param(value_type = Option<String>)]
    colour: Option<Colour>,
}

/// Enters a scene's machine for the room's race.
#[utoipa::path(post, path = "/rooms/{id}/entrants", params(Source, EntrantQuery, Authorship), request_body = SceneBody,
    security(("play" = [])), responses((status = 200, body = Outcome)))]
pub async fn enter(
    player: Player,
    Query(EntrantQuery { name, colour }): Query<EntrantQuery>,
    text: UploadedText,
) -> Result<Json<Outcome>, Problem> {
    let UploadedText(xsp, _reservation) = text;
    Ok(Json(player.submit(Operation::Command(Command::Enter(Enter::from_file(xsp, name, colour)))).await?))
}

/// Makes a room in which the machine of each of a class's rooms is entered for a race on the given track.
#[utoipa::path(post, path = "/classes/{id}/race", params(Source), request_body = SceneBody, security(("teacher" = [])),
    responses((status = 201, body = ClassRace)))]
#[expect(clippy::too_many_arguments, reason = "they are extractors")]
pub async fn of_class(
    State(config): State<Arc<Config>>,
    State(classes): State<Arc<Classes>>,
    State(rooms): State<Arc<Rooms>>,
    State(workers): State<Arc<WorkerPools>>,
    Teacher(teacher): Teacher,
    _: Creator,
    payer: Payer,
    CallerOrigin(origin): CallerOrigin,
    once: Once,
    mut upload: Upload,
) -> Result<impl IntoResponse, Problem> {
    let track = upload.take_scene()?;
    let most_masses = course_of(&track).map_err(|refusal| Code::BadValue.because(refusal.message))?.most_masses;
    // Reading a pupil's room takes a turn, and requests that each held one could wait for each other for ever.
    let place = workers.running.join_queue()?;
    upload.end_turn();
    let machines = classes.machines(&*teacher.class()?, most_masses as usize).await?;
    let labels: Vec<_> = machines.iter().map(|(label, _)| label.clone()).collect();
    let (scene, outcomes) = place.run(move || assemble_race(track, config.limits, machines)).await?;
    let create = async {
        let room = rooms.create(scene.into(), payer).await?;
        Ok((room.id, room.keys))
    };
    let (id, keys) = once.run(create).await?;

    let (mut entered, mut left_out) = (Vec::new(), Vec::new());
    for (name, outcome) in labels.into_iter().zip(outcomes) {
        match outcome {
            Ok(name) => entered.push(name),
            Err(refusal) => left_out.push(LeftOut { name, reason: refusal.message }),
        }
    }
    let (location, url) = (format!("/api/v1/rooms/{id}"), origin.room_link(&id, &keys.host));
    let room = NewRoom { id, url, keys, warnings: upload.warnings };
    Ok((StatusCode::CREATED, [(LOCATION, location)], Json(ClassRace::new(room, entered, left_out))))
}
