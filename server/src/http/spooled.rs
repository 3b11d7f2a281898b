//! Answers from the spool.

use axum::body::Body;
use axum::http::header::CONTENT_LENGTH;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};

use crate::runtime::off_thread;
use crate::runtime::spool::Spooled;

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
