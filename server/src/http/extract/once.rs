//! `Idempotency-Key`: which requests count as the same write, and how a repeat gets its answer.
//!
//! A room's edits do not come this way. They are written by the room's own task, so their receipts are in its journal.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use springroom_protocol::{Code, Refusal};

use super::bearer;
use crate::http::problem::Problem;
use crate::runtime::unix_millis;
use crate::store::receipts::{self, Attempted, Receipt};
use crate::store::{Blob, Store};

/// Whether a route's answer can hold a key.
fn gives_keys(route: &str) -> bool {
    matches!(
        route,
        "/rooms"
            | "/rooms/{id}/fork"
            | "/rooms/{id}/keys"
            | "/classes"
            | "/classes/join"
            | "/classes/{id}/race"
            | "/scenes/{name}"
            | "/lessons/{name}"
    )
}

/// Whether `text` is a version 4 UUID. Those are random by definition, so nobody else will send the same.
fn is_random_uuid(text: &str) -> bool {
    let fits = |(byte, shape): (u8, u8)| if shape == b'x' { byte.is_ascii_hexdigit() } else { byte == shape };
    text.len() == 36 && text.bytes().zip(*b"xxxxxxxx-xxxx-4xxx-xxxx-xxxxxxxxxxxx").all(fits)
}

fn text_of(digest: Sha256) -> String {
    BASE64_STANDARD_NO_PAD.encode(digest.finalize())
}

/// A request that has an `Idempotency-Key`.
#[derive(Clone)]
pub struct KeyedRequest {
    store: Arc<Store>,
    /// A digest of the header's value, the method, the path and the sender.
    series: Sha256,
    /// A digest of the query, and of the body as far as it has been read.
    pub contents: Arc<Mutex<Sha256>>,
    /// The route names nothing, and so takes no key. Strangers behind one address may pick the same value there, so
    /// other contents make another request rather than a mistake.
    is_open: bool,
    any_contents: bool,
}

impl KeyedRequest {
    pub fn new(store: Arc<Store>, value: &str, route: &str, parts: &Parts, address: IpAddr) -> Self {
        // Keys must not go to whoever guesses the value. An owner's address may change just as an answer is lost.
        let address = (gives_keys(route) && !is_random_uuid(value)).then_some(address);
        let series = (value, parts.method.as_str(), parts.uri.path(), bearer(&parts.headers).ok(), address);
        let contents = Sha256::new_with_prefix(format!("{}\n", parts.uri.query().unwrap_or_default()));
        Self {
            store,
            series: Sha256::new_with_prefix(serde_json::to_vec(&series).expect("it is plain JSON")),
            contents: Arc::new(Mutex::new(contents)),
            is_open: !route.contains('{'),
            any_contents: false,
        }
    }

    fn receipt(&self) -> Receipt {
        let request = text_of(self.contents.lock().clone());
        let id = text_of(self.series.clone().chain_update(if self.is_open { request.as_str() } else { "" }));
        Receipt { id, request, expires: unix_millis() + receipts::LIFETIME, outcome: Blob::encode(&()) }
    }

    /// The outcome of the attempt that took effect, if one has.
    async fn earlier<T: DeserializeOwned>(&self, ours: &Receipt) -> Result<Option<T>, Refusal> {
        let Some(earlier) = self.store.receipt(&ours.id).await? else { return Ok(None) };
        if earlier.request != ours.request && !self.any_contents {
            let message = "this Idempotency-Key was used before for another request, so this one is not applied";
            return Err(Code::Stale.because(message));
        }
        Ok(Some(earlier.outcome.decode()?))
    }
}

/// Makes a handler's write happen once, however often its request is sent.
pub struct Once(Option<KeyedRequest>);

impl<S: Send + Sync> FromRequestParts<S> for Once {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        Ok(Self(parts.extensions.get().cloned()))
    }
}

impl Once {
    /// Does `write`, or gives what it gave before. The body must have been read by now.
    ///
    /// Unless `T` is `()`, the write must pass its result to [`receipts::note_outcome`] before it commits. A refusal
    /// leaves no receipt, so the request can be tried again.
    pub async fn run<T>(self, write: impl Future<Output = Result<T, Problem>>) -> Result<T, Problem>
    where
        T: Serialize + DeserializeOwned,
    {
        let Some(request) = self.0 else { return write.await };
        let receipt = request.receipt();
        if let Some(outcome) = request.earlier(&receipt).await? {
            return Ok(outcome);
        }
        let refusal = match receipts::attempt(receipt.clone(), write).await {
            Attempted::Recorded(result) => return result,
            Attempted::Unrecorded(Ok(outcome)) => {
                // It may have had nothing to do only because another attempt has just done it.
                if let Some(first) = request.earlier(&receipt).await? {
                    return Ok(first);
                }
                let receipt = Receipt { outcome: Blob::encode(&outcome), ..receipt };
                if let Err(error) = request.store.add_receipt(&receipt).await {
                    tracing::warn!(%error, "cannot store the receipt of a request that changed nothing");
                }
                return Ok(outcome);
            }
            // What stood in its way may be the work of another attempt.
            Attempted::Unrecorded(Err(refusal)) => refusal,
            Attempted::Overtaken => Code::Unavailable.because("this request came twice at once; try again").into(),
        };
        request.earlier(&receipt).await?.ok_or(refusal)
    }

    /// For a check that comes before the body is read, and that the first attempt itself makes a repeat fail. The
    /// refusal is returned at once, unless this may be a repeat. Then it is put off, for the write to return.
    pub async fn defer<T>(&self, checked: Result<T, Problem>) -> Result<Result<T, Problem>, Problem> {
        match (checked, &self.0) {
            (Err(refusal), None) => Err(refusal),
            (Err(refusal), Some(request)) => match request.store.receipt(&request.receipt().id).await? {
                Some(_) => Ok(Err(refusal)),
                None => Err(refusal),
            },
            (passed, _) => Ok(passed),
        }
    }

    /// Lets a repeat have another query and body than the first attempt.
    pub fn with_any_contents(self) -> Self {
        Self(self.0.map(|request| KeyedRequest { any_contents: true, ..request }))
    }
}

/// The extractor `E`, with its refusal put off by [`Once::defer`]. A repeat may carry the very key that the first
/// attempt replaced or deleted.
pub struct OrRepeat<E>(pub Result<E, Problem>);

impl<S: Send + Sync, E: FromRequestParts<S, Rejection = Problem> + Send> FromRequestParts<S> for OrRepeat<E> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let once = Once::from_request_parts(parts, state).await?;
        Ok(Self(once.defer(E::from_request_parts(parts, state).await).await?))
    }
}
