//! A scene as `.xsp`, JSON, SVG or PNG: a room's, the library's or a demo.

use std::sync::Arc;

use axum::extract::{FromRequestParts, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use springroom_protocol::{Code, Refusal, Scene, When, censor, xsp};
use utoipa::IntoParams;

use super::access::Viewer;
use super::problem::{Path, Problem, Query};
use super::sight::{Sight, look, withheld};
use super::{App, conditions};
use crate::{library, picture};

/// Masses and springs in a scene that is written without waiting for a turn.
pub const LIGHT_SCENE: usize = 5000;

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
    /// In pixels; 1200 if left out. A picture that would be over 2048 high is made narrower.
    #[param(minimum = 1, maximum = 2048)]
    width: Option<u32>,
}

impl Size {
    fn width(self) -> Result<u32, Refusal> {
        let (width, most) = (self.width.unwrap_or(1200), picture::LONGEST_SIDE);
        let unfit = || Code::BadValue.because(format!("`width` must be from 1 to {most} pixels"));
        (1..=most).contains(&width).then_some(width).ok_or_else(unfit)
    }
}

/// The headers of a file that is named after `title`, in a way that is safe in a header and on any disk.
pub fn attachment(kind: &str, title: &str, ending: &str) -> [(HeaderName, String); 2] {
    let words: Vec<_> = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem = if words.is_empty() { "scene".into() } else { words.join("-").to_ascii_lowercase() };
    [(CONTENT_TYPE, kind.into()), (CONTENT_DISPOSITION, format!("attachment; filename=\"{stem}.{ending}\""))]
}

/// The scene that a route names.
pub struct Shown {
    scene: Arc<Scene>,
    /// Whether values in it are masked.
    veiled: bool,
    etag: Option<String>,
}

impl Shown {
    pub async fn answer(mut self, app: &App, format: Format, headers: &HeaderMap) -> Result<Response, Problem> {
        match self.etag.take() {
            Some(etag) => conditions::tagged(headers, etag, self.write(app, format)).await,
            None => self.write(app, format).await,
        }
    }

    async fn write(self, app: &App, format: Format) -> Result<Response, Problem> {
        let Self { scene, veiled, .. } = self;
        let heavy = scene.size() > LIGHT_SCENE;
        let (kind, bytes) = match format {
            Format::Xsp if veiled => return Err(withheld().into()),
            Format::Xsp => {
                let headers = attachment("text/plain; charset=utf-8", &scene.settings().title, "xsp");
                return Ok((headers, app.writers.run_if(heavy, move || xsp::write(&scene)).await?).into_response());
            }
            Format::Json => {
                let write =
                    move || if veiled { serde_json::to_vec(&censor(&scene)) } else { serde_json::to_vec(&scene) };
                ("application/json", app.writers.run_if(heavy, write).await?.expect("a scene is plain JSON"))
            }
            Format::Svg(size) => {
                let width = size.width()?;
                ("image/svg+xml", app.painters.run(move || picture::svg(&scene, width).into()).await?)
            }
            Format::Png(size) => {
                let width = size.width()?;
                ("image/png", app.painters.run(move || picture::png(&scene, width)).await?)
            }
        };
        Ok(([(CONTENT_TYPE, kind)], bytes).into_response())
    }
}

pub struct OfRoom(Shown);

impl FromRequestParts<Arc<App>> for OfRoom {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Problem> {
        let viewer = Viewer::from_request_parts(parts, app).await?;
        let Query(when) = Query::from_request_parts(parts, app).await?;
        let (scene, veiled) = match look(app, &viewer, when).await? {
            Sight::Whole(moment) => (moment.scene, false),
            Sight::Veiled(scene) => (scene, true),
        };
        Ok(Self(Shown { scene: scene.into(), veiled, etag: None }))
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Edition {
    /// The latest if left out.
    version: Option<i64>,
}

pub struct OfLibrary(pub Shown);

impl FromRequestParts<Arc<App>> for OfLibrary {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Problem> {
        let Path(name) = Path::<String>::from_request_parts(parts, app).await?;
        let Query(Edition { version }) = Query::from_request_parts(parts, app).await?;
        let (etag, scene) = library::open(app, &name, version).await?;
        Ok(Self(Shown { scene, veiled: false, etag: Some(etag) }))
    }
}

pub struct OfDemo(Shown);

impl FromRequestParts<Arc<App>> for OfDemo {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Problem> {
        let Path(name) = Path::<String>::from_request_parts(parts, app).await?;
        Ok(Self(Shown { scene: app.gallery.scene(&name).await?, veiled: false, etag: None }))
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
            pub async fn xsp(State(app): State<Arc<App>>, headers: HeaderMap, source: $source) -> Result<Response, Problem> {
                source.0.answer(&app, Format::Xsp, &headers).await
            }

            /// Gives the scene as JSON, with its ids.
            #[utoipa::path(get, path = concat!($folder, "/scene.json"), params($($query)?), $(security(($key = [])),)?
                responses((status = 200, body = Scene)))]
            pub async fn json(State(app): State<Arc<App>>, headers: HeaderMap, source: $source) -> Result<Response, Problem> {
                source.0.answer(&app, Format::Json, &headers).await
            }

            /// Draws the scene as SVG.
            #[utoipa::path(get, path = concat!($folder, "/scene.svg"), params(Size $(, $query)?), $(security(($key = [])),)?
                responses((status = 200, content(("image/svg+xml")))))]
            pub async fn svg(
                State(app): State<Arc<App>>,
                headers: HeaderMap,
                source: $source,
                Query(size): Query<Size>,
            ) -> Result<Response, Problem> {
                source.0.answer(&app, Format::Svg(size), &headers).await
            }

            /// Draws the scene as PNG.
            #[utoipa::path(get, path = concat!($folder, "/scene.png"), params(Size $(, $query)?), $(security(($key = [])),)?
                responses((status = 200, content(("image/png")))))]
            pub async fn png(
                State(app): State<Arc<App>>,
                headers: HeaderMap,
                source: $source,
                Query(size): Query<Size>,
            ) -> Result<Response, Problem> {
                source.0.answer(&app, Format::Png(size), &headers).await
            }
        }
    };
}
downloads!(room, OfRoom, "/rooms/{id}", [When], ["view"]);
downloads!(shelved, OfLibrary, "/scenes/{name}", [Edition], []);
downloads!(demo, OfDemo, "/demos/{name}", [], []);
