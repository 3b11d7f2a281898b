//! A request's body, whatever its content type says.

use std::sync::Arc;

use axum::body::{Bytes, HttpBody};
use axum::extract::{FromRequest, FromRequestParts, Request};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use springroom_protocol::{Code, Refusal, Scene, xsp};
use springroom_room::digest;

use super::App;
use super::problem::{Problem, Query, unreadable};
use crate::off_thread;

/// The most bytes in a body that holds a few names and numbers.
const LONGEST_FORM: usize = 16 << 10;

/// Reads at most `most` bytes. A stated length above that is refused before any of them is read.
pub async fn read(body: axum::body::Body, most: usize, too_long: impl Fn() -> Refusal) -> Result<Bytes, Refusal> {
    if body.size_hint().lower() > most as u64 {
        return Err(too_long());
    }
    match Limited::new(body, most).collect().await {
        Ok(collected) => Ok(collected.to_bytes()),
        Err(error) if error.is::<LengthLimitError>() => Err(too_long()),
        Err(error) => Err(Code::BadRequest.because(format!("the request's body broke off: {error}"))),
    }
}

/// A body as long as a scene may be.
pub struct Body(pub Bytes);

impl FromRequest<Arc<App>> for Body {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Problem> {
        let limits = &app.config.limits;
        Ok(Self(read(request.into_body(), limits.scene_bytes, || limits.scene_too_long()).await?))
    }
}

/// A short body of JSON.
pub struct Form<T>(pub T);

impl<T: DeserializeOwned> FromRequest<Arc<App>> for Form<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &Arc<App>) -> Result<Self, Problem> {
        let too_long = || Code::Limit.because(format!("this request's body may be at most {LONGEST_FORM} bytes long"));
        let body = read(request.into_body(), LONGEST_FORM, too_long).await?;
        Ok(Self(serde_json::from_slice(&body).map_err(|error| unreadable("the body is not understood", &error))?))
    }
}

#[derive(Deserialize)]
struct Source {
    demo: Option<String>,
}

/// The scene in the body, or the one that `?demo=NAME` names.
pub struct Upload {
    /// `None` if there is neither.
    pub scene: Option<Scene>,
    pub warnings: Vec<xsp::Warning>,
    /// The same for the same request.
    pub digest: String,
}

impl FromRequest<Arc<App>> for Upload {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Problem> {
        let (mut parts, body) = request.into_parts();
        let Query(Source { demo }) = Query::from_request_parts(&mut parts, app).await?;
        let (template, limits) = (demo.as_deref().map(|name| app.gallery.scene(name)).transpose()?, app.config.limits);
        let Body(body) = Body::from_request(Request::from_parts(parts, body), app).await?;
        let read = move || {
            let (scene, warnings) = match (template, body.is_empty()) {
                (Some(_), false) => {
                    return Err(Code::BadRequest.because("give a scene in the body or ?demo=NAME, not both"));
                }
                (Some(demo), true) => {
                    limits.check_size(demo.masses().len(), demo.springs().len())?;
                    (Some(Scene::clone(&demo)), Vec::new())
                }
                (None, true) => (None, Vec::new()),
                (None, false) => xsp::read(&body, &limits).map(|file| (Some(file.scene), file.warnings))?,
            };
            Ok(Self { scene, warnings, digest: digest(format!("{:?}", (demo, digest(&body)))) })
        };
        Ok(off_thread(read).await?)
    }
}
