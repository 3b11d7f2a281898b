//! Remote calls to a room on another node, which classes use to act on all their rooms.

use std::net::{Ipv4Addr, SocketAddr};

use axum::body::{Body, Bytes, to_bytes};
use axum::http::Request;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use springroom_protocol::{Code, Refusal};

use super::location::{LocalRoom, RemoteRoom};
use super::peer::interrupted;
use crate::runtime::off_thread;

/// The path of a call is this and the room's id.
pub const PATH_PREFIX: &str = "/node/rooms/";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    /// Answered with an `Outcome`.
    Request(Box<springroom_room::Request>),
    /// Answered with an `Outcome`, or with null by an overloaded room.
    RequestOrQueue(Box<springroom_room::Request>),
    /// Answered with a `Scene`.
    LatestScene,
    /// Answered with a `PageWork`, or with null.
    LatestWork(usize),
    /// Answered with a `GlanceReport`.
    Glance,
    /// Answered with a `Scene` that has only the room's machine, of at most so many masses.
    Machine(usize),
}

impl RemoteRoom {
    pub(super) async fn call<T: DeserializeOwned + Send + 'static>(self, call: Call) -> Result<T, Refusal> {
        let body = Body::from(off_thread(move || encode(&call)).await);
        let request = Request::post(format!("{PATH_PREFIX}{}", self.id)).body(body).expect("an id fits in a path");
        let no_client = SocketAddr::from((Ipv4Addr::UNSPECIFIED, 0));
        let response = self.connection.send(&self.cluster.auth, request, no_client).await?;
        decode(Body::new(response.into_body())).await?
    }
}

fn encode(value: &impl Serialize) -> Bytes {
    serde_json::to_vec(value).expect("calls and their answers are plain JSON").into()
}

pub async fn decode<T: DeserializeOwned + Send + 'static>(body: Body) -> Result<T, Refusal> {
    let bytes = to_bytes(body, usize::MAX).await.map_err(|_| interrupted())?;
    let unreadable =
        |error| Code::Unavailable.because(format!("two of the servers do not understand each other: {error}"));
    off_thread(move || serde_json::from_slice(&bytes)).await.map_err(unreadable)
}

/// Carries out a call from another node, and returns the body of the response.
pub async fn answer(room: &LocalRoom, call: Result<Call, Refusal>) -> Bytes {
    async fn reply(result: Result<impl Serialize + Send + 'static, Refusal>) -> Bytes {
        off_thread(move || encode(&result)).await
    }
    match call {
        Ok(Call::Request(request)) => reply(room.request(*request).await).await,
        Ok(Call::RequestOrQueue(request)) => reply(room.request_or_queue(*request).await).await,
        Ok(Call::LatestScene) => reply(room.latest_scene().await).await,
        Ok(Call::LatestWork(scene)) => reply(room.latest_work(scene).await).await,
        Ok(Call::Glance) => reply(room.glance().await).await,
        Ok(Call::Machine(most_masses)) => reply(room.machine(most_masses).await).await,
        Err(refusal) => reply(Err::<(), _>(refusal)).await,
    }
}
