//! The real server, on a free loopback port and a temporary data folder.

use std::net::SocketAddr;
use std::sync::Arc;

use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use springroom::store::Sqlite;
use springroom::{Config, Gallery, Server};
use springroom_protocol::Scene;
use springroom_protocol::http::{Keys, NewRoom};
use tempfile::TempDir;
use tokio::net::TcpListener;
use tokio::sync::{oneshot, watch};
use tokio::task::JoinHandle;

use crate::faulty_store::FaultyStore;
use crate::{Client, Faults};

pub struct TestServer {
    pub address: SocketAddr,
    /// The store itself, without the faults.
    pub store: Arc<Sqlite>,
    pub faults: watch::Sender<Faults>,
    /// How often a room has been loaded.
    pub loads: watch::Receiver<usize>,
    http: reqwest::Client,
    config: Config,
    data: TempDir,
    stop: oneshot::Sender<()>,
    serving: JoinHandle<std::io::Result<()>>,
}

#[derive(Debug, Clone)]
pub struct TestRoom {
    pub id: String,
    pub keys: Keys,
}

impl TestServer {
    pub async fn start() -> Self {
        Self::with(Config::default()).await
    }

    pub async fn with(config: Config) -> Self {
        Self::start_in(TempDir::new().unwrap(), config).await
    }

    async fn start_in(data: TempDir, config: Config) -> Self {
        let store = Arc::new(Sqlite::open(data.path()).await.unwrap());
        let ((faults, switches), (counter, loads)) = (watch::channel(Faults::None), watch::channel(0));
        let faulty = Arc::new(FaultyStore { inner: store.clone(), faults: switches, loads: counter });
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (address, (stop, stopped)) = (listener.local_addr().unwrap(), oneshot::channel());
        let server = Server::new(listener, faulty, Gallery::bundled(), config.clone()).unwrap();
        let serving = tokio::spawn(server.serve(async { _ = stopped.await }));
        let http = reqwest::Client::builder().no_proxy().build().unwrap();
        Self { address, store, faults, loads, http, config, data, stop, serving }
    }

    /// Stops in good order, and starts again on the same data.
    pub async fn restart(self) -> Self {
        drop(self.stop);
        self.serving.await.unwrap().unwrap();
        Self::start_in(self.data, self.config).await
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("http://{}{path}", self.address))
    }

    /// A request to one of a room's routes, with its edit key.
    pub fn to_room(&self, room: &TestRoom, method: Method, route: &str) -> RequestBuilder {
        self.request(method, &format!("/api/v1/rooms/{}/{route}", room.id)).bearer_auth(&room.keys.edit)
    }

    pub async fn room(&self, text: &str) -> TestRoom {
        let response = self.request(Method::POST, "/api/v1/rooms").body(text.to_owned()).send().await.unwrap();
        let NewRoom { id, keys, .. } = response.error_for_status().unwrap().json().await.unwrap();
        TestRoom { id, keys }
    }

    /// The status and body of the answer to an array of commands.
    pub async fn commands(&self, room: &TestRoom, commands: Value) -> (u16, Value) {
        let response = self.to_room(room, Method::POST, "commands").body(commands.to_string()).send().await.unwrap();
        (response.status().as_u16(), response.json().await.unwrap())
    }

    pub async fn download(&self, room: &TestRoom) -> Scene {
        let response = self.to_room(room, Method::GET, "scene.xsp").send().await.unwrap();
        crate::scene(&response.error_for_status().unwrap().text().await.unwrap())
    }

    /// Opens a socket, and says nothing yet.
    pub async fn connect(&self, room: &TestRoom) -> Client {
        Client::connect(&format!("ws://{}/api/v1/rooms/{}/ws", self.address, room.id)).await
    }

    /// Joins with the edit key, and waits for the welcome and the key frame.
    pub async fn join(&self, room: &TestRoom, name: &str) -> Client {
        let mut client = self.connect(room).await;
        client.say(json!({"type": "hello", "protocol": 1, "key": room.keys.edit, "name": name})).await;
        client.until(|mirror| mirror.frames > 0).await;
        client
    }
}
