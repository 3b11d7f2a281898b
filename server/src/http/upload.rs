//! The scene that a request gives: in its body, as `.xsp` or JSON, or by name in its query.

use std::sync::Arc;

use axum::extract::{FromRequest, FromRequestParts, Request};
use serde::Deserialize;
use springroom_protocol::{Code, Refusal, Scene, xsp};
use springroom_room::digest;
use utoipa::IntoParams;

use super::App;
use super::body::Body;
use super::problem::{Problem, Query};
use crate::library;
use crate::workers::Reservation;

#[derive(Debug, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Source {
    /// A demo to take in place of a body.
    demo: Option<String>,
    /// A scene of the library to take in place of a body.
    scene: Option<String>,
    /// The version of `scene`, if not its latest.
    version: Option<i64>,
}

/// The query, the scene that it names, and the body. One of the last two is empty.
async fn gather(request: Request, app: &Arc<App>) -> Result<(Source, Option<Arc<Scene>>, Body), Problem> {
    let (mut parts, body) = request.into_parts();
    let Query(source) = Query::<Source>::from_request_parts(&mut parts, app).await?;
    let body = Body::from_request(Request::from_parts(parts, body), app).await?;
    let named = match (&source.demo, &source.scene, source.version, body.bytes.is_empty()) {
        (None, None, None, _) => None,
        (Some(demo), None, None, true) => Some(app.gallery.scene(demo).await?),
        (None, Some(name), version, true) => Some(library::open(app, name, version).await?.1),
        (_, None, Some(_), _) => return Err(Code::BadRequest.because("?version= needs ?scene=NAME").into()),
        _ => {
            return Err(Code::BadRequest
                .because("give a scene in the body, ?demo=NAME or ?scene=NAME, not both")
                .into());
        }
    };
    named.iter().try_for_each(|scene| app.config.limits.check_size(scene.masses().len(), scene.springs().len()))?;
    Ok((source, named, body))
}

pub struct Upload {
    /// `None` if the request gives none.
    pub scene: Option<Scene>,
    pub warnings: Vec<xsp::Warning>,
    /// The same for the same request.
    pub digest: String,
    _reservation: Reservation,
}

impl Upload {
    /// For a route that has no use for an empty request.
    pub fn take_scene(&mut self) -> Result<Scene, Refusal> {
        self.scene.take().ok_or_else(|| Code::BadRequest.because("give a scene in the body, ?demo=NAME or ?scene=NAME"))
    }
}

impl FromRequest<Arc<App>> for Upload {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Problem> {
        let ((source, named, body), limits) = (gather(request, app).await?, app.config.limits);
        let read = move |Body { bytes, mut reservation }| {
            let (mut scene, mut warnings) = (named.map(Arc::unwrap_or_clone), Vec::new());
            if !bytes.is_empty() {
                let text = xsp::decode(&bytes, &limits)?;
                reservation.cover(text.len())?;
                let file = xsp::parse(&text, &limits)?;
                (scene, warnings) = (Some(file.scene), file.warnings);
            }
            Ok(Self {
                scene,
                warnings,
                digest: digest(format!("{:?}", (source, digest(&bytes)))),
                _reservation: reservation,
            })
        };
        Ok(body.parse_with(app, read).await?)
    }
}

/// The scene as text, for a room to read.
pub struct UploadedText(pub String, pub Reservation);

impl FromRequest<Arc<App>> for UploadedText {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Problem> {
        let ((_, named, body), limits) = (gather(request, app).await?, app.config.limits);
        let read = move |Body { bytes, mut reservation }| {
            let text = named.map_or_else(|| xsp::decode(&bytes, &limits), |scene| Ok(xsp::write(&scene)))?;
            reservation.cover(text.len())?;
            Ok(Self(text, reservation))
        };
        Ok(body.parse_with(app, read).await?)
    }
}
