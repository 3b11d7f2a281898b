//! A scene as `.xsp`, JSON, SVG or PNG: a room's, the library's or a demo.

use std::sync::Arc;

use axum::extract::{FromRef, FromRequestParts, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::to_writer;
use springroom_protocol::{Code, Refusal, Scene, When, xsp};
use utoipa::IntoParams;

use crate::access::{Authorizer, SceneView, view_scene, withheld};
use crate::config::Config;
use crate::formats::picture::{Crop, Layout};
use crate::formats::{censored, file_name, picture};
use crate::gallery::Gallery;
use crate::http::etag;
use crate::http::extract::{Path, Query, Viewer};
use crate::http::problem::Problem;
use crate::library::Library;
use crate::rooms::Rooms;
use crate::runtime::read_queue::ReadTurn;
use crate::runtime::workers::{LIGHT_SCENE, WorkerPools};

#[derive(Clone, Copy)]
pub enum Format {
    Xsp,
    Json,
    Svg(Size),
    Png(Size),
}

#[derive(Clone, Copy, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Size {
    /// In pixels; 1200 if left out, or 480 for a clip. A picture that would be over 2048 high is made narrower.
    #[param(minimum = 1, maximum = 2048)]
    width: Option<u32>,
    /// In pixels. If left out, the picture has the shape of what it shows.
    #[param(minimum = 1, maximum = 2048)]
    height: Option<u32>,
    /// What to show; `world` if left out, or `subject` for a clip.
    #[param(inline)]
    crop: Option<Crop>,
}

impl Size {
    pub fn layout(self, usual_width: u32, usual_crop: Crop) -> Result<Layout, Refusal> {
        let most = picture::LONGEST_SIDE;
        for (name, side) in [("width", self.width), ("height", self.height)] {
            if side.is_some_and(|side| !(1..=most).contains(&side)) {
                return Err(Code::BadValue.because(format!("`{name}` must be from 1 to {most} pixels")));
            }
        }
        Ok(Layout {
            crop: self.crop.unwrap_or(usual_crop),
            width: self.width.unwrap_or(usual_width),
            height: self.height,
        })
    }

    fn of_a_still(self) -> Result<Layout, Refusal> {
        self.layout(1200, Crop::World)
    }
}

/// The headers of a download named after `title`.
pub fn attachment(kind: &str, title: &str, ending: &str) -> [(HeaderName, String); 2] {
    [
        (CONTENT_TYPE, kind.into()),
        (CONTENT_DISPOSITION, format!("attachment; {}", file_name::parameters(title, ending))),
    ]
}

/// The same for what a browser shows. The name is used if someone saves it.
pub fn inline(kind: &str, title: &str, ending: &str) -> [(HeaderName, String); 2] {
    [(CONTENT_TYPE, kind.into()), (CONTENT_DISPOSITION, format!("inline; {}", file_name::parameters(title, ending)))]
}

/// The scene that a route names.
pub struct Download {
    scene: Arc<Scene>,
    /// Whether values in it are masked.
    redacted: bool,
    etag: Option<String>,
    turn: ReadTurn,
}

impl Download {
    pub async fn respond(
        mut self,
        workers: &WorkerPools,
        format: Format,
        headers: &HeaderMap,
    ) -> Result<Response, Problem> {
        match self.etag.take() {
            Some(etag) => etag::tagged(headers, etag, self.write(workers, format)).await,
            None => self.write(workers, format).await,
        }
    }

    async fn write(self, workers: &WorkerPools, format: Format) -> Result<Response, Problem> {
        let Self { scene, redacted, turn, .. } = self;
        let spool = workers.spool.clone();
        let heavy = scene.size() > LIGHT_SCENE;
        let title = scene.settings().title.clone();
        let (kind, ending, body) = match format {
            Format::Xsp if redacted => return Err(withheld().into()),
            Format::Xsp => {
                let headers = attachment("text/plain; charset=utf-8", &title, "xsp");
                let write = move || spool.keep_bytes(xsp::write(&scene).as_bytes());
                return Ok((headers, workers.encoding.run_in(&turn, heavy, write).await??).into_response());
            }
            Format::Json => {
                let write = move || {
                    spool.keep(
                        |sink| if redacted { censored::write(sink, &scene) } else { Ok(to_writer(sink, &scene)?) },
                    )
                };
                ("application/json", "json", workers.encoding.run_in(&turn, heavy, write).await??)
            }
            Format::Svg(size) => {
                let layout = size.of_a_still()?;
                let draw = move || spool.keep_bytes(picture::svg(&scene, layout).as_bytes());
                ("image/svg+xml", "svg", workers.painting.run_in(&turn, true, draw).await??)
            }
            Format::Png(size) => {
                let layout = size.of_a_still()?;
                let paint = move || spool.keep_bytes(&picture::png(&scene, layout));
                ("image/png", "png", workers.painting.run_in(&turn, true, paint).await??)
            }
        };
        Ok((inline(kind, &title, ending), body).into_response())
    }
}

/// Waits for a turn, and copies a moment of a room as the `viewer` may see it. Keep the turn for as long as the copy.
pub async fn read_room(rooms: Arc<Rooms>, viewer: Viewer, when: When) -> Result<(SceneView, ReadTurn), Refusal> {
    let turn = rooms.read_turn(&viewer.room.id).await;
    Ok((turn.cover(async move { view_scene(&rooms, &viewer, when).await }).await?, turn))
}

/// Downloads the scene as going back to the start would leave it. The room does not change.
#[utoipa::path(get, path = "/rooms/{id}/start.xsp", security(("view" = [])), responses((status = 200, body = String)))]
pub async fn start(
    State(config): State<Arc<Config>>,
    State(rooms): State<Arc<Rooms>>,
    State(workers): State<Arc<WorkerPools>>,
    viewer: Viewer,
) -> Result<Response, Problem> {
    let (view, turn) = read_room(rooms, viewer, When::default()).await?;
    let moment = view.full()?;
    let heavy = moment.scene.size() > LIGHT_SCENE;
    let scene = workers.encoding.run_in(&turn, heavy, move || moment.into_start(config.limits)).await?.into();
    Download { scene, redacted: false, etag: None, turn }.write(&workers, Format::Xsp).await
}

pub struct OfRoom(Download);

impl<S: Send + Sync> FromRequestParts<S> for OfRoom
where
    Arc<Authorizer>: FromRef<S>,
    Arc<Rooms>: FromRef<S>,
{
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let viewer = Viewer::from_request_parts(parts, state).await?;
        let Query(when) = Query::from_request_parts(parts, state).await?;
        let (view, turn) = read_room(FromRef::from_ref(state), viewer, when).await?;
        let (scene, redacted) = match view {
            SceneView::Full(moment) => (moment.scene, false),
            SceneView::Redacted(scene) => (scene, true),
        };
        Ok(Self(Download { scene: scene.into(), redacted, etag: None, turn }))
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct VersionQuery {
    /// The latest if left out.
    pub version: Option<i64>,
}

pub struct OfLibrary(pub Download);

impl<S: Send + Sync> FromRequestParts<S> for OfLibrary
where
    Arc<Library>: FromRef<S>,
{
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let Path(name) = Path::<String>::from_request_parts(parts, state).await?;
        let Query(VersionQuery { version }) = Query::from_request_parts(parts, state).await?;
        let (etag, scene, turn) = Arc::<Library>::from_ref(state).open(&name, version).await?;
        Ok(Self(Download { scene, redacted: false, etag: Some(etag), turn }))
    }
}

pub struct OfDemo(Download);

impl<S: Send + Sync> FromRequestParts<S> for OfDemo
where
    Arc<Gallery>: FromRef<S>,
{
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let Path(name) = Path::<String>::from_request_parts(parts, state).await?;
        let scene = Arc::<Gallery>::from_ref(state).scene(&name).await?;
        Ok(Self(Download { scene, redacted: false, etag: None, turn: ReadTurn::default() }))
    }
}

/// Declares a module with the four routes of the scenes that `$source` finds.
macro_rules! downloads {
    ($module:ident, $source:ident, $folder:literal, [$($query:ident)?], [$($key:literal)?]) => {
        pub mod $module {
            use super::*;

            /// Downloads the scene as an `.xsp` file.
            #[utoipa::path(get, path = concat!($folder, "/scene.xsp"), params($($query)?), $(security(($key = [])),)?
                responses((status = 200, body = String)))]
            pub async fn xsp(State(workers): State<Arc<WorkerPools>>, headers: HeaderMap, source: $source) -> Result<Response, Problem> {
                source.0.respond(&workers, Format::Xsp, &headers).await
            }

            /// Gives the scene as JSON, with its ids.
            #[utoipa::path(get, path = concat!($folder, "/scene.json"), params($($query)?), $(security(($key = [])),)?
                responses((status = 200, body = Scene)))]
            pub async fn json(State(workers): State<Arc<WorkerPools>>, headers: HeaderMap, source: $source) -> Result<Response, Problem> {
                source.0.respond(&workers, Format::Json, &headers).await
            }

            /// Draws the scene as SVG.
            #[utoipa::path(get, path = concat!($folder, "/scene.svg"), params(Size $(, $query)?), $(security(($key = [])),)?
                responses((status = 200, content(("image/svg+xml")))))]
            pub async fn svg(
                State(workers): State<Arc<WorkerPools>>,
                headers: HeaderMap,
                source: $source,
                Query(size): Query<Size>,
            ) -> Result<Response, Problem> {
                source.0.respond(&workers, Format::Svg(size), &headers).await
            }

            /// Draws the scene as PNG.
            #[utoipa::path(get, path = concat!($folder, "/scene.png"), params(Size $(, $query)?), $(security(($key = [])),)?
                responses((status = 200, content(("image/png")))))]
            pub async fn png(
                State(workers): State<Arc<WorkerPools>>,
                headers: HeaderMap,
                source: $source,
                Query(size): Query<Size>,
            ) -> Result<Response, Problem> {
                source.0.respond(&workers, Format::Png(size), &headers).await
            }
        }
    };
}
downloads!(room_scene, OfRoom, "/rooms/{id}", [When], ["view"]);
downloads!(library_scene, OfLibrary, "/scenes/{name}", [VersionQuery], []);
downloads!(demo_scene, OfDemo, "/demos/{name}", [], []);
