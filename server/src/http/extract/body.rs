//! A request's body, whatever its content type says.

use std::sync::Arc;
use std::time::Duration;

use axum::body::HttpBody;
use axum::extract::{FromRef, FromRequest, Request};
use http_body_util::BodyExt;
use serde::de::DeserializeOwned;
use springroom_protocol::json::unreadable;
use springroom_protocol::xsp::length;
use springroom_protocol::{Code, Limits, Refusal};
use tokio::time::{Instant, timeout_at};

use crate::config::Config;
use crate::http::problem::Problem;
use crate::runtime::upload_memory::{Reservation, UploadMemory};
use crate::runtime::workers::WorkerPools;

/// The most bytes in a [`SmallJson`] body.
const LONGEST_SMALL_JSON: usize = 16 << 10;
/// The slowest sustained upload, in bytes a second. A slower one eventually times out.
const SLOWEST: f64 = 4096.0;

/// As an extractor, a body that may be as long as a scene.
pub struct Body {
    pub bytes: Vec<u8>,
    /// Keep this for as long as the bytes, or whatever is parsed from them, are in memory.
    pub reservation: Reservation,
}

/// Reads and parses bodies, within the limits on their length, their speed and the memory that they take.
pub struct BodyReader {
    pub limits: Limits,
    timeout: Duration,
    memory: UploadMemory,
    /// The bytes in `memory`, which no one body can exceed.
    all_memory: usize,
    workers: Arc<WorkerPools>,
}

impl BodyReader {
    pub fn new(config: &Config, workers: Arc<WorkerPools>) -> Self {
        let all_memory = config.upload_memory.max(config.limits.scene_bytes);
        let memory = UploadMemory::new(all_memory);
        Self { limits: config.limits, timeout: config.body_timeout, memory, all_memory, workers }
    }

    /// Reads at most `most` bytes. A stated length above that is refused before any of them is read.
    pub async fn read(
        &self,
        body: axum::body::Body,
        most: usize,
        too_long: impl Fn() -> Refusal,
    ) -> Result<Body, Refusal> {
        self.read_limited(body, |_| most, too_long).await
    }

    /// Reads a scene's file, whose start decides how long it may be.
    pub async fn read_file(&self, body: axum::body::Body) -> Result<Body, Refusal> {
        let limit = |start: &[u8]| length::limit(start, &self.limits).min(self.all_memory);
        self.read_limited(body, limit, || self.limits.scene_too_long()).await
    }

    /// `limit` gives the most bytes in a body from those that have come, until they are [`length::START`].
    async fn read_limited(
        &self,
        mut body: axum::body::Body,
        limit: impl Fn(&[u8]) -> usize,
        too_long: impl Fn() -> Refusal,
    ) -> Result<Body, Refusal> {
        let (stated, mut most) = (body.size_hint().lower(), limit(&[]));
        if stated > most as u64 {
            return Err(too_long());
        }
        let mut bytes = Vec::new();
        let mut reservation = self.memory.reserve();
        let too_slow = |_| Code::BadRequest.because("the request's body came too slowly (--body-timeout)");
        let mut deadline = Instant::now() + self.timeout;
        while let Some(frame) = timeout_at(deadline, body.frame()).await.map_err(too_slow)? {
            let frame =
                frame.map_err(|error| Code::BadRequest.because(format!("the request's body broke off: {error}")))?;
            let Some(data) = frame.data_ref() else { continue };
            if data.len() > most - bytes.len() {
                return Err(too_long());
            }
            reservation.cover(bytes.len() + data.len())?;
            bytes.extend_from_slice(data);
            if bytes.len() - data.len() < length::START {
                most = limit(&bytes);
                if stated.max(bytes.len() as u64) > most as u64 {
                    return Err(too_long());
                }
            }
            deadline =
                (deadline + Duration::from_secs_f64(data.len() as f64 / SLOWEST)).min(Instant::now() + self.timeout);
        }
        Ok(Body { bytes, reservation })
    }

    /// Reads a body that may be as long as a scene.
    pub async fn read_scene(&self, body: axum::body::Body) -> Result<Body, Refusal> {
        self.read(body, self.limits.scene_bytes, || self.limits.scene_too_long()).await
    }

    /// Runs `parse` off the I/O threads. A long or gzipped body queues for a worker.
    pub async fn parse<T: Send + 'static>(
        &self,
        body: Body,
        parse: impl FnOnce(Body) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let heavy = body.bytes.len() > UploadMemory::SHORT || body.bytes.starts_with(&[0x1f, 0x8b]);
        self.workers.parsing.run_if(heavy, move || parse(body)).await?
    }
}

impl<S: Send + Sync> FromRequest<S> for Body
where
    Arc<BodyReader>: FromRef<S>,
{
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        Ok(Arc::<BodyReader>::from_ref(state).read_scene(request.into_body()).await?)
    }
}

/// A JSON body of a few names and numbers.
pub struct SmallJson<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for SmallJson<T>
where
    Arc<BodyReader>: FromRef<S>,
{
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        let too_long =
            || Code::Limit.because(format!("this request's body may be at most {LONGEST_SMALL_JSON} bytes long"));
        let body = Arc::<BodyReader>::from_ref(state).read(request.into_body(), LONGEST_SMALL_JSON, too_long).await?;
        Ok(Self(serde_json::from_slice(&body.bytes).map_err(|error| unreadable("the body is not understood", &error))?))
    }
}
