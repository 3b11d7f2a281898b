//! Clips: animated GIFs of a room's past, and of what a demo or a library scene does when it runs.

use std::convert::Infallible;
use std::ops::Range;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{FromRef, FromRequestParts, State};
use axum::http::HeaderMap;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use futures_util::future::{BoxFuture, Either};
use futures_util::{FutureExt, Stream, StreamExt, stream};
use serde::Deserialize;
use serde_json::json;
use springroom_protocol::{Code, Refusal, When};
use tokio::sync::watch;
use utoipa::IntoParams;

use super::connections::event_stream;
use super::downloads::{Size, VersionQuery, inline, read_room};
use crate::config::Config;
use crate::formats::picture::{Crop, Layout};
use crate::gallery::Gallery;
use crate::http::etag;
use crate::http::extract::{Path, Query, Viewer};
use crate::http::problem::Problem;
use crate::library::Library;
use crate::rooms::{Rooms, SECOND};
use crate::runs::clip::{self, DEFAULT_WIDTH, Footage, Run, Watcher};
use crate::runtime::at_low_priority;
use crate::runtime::read_queue::ReadTurn;
use crate::runtime::spool::Spooled;
use crate::runtime::workers::WorkerPools;

const DEFAULT_SECONDS: f64 = 6.0;

#[derive(Clone, Copy, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ClipQuery {
    /// How long the clip plays for; 6 if left out.
    #[param(exclusive_minimum = 0)]
    seconds: Option<f64>,
    /// Answers with server-sent events, which tell the progress and then carry the file.
    #[serde(default)]
    progress: bool,
}

#[derive(Clone, Copy, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct SpanQuery {
    /// The moment of the timeline at which the clip starts.
    from: Option<u64>,
    /// The moment at which it ends. With neither, it ends at the present.
    to: Option<u64>,
    /// The number of a named version, to run from instead.
    version: Option<i64>,
}

/// A request for a clip, whose size and length have been checked.
pub struct ClipRequest {
    config: Arc<Config>,
    workers: Arc<WorkerPools>,
    layout: Layout,
    query: ClipQuery,
    /// For a clip of the past, the moment at which it ends.
    end: Option<u64>,
}

impl<S: Send + Sync> FromRequestParts<S> for ClipRequest
where
    Arc<Config>: FromRef<S>,
    Arc<WorkerPools>: FromRef<S>,
{
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let Query(size) = Query::<Size>::from_request_parts(parts, state).await?;
        let Query(query) = Query::<ClipQuery>::from_request_parts(parts, state).await?;
        let (config, layout) = (Arc::<Config>::from_ref(state), size.layout(DEFAULT_WIDTH, Crop::Subject)?);
        query.seconds.map(|seconds| check_length(&config, seconds)).transpose()?;
        Ok(Self { config, workers: FromRef::from_ref(state), layout, query, end: None })
    }
}

fn check_length(config: &Config, seconds: f64) -> Result<(), Refusal> {
    let most = config.clips.seconds;
    match seconds {
        _ if seconds > f64::from(most) => {
            Err(Code::Limit.because(format!("a clip may last at most {most} seconds (--max-clip-seconds)")))
        }
        _ if seconds > 0.0 => Ok(()),
        _ => Err(Code::BadValue.because("`seconds` must be a number above 0")),
    }
}

/// What a clip is made of.
struct Source {
    footage: Box<dyn Footage>,
    title: String,
    turn: ReadTurn,
}

impl Source {
    fn run(run: Run, turn: ReadTurn) -> Self {
        Self { title: run.scene.settings().title.clone(), footage: Box::new(run), turn }
    }
}

/// The percentage that is done, or `None` in the queue. The receiver is dropped when the caller disconnects.
impl Watcher for watch::Sender<Option<u8>> {
    fn show_progress(&self, share: f64) {
        let percent = Some((100.0 * share) as u8);
        self.send_if_modified(|shown| std::mem::replace(shown, percent) != percent);
    }

    fn is_waiting(&self) -> bool {
        !self.is_closed()
    }
}

impl ClipRequest {
    fn seconds(&self) -> f64 {
        self.query.seconds.unwrap_or(DEFAULT_SECONDS.min(self.config.clips.seconds.into()))
    }

    /// `source` is awaited only once a worker is free, so that a request holds no scene while it is in the queue.
    async fn respond(
        self,
        source: impl Future<Output = Result<Source, Refusal>> + Send + 'static,
    ) -> Result<Response, Problem> {
        let Self { config, workers, layout, query, end } = self;
        let place = workers.clipping.join_queue()?;
        let (watcher, progress) = watch::channel(None);
        let job = async move {
            let worker = place.worker().await;
            let Source { footage, title, turn } = source.await?;
            let work = move || {
                // The work goes on for a moment if the caller disconnects, so it must own these.
                let _held = (worker, turn);
                let gif = clip::make(&*footage, layout, &config.clips, config.run_work, &watcher)?;
                workers.spool.keep_bytes(&gif)
            };
            Ok::<_, Refusal>((title, at_low_priority(work).await?))
        };
        if query.progress {
            let queued = stream::iter([event(json!({"type": "queued", "to": end}))]);
            let events = queued.chain(events(progress, job.map(|made| made.map(|(_, gif)| gif))));
            return Ok(event_stream(Body::from_stream(events.map(Ok::<_, Infallible>))));
        }
        let (title, gif) = job.await?;
        drop(progress);
        Ok((inline("image/gif", &title, "gif"), gif).into_response())
    }
}

fn event(data: serde_json::Value) -> String {
    format!("data: {data}\n\n")
}

fn problem_event(Refusal { code, message }: Refusal) -> String {
    event(json!({"type": "problem", "code": code, "detail": message}))
}

/// `progress` for each percent, then the file in pieces and `done`; or a `problem` at any point.
fn events(
    progress: watch::Receiver<Option<u8>>,
    job: impl Future<Output = Result<Spooled, Refusal>> + Send + 'static,
) -> impl Stream<Item = String> + Send {
    let next = |state: Option<(watch::Receiver<Option<u8>>, BoxFuture<'static, _>)>| async move {
        let (mut progress, mut job) = state?;
        tokio::select! {
            made = &mut job => Some((Either::Right(file_events(made)), None)),
            Ok(()) = progress.changed() => {
                let news = event(json!({"type": "progress", "percent": *progress.borrow()}));
                Some((Either::Left(stream::iter([news])), Some((progress, job))))
            }
        }
    };
    stream::unfold(Some((progress, job.boxed())), next).flatten()
}

fn file_events(made: Result<Spooled, Refusal>) -> impl Stream<Item = String> + Send {
    let gif = match made {
        Ok(gif) => gif,
        Err(refusal) => return Either::Left(stream::iter([problem_event(refusal)])),
    };
    let pieces = gif.into_response().into_body().into_data_stream().map(|piece| match piece {
        Ok(bytes) => event(json!({"type": "piece", "base64": BASE64_STANDARD.encode(bytes)})),
        Err(error) => problem_event(Code::Internal.because(format!("the clip could not be read back: {error}"))),
    });
    Either::Right(pieces.chain(stream::iter([event(json!({"type": "done"}))])))
}

impl SpanQuery {
    /// The span that is asked for, cut to what is `kept`.
    fn within(self, kept: &Range<u64>, seconds: f64) -> Result<Range<u64>, Refusal> {
        let length = (seconds * SECOND) as u64;
        let end = self.to.or(self.from.map(|from| from.saturating_add(length))).unwrap_or(u64::MAX).min(kept.end);
        if end < kept.start {
            return Err(Code::NotFound.because("that span is no longer kept (--history, --history-bytes)"));
        }
        Ok(self.from.unwrap_or(end.saturating_sub(length)).clamp(kept.start, end)..end)
    }

    fn check(self, request: &ClipRequest) -> Result<(), Refusal> {
        let invalid = |why: &str| Err(Code::BadRequest.because(why));
        match (self.from, self.to) {
            (None, None) => Ok(()),
            _ if self.version.is_some() => invalid("give `version`, or `from` and `to`, not both"),
            (Some(_), Some(_)) if request.query.seconds.is_some() => {
                invalid("give only two of `from`, `to` and `seconds`")
            }
            (Some(from), Some(to)) if from >= to => invalid("`from` must be before `to`"),
            (Some(from), Some(to)) => check_length(&request.config, (to - from) as f64 / SECOND),
            _ => Ok(()),
        }
    }
}

/// Makes an animated GIF of the room's last seconds, or of a span of its timeline.
#[utoipa::path(get, path = "/rooms/{id}/clip.gif", params(ClipQuery, SpanQuery, Size), security(("view" = [])),
    responses((status = 200, content(("image/gif"), ("text/event-stream")))))]
pub async fn room(
    State(rooms): State<Arc<Rooms>>,
    viewer: Viewer,
    request: ClipRequest,
    Query(span): Query<SpanQuery>,
) -> Result<Response, Problem> {
    span.check(&request)?;
    let (room, seconds) = (viewer.room.id.clone(), request.seconds());
    // The span ends when it is asked for, however long the queue is.
    let (kept, has_run) = rooms.recent_past(&room).await.map(|past| (past.kept.clone(), past.has_run()))?;
    let has_nothing_to_replay = !has_run && span.from.is_none() && span.to.is_none();
    if span.version.is_some() || has_nothing_to_replay {
        let source = async move {
            let (view, turn) = read_room(rooms, viewer, When { at: None, version: span.version }).await?;
            Ok(Source::run(Run::new(view.full()?.scene.into(), seconds), turn))
        };
        return request.respond(source).await;
    }
    let span = span.within(&kept, seconds)?;
    let request = ClipRequest { end: Some(span.end), ..request };
    let source = async move {
        let turn = rooms.read_turn(&room).await;
        let title = rooms.handle(&room).inspect(|room| room.scene().settings().title.clone()).await?;
        let footage = rooms.footage(&room, rooms.recent_past(&room).await?, span).await?;
        Ok(Source { footage: Box::new(footage), title, turn })
    };
    request.respond(source).await
}

/// Runs a library scene, and makes an animated GIF of its first seconds.
#[utoipa::path(get, path = "/scenes/{name}/clip.gif", params(ClipQuery, VersionQuery, Size),
    responses((status = 200, content(("image/gif"), ("text/event-stream")))))]
pub async fn library_scene(
    State(library): State<Arc<Library>>,
    Path(name): Path<String>,
    headers: HeaderMap,
    request: ClipRequest,
    Query(VersionQuery { version }): Query<VersionQuery>,
) -> Result<Response, Problem> {
    // Opened twice, so that a wrong name or a known ETag is answered without a wait, and no scene is held in the queue.
    let (etag, ..) = library.open(&name, version).await?;
    let (seconds, is_a_stream) = (request.seconds(), request.query.progress);
    let answer = request.respond(async move {
        let (_, scene, turn) = library.open(&name, version).await?;
        Ok(Source::run(Run::new(scene, seconds), turn))
    });
    if is_a_stream { answer.await } else { etag::tagged(&headers, etag, answer).await }
}

/// Runs a demo, and makes an animated GIF of its first seconds.
#[utoipa::path(get, path = "/demos/{name}/clip.gif", params(ClipQuery, Size),
    responses((status = 200, content(("image/gif"), ("text/event-stream")))))]
pub async fn demo(
    State(gallery): State<Arc<Gallery>>,
    Path(name): Path<String>,
    request: ClipRequest,
) -> Result<Response, Problem> {
    let run = Run::new(gallery.scene(&name).await?, request.seconds());
    request.respond(std::future::ready(Ok(Source::run(run, ReadTurn::default())))).await
}
