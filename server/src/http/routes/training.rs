//! Training a room's creature.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::HeaderMap;
use springroom_protocol::{Code, NewTraining, Refusal, Training, When};
use springroom_room::Operation;
use springroom_room::gait::Trainer;

use crate::access::{Authorizer, view_scene};
use crate::config::Config;
use crate::http::extract::{Editor, SmallJson, Viewer, bearer};
use crate::http::openapi::Authorship;
use crate::http::problem::Problem;
use crate::rooms::Rooms;
use crate::runs::trainings::Trainings;
use crate::runtime::workers::WorkerPools;

/// Starts to tune a creature's muscles for distance. The best gait becomes one edit when the training ends.
#[utoipa::path(post, path = "/rooms/{id}/training", params(Authorship), request_body = NewTraining,
    security(("edit" = [])), responses((status = 200, body = Training)))]
#[allow(clippy::too_many_arguments, reason = "each is an extractor")]
pub async fn start(
    State(config): State<Arc<Config>>,
    State(workers): State<Arc<WorkerPools>>,
    State(rooms): State<Arc<Rooms>>,
    State(authorizer): State<Arc<Authorizer>>,
    State(trainings): State<Arc<Trainings>>,
    editor: Editor,
    headers: HeaderMap,
    SmallJson(asked): SmallJson<NewTraining>,
) -> Result<Json<Training>, Problem> {
    let (room, role, key) = (editor.room.id.clone(), editor.role, bearer(&headers)?);
    if let Some(progress) = trainings.repeated(&room, &asked)? {
        return Ok(Json(progress));
    }
    let place = trainings.reserve()?;
    let turn = rooms.read_turn(&room).await;
    let (view, editor) = turn.cover(async move { (view_scene(&rooms, &editor, When::default()).await, editor) }).await;
    let hidden =
        |_| Code::Locked.because("this scene has a hidden value, so only the teacher or the host can train in it");
    let (moment, wanted) = (view?.full().map_err(hidden)?, asked.clone());
    let prepare = move || Trainer::new(&moment.into_start(config.limits), &wanted, role, config.training_work);
    let trainer = workers.running.run_in(&turn, true, prepare).await??;

    let caller = Arc::new((editor, authorizer, key));
    let apply = move |edit| {
        let caller = caller.clone();
        async move {
            let (editor, authorizer, key) = &*caller;
            // The key may have been replaced, or the pupil's rights taken away, while it trained.
            let editor = editor.readmitted(authorizer, key).await?;
            editor.submit(Operation::Command(edit)).await.map(drop).map_err(explain)
        }
    };
    Ok(Json(trainings.start(room, asked, place, trainer, apply)?))
}

fn explain(refusal: Refusal) -> Refusal {
    match refusal.code {
        Code::NoSuchObject => refusal.code.because("one of the creature's muscles was deleted while it trained"),
        _ => refusal,
    }
}

/// How the room's training is going, or how the last one ended.
#[utoipa::path(get, path = "/rooms/{id}/training", security(("view" = [])), responses((status = 200, body = Training)))]
pub async fn progress(State(trainings): State<Arc<Trainings>>, viewer: Viewer) -> Json<Training> {
    Json(trainings.progress(&viewer.room.id))
}

/// Stops the room's training, and gives the creature the best gait so far.
#[utoipa::path(delete, path = "/rooms/{id}/training", security(("edit" = [])), responses((status = 200, body = Training)))]
pub async fn stop(State(trainings): State<Arc<Trainings>>, editor: Editor) -> Json<Training> {
    Json(trainings.stop(&editor.room.id).await)
}
