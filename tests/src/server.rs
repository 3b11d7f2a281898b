//! The real server, on a free loopback port and a temporary data folder.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use reqwest::{Method, RequestBuilder};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use springroom::store::Store;
use springroom::{Config, Gallery, Server};
use springroom_protocol::http::{Keys, NewRoom, Problem};
use springroom_protocol::{Code, Scene};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{Connection, SqliteConnection};
use tempfile::TempDir;
use tokio::net::TcpListener;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use crate::Client;

pub struct TestServer {
    pub address: SocketAddr,
    pub store: Arc<Store>,
    http: reqwest::Client,
    config: Config,
    data: TempDir,
    stop: oneshot::Sender<()>,
    serving: JoinHandle<()>,
}

/// The body of the answer to a request that must succeed.
pub async fn answer<T: DeserializeOwned>(request: RequestBuilder) -> T {
    let response = request.send().await.unwrap();
    assert!(response.status().is_success(), "{}: {}", response.url().clone(), response.text().await.unwrap());
    response.json().await.unwrap()
}

/// The code of the answer to a request that must be refused.
pub async fn refusal(request: RequestBuilder) -> Code {
    let response = request.send().await.unwrap();
    assert!(!response.status().is_success(), "{} was not refused", response.url());
    response.json::<Problem>().await.unwrap().code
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

    /// Starts on a copy of an SQLite file.
    pub async fn on_database(file: &[u8]) -> Self {
        let data = TempDir::new().unwrap();
        std::fs::write(data.path().join(Store::FILE), file).unwrap();
        Self::start_in(data, Config::default()).await
    }

    pub fn data(&self) -> &std::path::Path {
        self.data.path()
    }

    async fn start_in(data: TempDir, mut config: Config) -> Self {
        crate::log_capture();
        // A test's client answers pings only while it is being read, so on a slow machine an idle one would be dropped.
        if config.ping_every == Config::DEFAULT.ping_every {
            config.ping_every = Duration::from_secs(3600);
        }
        let store = Arc::new(Store::open(data.path()).await.unwrap());
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        let (stop, stopped) = oneshot::channel();
        let server = Server::new(listener, store.clone(), Gallery::bundled(), config.clone()).unwrap();
        let serving = tokio::spawn(server.serve(async { _ = stopped.await }));
        let http = reqwest::Client::builder().no_proxy().build().unwrap();
        Self { address, store, http, config, data, stop, serving }
    }

    /// A connection of the test's own to the server's database, through which to look at it or do it harm.
    pub async fn database(&self) -> SqliteConnection {
        let options = SqliteConnectOptions::new().filename(self.data.path().join(Store::FILE));
        SqliteConnection::connect_with(&options.busy_timeout(Duration::from_secs(60))).await.unwrap()
    }

    pub async fn sql(&self, statements: &'static str) {
        sqlx::raw_sql(statements).execute(&mut self.database().await).await.unwrap();
    }

    /// Stops in good order, and starts again on the same data.
    pub async fn restart(self) -> Self {
        drop(self.stop);
        self.serving.await.unwrap();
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

    /// Opens a socket and says hello.
    pub async fn greet(&self, room: &str, key: &str) -> Client {
        let mut client = Client::connect(&format!("ws://{}/api/v1/rooms/{room}/ws", self.address)).await;
        client.say(json!({"type": "hello", "protocol": 1, "key": key})).await;
        client
    }

    /// Joins with the edit key, and waits for the welcome and the key frame.
    pub async fn join(&self, room: &TestRoom, name: &str) -> Client {
        let mut client = self.connect(room).await;
        client.say(json!({"type": "hello", "protocol": 1, "key": room.keys.edit, "name": name})).await;
        client.until(|mirror| mirror.frames > 0).await;
        client
    }
}
