//! Answers from the spool.

use axum::body::Body;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use serde::Serialize;
use springroom_protocol::Refusal;

use crate::runtime::off_thread;
use crate::runtime::read_queue::ReadTurn;
use crate::runtime::spool::Spooled;
use crate::runtime::workers::WorkerPools;

/// JSON that may be as long as a scene. A slow reader then holds neither `value` nor its turn.
pub async fn spooled_json(
    workers: &WorkerPools,
    turn: &ReadTurn,
    value: impl Serialize + Send + 'static,
) -> Result<Response, Refusal> {
    let spool = workers.spool.clone();
    let write = move || spool.keep(|sink| Ok(serde_json::to_writer(sink, &value)?));
    Ok(([(CONTENT_TYPE, "application/json")], workers.encoding.run_in(turn, true, write).await??).into_response())
}

impl IntoResponse for Spooled {
    fn into_response(self) -> Response {
        let long = match self {
            Self::Short(bytes) => return bytes.into_response(),
            Self::Long(long) => long,
        };
        let length = [(CONTENT_LENGTH, long.length())];
        // Waiting for another thread also lets other connections run between two chunks, which gzip may take long over.
        let next = |mut chunks: Box<dyn Iterator<Item = _> + Send>| off_thread(move || Some((chunks.next()?, chunks)));
        (length, Body::from_stream(stream::unfold(Box::new(long.chunks()) as _, next).fuse())).into_response()
    }
}
