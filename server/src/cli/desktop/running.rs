//! How a second start finds the server that is running on the same data folder.

use std::error::Error;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use axum::body::Body;
use axum::http::Request;
use axum::http::header::HOST;
use http_body_util::BodyExt;
use hyper_util::rt::TokioIo;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use springroom_protocol::Scene;
use springroom_protocol::http::{NewRoom, Problem};
use tempfile::NamedTempFile;
use tokio::net::TcpStream;

use crate::config::Origin;
use crate::runtime::detach;

const FILE: &str = "springroom.running";

/// The way in to a running server for the person at its computer.
#[derive(Serialize, Deserialize)]
pub struct Entrance {
    pub origin: String,
    pub owner_key: Option<String>,
}

/// The file in the data folder that holds an [`Entrance`]. It is locked while its server runs, so one that a crash left
/// behind is never believed. The lock is a shared one because Windows lets nobody read past an exclusive one.
pub struct Published {
    path: PathBuf,
    _lock: File,
}

impl Drop for Published {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}

impl Entrance {
    pub fn publish(&self, folder: &Path) -> io::Result<Published> {
        // On Unix only this account can read a temporary file, whatever the folder allows.
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(&serde_json::to_vec(self)?)?;
        file.as_file().lock_shared()?;
        let path = folder.join(FILE);
        Ok(Published { _lock: file.persist(&path)?, path })
    }

    /// That of the server that is serving from `folder`, if one is.
    pub fn find(folder: &Path) -> Option<Self> {
        let file = File::open(folder.join(FILE)).ok()?;
        matches!(file.try_lock(), Err(TryLockError::WouldBlock)).then(|| serde_json::from_reader(file).ok())?
    }

    /// A link to the home page, or to a `room`'s link, that gives the browser the owner's key on the way.
    pub fn link(&self, room: Option<&str>) -> String {
        let Self { origin, owner_key } = self;
        match (owner_key, room) {
            (None, room) => room.unwrap_or(origin).to_owned(),
            (Some(key), None) => format!("{origin}/#owner={key}"),
            (Some(key), Some(room)) => {
                let next = utf8_percent_encode(room.trim_start_matches(origin), NON_ALPHANUMERIC);
                format!("{origin}/#owner={key}&next={next}")
            }
        }
    }

    /// Has the server make a room, and returns its host link.
    pub async fn open(&self, scene: &Scene) -> Result<String, Box<dyn Error>> {
        let address = self.origin.trim_start_matches("http://");
        let stream = TokioIo::new(TcpStream::connect(address).await?);
        let (mut sender, connection) = hyper::client::conn::http1::handshake(stream).await?;
        detach(connection);
        let request =
            Request::post("/api/v1/rooms").header(HOST, address).body(Body::from(serde_json::to_vec(scene)?))?;
        let (head, body) = sender.send_request(request).await?.into_parts();
        let body = body.collect().await?.to_bytes();
        if !head.status.is_success() {
            return Err(serde_json::from_slice::<Problem>(&body)?.detail.into());
        }
        let NewRoom { id, keys, .. } = serde_json::from_slice(&body)?;
        Ok(self.origin.parse::<Origin>()?.room_link(&id, &keys.host))
    }
}
