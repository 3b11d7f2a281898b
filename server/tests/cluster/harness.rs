//! Nodes of the real binary on one PostgreSQL, and a load balancer that sends each connection to the next of them.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use reqwest::{Method, RequestBuilder};
use serde_json::json;
use springroom_protocol::http::NewRoom;
use springroom_tests::{Client, Postgres, answer, signal};

pub const BINARY: &str = env!("CARGO_BIN_EXE_springroom");

/// Notes who writes each journal row and checkpoint, and who owned the room then.
const AUDIT: &str = "
    CREATE TABLE audit (number BIGSERIAL, room TEXT, epoch BIGINT, owner TEXT, writer TEXT);
    CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        INSERT INTO audit (room, epoch, owner, writer)
        SELECT id, epoch, 'springroom ' || owner, current_setting('application_name') FROM rooms WHERE id = NEW.room;
        RETURN NEW;
    END $$;
    CREATE TRIGGER audit AFTER INSERT ON journal FOR EACH ROW EXECUTE FUNCTION audit();
    CREATE TRIGGER audit AFTER INSERT ON checkpoints FOR EACH ROW WHEN (NEW.position > 0) EXECUTE FUNCTION audit()";

/// Waits for `condition`. The time limit is only there so that a test that would hang fails instead.
pub async fn until<T>(what: &str, mut condition: impl AsyncFnMut() -> Option<T>) -> T {
    let mut tries = tokio::time::interval(Duration::from_millis(20));
    let waiting = async {
        loop {
            tries.tick().await;
            if let Some(found) = condition().await {
                return found;
            }
        }
    };
    tokio::time::timeout(Duration::from_secs(120), waiting).await.unwrap_or_else(|_| panic!("waited in vain: {what}"))
}

pub struct Node {
    pub process: Child,
    pub address: String,
}

impl Node {
    pub fn start(arguments: &[&str]) -> Self {
        let mut command = Command::new(BINARY);
        command.args(["serve", "--listen", "127.0.0.1:0"]).args(arguments).env_clear().stdout(Stdio::piped());
        let mut process = command.stderr(Stdio::null()).spawn().unwrap();
        let first = BufReader::new(process.stdout.take().unwrap()).lines().next().expect("the node did not start");
        Self { process, address: first.unwrap().replace("http://", "") }
    }

    /// Stops it in good order.
    pub async fn terminate(&mut self) {
        signal(&self.process, "TERM");
        assert!(until("a node to stop", async || self.process.try_wait().unwrap()).await.success());
    }

    pub fn request(&self, method: Method, route: &str) -> RequestBuilder {
        request(&self.address, method, route)
    }

    pub async fn join(&self, room: &str, key: &str) -> Client {
        let mut client = Client::connect(&format!("ws://{}/api/v1/rooms/{room}/ws", self.address)).await;
        client.say(json!({"type": "hello", "protocol": 1, "key": key})).await;
        client.until(|mirror| mirror.frames > 0).await;
        client
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

pub fn request(address: &str, method: Method, route: &str) -> RequestBuilder {
    reqwest::Client::builder().no_proxy().build().unwrap().request(method, format!("http://{address}/api/v1{route}"))
}

#[derive(Default)]
pub struct Balancer {
    addresses: Mutex<Vec<String>>,
    turn: AtomicUsize,
}

impl Balancer {
    /// The next node's address, whether or not that node is up.
    pub fn next(&self) -> String {
        let addresses = self.addresses.lock().unwrap();
        addresses[self.turn.fetch_add(1, Relaxed) % addresses.len()].clone()
    }
}

pub struct TestCluster {
    pub nodes: Vec<Node>,
    pub balancer: Arc<Balancer>,
    pub postgres: Postgres,
    lease: String,
}

impl TestCluster {
    /// Three nodes, with leases of `lease` seconds.
    pub async fn new(lease: u64) -> Self {
        let mut cluster = Self {
            nodes: Vec::new(),
            balancer: Arc::default(),
            postgres: Postgres::new().await,
            lease: lease.to_string(),
        };
        for index in 0..3 {
            cluster.start(index).await;
        }
        sqlx::raw_sql(AUDIT).execute(&mut cluster.postgres.connect().await).await.unwrap();
        cluster
    }

    /// Starts a node in place of the one at `index`, which is killed if it still runs.
    pub async fn start(&mut self, index: usize) {
        let node = Node::start(&["--database", &self.postgres.url(), "--lease", &self.lease]);
        self.nodes.splice(index..self.nodes.len().min(index + 1), [node]);
        until("a node to enter", async || self.is_live(index).await.then_some(())).await;
        *self.balancer.addresses.lock().unwrap() = self.nodes.iter().map(|node| node.address.clone()).collect();
    }

    pub async fn is_live(&self, index: usize) -> bool {
        let live = sqlx::query_scalar("SELECT count(*) > 0 FROM live_nodes WHERE url = 'http://' || $1");
        live.bind(&self.nodes[index].address).fetch_one(&mut self.postgres.connect().await).await.unwrap()
    }

    /// The index of the live node that owns `room`.
    pub async fn owner(&self, room: &str) -> Option<usize> {
        let owner =
            sqlx::query_scalar("SELECT url FROM rooms JOIN live_nodes ON live_nodes.id = owner WHERE rooms.id = $1");
        let url: Option<String> = owner.bind(room).fetch_optional(&mut self.postgres.connect().await).await.unwrap();
        self.nodes.iter().position(|node| url.as_ref().is_some_and(|url| url.ends_with(&node.address)))
    }

    pub async fn room(&self, text: &'static str) -> NewRoom {
        answer(self.nodes[0].request(Method::POST, "/rooms").body(text)).await
    }

    /// Checks that every write was its room's owner's, in the room's latest epoch. Returns the most nodes that have
    /// written one room.
    pub async fn audit(&self) -> i64 {
        let audit = sqlx::query_as(
            "SELECT count(*) FILTER (WHERE owner IS DISTINCT FROM writer OR epoch < before),
                    (SELECT max(writers) FROM (SELECT count(DISTINCT writer) AS writers FROM audit GROUP BY room) rooms)
             FROM (SELECT *, lag(epoch) OVER (PARTITION BY room ORDER BY number) AS before FROM audit) writes",
        );
        let (strays, writers): (i64, i64) = audit.fetch_one(&mut self.postgres.connect().await).await.unwrap();
        assert_eq!(strays, 0, "writes by a node that was not the owner");
        writers
    }
}
