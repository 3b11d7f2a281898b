//! A request's body, whatever its content type says.

use std::sync::Arc;
use std::time::Duration;

use axum::body::HttpBody;
use axum::extract::{FromRequest, Request};
use http_body_util::BodyExt;
use serde::de::DeserializeOwned;
use springroom_protocol::json::unreadable;
use springroom_protocol::{Code, Refusal};
use tokio::time::{Instant, timeout_at};

use super::App;
use super::problem::Problem;
use crate::workers::{Reservation, UploadMemory};

/// The most bytes in a body that holds a few names and numbers.
const LONGEST_FORM: usize = 16 << 10;
/// Bytes a second. A body that comes more slowly uses up its time.
const SLOWEST: f64 = 4096.0;

/// As an extractor, a body that may be as long as a scene.
pub struct Body {
    pub bytes: Vec<u8>,
    /// To be kept for as long as the bytes are, or what is made of them.
    pub reservation: Reservation,
}

impl Body {
    /// Reads at most `most` bytes. A stated length above that is refused before any of them is read.
    pub async fn read(
        app: &App,
        mut body: axum::body::Body,
        most: usize,
        too_long: impl Fn() -> Refusal,
    ) -> Result<Self, Refusal> {
        if body.size_hint().lower() > most as u64 {
            return Err(too_long());
        }
        let (mut bytes, mut reservation, patience) = (Vec::new(), app.upload_memory.reserve(), app.config.body_timeout);
        let too_slow = |_| Code::BadRequest.because("the request's body came too slowly (--body-timeout)");
        let mut deadline = Instant::now() + patience;
        while let Some(frame) = timeout_at(deadline, body.frame()).await.map_err(too_slow)? {
            let frame =
                frame.map_err(|error| Code::BadRequest.because(format!("the request's body broke off: {error}")))?;
            let Some(data) = frame.data_ref() else { continue };
            if data.len() > most - bytes.len() {
                return Err(too_long());
            }
            reservation.cover(bytes.len() + data.len())?;
            bytes.extend_from_slice(data);
            deadline = (deadline + Duration::from_secs_f64(data.len() as f64 / SLOWEST)).min(Instant::now() + patience);
        }
        Ok(Self { bytes, reservation })
    }

    /// Has `read` run off the I/O threads. What is long, or may unzip to be, waits for its turn.
    pub async fn parse_with<T: Send + 'static>(
        self,
        app: &App,
        read: impl FnOnce(Self) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let heavy = self.bytes.len() > UploadMemory::SHORT || self.bytes.starts_with(&[0x1f, 0x8b]);
        app.readers.run_if(heavy, move || read(self)).await?
    }
}

impl FromRequest<Arc<App>> for Body {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Problem> {
        let limits = &app.config.limits;
        Ok(Self::read(app, request.into_body(), limits.scene_bytes, || limits.scene_too_long()).await?)
    }
}

/// A short body of JSON.
pub struct Form<T>(pub T);

impl<T: DeserializeOwned> FromRequest<Arc<App>> for Form<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Problem> {
        let too_long = || Code::Limit.because(format!("this request's body may be at most {LONGEST_FORM} bytes long"));
        let body = Body::read(app, request.into_body(), LONGEST_FORM, too_long).await?;
        Ok(Self(serde_json::from_slice(&body.bytes).map_err(|error| unreadable("the body is not understood", &error))?))
    }
}
