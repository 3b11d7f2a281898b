//! What a class asks of one of its rooms, on whichever node that runs.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use axum::body::{Body, Bytes, to_bytes};
use axum::http::Request;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use springroom_protocol::{Code, Refusal};
use springroom_room::Room;

use super::Cluster;
use super::link::{Link, cut_off};
use crate::app::App;
use crate::off_thread;
use crate::rooms::glance;

/// The room's id follows.
pub const ROUTE: &str = "/node/rooms/";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    /// Answered with an `Outcome`.
    Request(Box<springroom_room::Request>),
    /// Answered with a `Moment`.
    Present,
    /// Answered with a `Glance`.
    Glance,
}

/// A room on another node, which has just answered.
pub struct Remote<'a> {
    cluster: &'a Cluster,
    link: Link,
    path: String,
}

impl Cluster {
    /// `None` if the room is this node's to deal with.
    pub async fn remote(&self, room: &str) -> Result<Option<Remote<'_>>, Refusal> {
        Ok(self.reach(room).await?.map(|link| Remote { cluster: self, link, path: format!("{ROUTE}{room}") }))
    }
}

impl Remote<'_> {
    pub async fn call<T: DeserializeOwned + Send + 'static>(self, call: Call) -> Result<T, Refusal> {
        let body = Body::from(off_thread(move || encode(&call)).await);
        let request = Request::post(self.path).body(body).expect("an id fits in a path");
        let response =
            self.link.send(&self.cluster.proofs, request, SocketAddr::from((Ipv4Addr::UNSPECIFIED, 0))).await?;
        decode(Body::new(response.into_body())).await?
    }
}

fn encode(value: &impl Serialize) -> Bytes {
    serde_json::to_vec(value).expect("calls and their answers are plain JSON").into()
}

async fn decode<T: DeserializeOwned + Send + 'static>(body: Body) -> Result<T, Refusal> {
    let bytes = to_bytes(body, usize::MAX).await.map_err(|_| cut_off())?;
    let unreadable =
        |error| Code::Unavailable.because(format!("two of the servers do not understand each other: {error}"));
    off_thread(move || serde_json::from_slice(&bytes)).await.map_err(unreadable)
}

pub async fn answer(app: &Arc<App>, room: &str, body: Body) -> Bytes {
    async fn reply(result: Result<impl Serialize + Send + 'static, Refusal>) -> Bytes {
        off_thread(move || encode(&result)).await
    }
    match decode(body).await {
        Ok(Call::Request(request)) => {
            // The pupils here must know of a freeze before the pause that comes with it.
            app.classes.catch_up().await;
            reply(app.rooms.handle(room).request(*request).await).await
        }
        Ok(Call::Present) => reply(app.rooms.handle(room).inspect(Room::moment).await).await,
        Ok(Call::Glance) => reply(app.rooms.handle(room).inspect(glance(room)).await).await,
        Err(refusal) => reply(Err::<(), _>(refusal)).await,
    }
}
