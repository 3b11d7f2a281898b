//! What thirty slow readers of one huge room cost the server, and its other rooms.

use std::cell::Cell;
use std::time::{Duration, Instant};

use clap::Args;
use futures_util::future::join_all;
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use springroom_protocol::Timeline;
use springroom_protocol::http::NewRoom;
use springroom_tests::answer;
use tokio::io::AsyncReadExt;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::Message;

use crate::process::Process;
use crate::{load, scenes};

const READERS: usize = 30;
/// A reader takes one chunk this often, until all of them have begun to be answered.
const SIP: Duration = Duration::from_millis(250);
/// Longer than the server takes to give memory back.
const SETTLE: Duration = Duration::from_secs(6);

/// Each kind of reader, and its request. `AT` is a moment of the past.
const KINDS: [(&str, &str); 9] = [
    ("now", "GET /scene.json"),
    ("version", "GET /scene.xsp?version=1"),
    ("past", "GET /scene.json?at=AT"),
    ("join", "JOIN /ws"),
    ("compact", "COMPACT /ws"),
    ("fork", "POST /fork"),
    ("picture", "GET /scene.png"),
    ("run", "POST /run?time=0.05&every=0.05"),
    ("mixed", ""),
];

#[derive(Args)]
pub struct Readers {
    /// Only these kinds of reader
    kinds: Vec<String>,
    /// The masses along one side of the cloth
    #[arg(long, default_value_t = 316)]
    side: usize,
}

async fn read_slowly(server: &Process, room: &NewRoom, request: &str, answered: &Cell<usize>) {
    let (method, route) = request.split_once(' ').unwrap();
    if method == "JOIN" || method == "COMPACT" {
        let mut socket = load::connect(&server.url("ws", room, route)).await;
        let hello = json!({"type": "hello", "protocol": 1, "key": room.keys.view, "compact": method == "COMPACT"});
        socket.send(Message::text(hello.to_string())).await.unwrap();
        let (mut chunk, mut bytes) = (vec![0; 64 << 10], 0);
        while bytes < chunk.len() {
            // A ping that is never read whole is never answered.
            _ = socket.send(Message::Pong(Default::default())).await;
            let Ok(count) = timeout(SIP, socket.get_mut().read(&mut chunk)).await else { continue };
            bytes += Some(count.unwrap()).filter(|&count| count > 0).expect("the join was refused");
        }
        answered.set(answered.get() + 1);
        while answered.get() < READERS {
            _ = socket.send(Message::Pong(Default::default())).await;
            _ = tokio::join!(sleep(SIP), timeout(SIP, socket.get_mut().read(&mut chunk)));
        }
        return;
    }
    let request = server.http.request(method.parse().unwrap(), server.url("http", room, route));
    let mut response = request.bearer_auth(&room.keys.view).send().await.unwrap().error_for_status().unwrap();
    answered.set(answered.get() + 1);
    while answered.get() < READERS && response.chunk().await.unwrap().is_some() {
        sleep(SIP).await;
    }
}

/// The longest that a small room takes over an edit and a picture of its past, while the readers are being answered.
async fn longest_wait(server: &Process, room: &NewRoom, answered: &Cell<usize>) -> Duration {
    let mut longest = Duration::ZERO;
    while answered.get() < READERS {
        let began = Instant::now();
        server.order(std::slice::from_ref(room), "step").await;
        let picture = server.http.get(server.url("http", room, "/scene.svg?at=1")).bearer_auth(&room.keys.view);
        picture.send().await.unwrap().error_for_status().unwrap().bytes().await.unwrap();
        longest = longest.max(began.elapsed());
        sleep(SIP).await;
    }
    longest
}

impl Readers {
    pub async fn report(self) {
        // The forks would otherwise be refused.
        let server = Process::springroom_with(&["--max-new-bytes", "4000000000"]);
        let (room, small) = (server.room(&scenes::cloth(self.side)).await, server.room(&scenes::cloth(5)).await);
        // A member keeps the room loaded.
        let (mut member, _) = load::join(&server, &room).await;
        tokio::spawn(async move { while let Some(Ok(_)) = member.next().await {} });
        server.order(std::slice::from_ref(&room), "step").await;
        let to_room = |method: &str, route| {
            server.http.request(method.parse().unwrap(), server.url("http", &room, route)).bearer_auth(&room.keys.edit)
        };
        answer::<Value>(to_room("POST", "/versions").json(&json!({"name": "First"}))).await;
        let Timeline { end, .. } = answer(to_room("GET", "/history")).await;
        sleep(SETTLE).await;
        let alone = server.memory();
        println!("{} masses take {alone:.0} MB. With {READERS} slow readers:", self.side * self.side);

        for (kind, request) in
            KINDS.iter().filter(|(kind, _)| self.kinds.is_empty() || self.kinds.iter().any(|it| it == kind))
        {
            let request = |n: usize| {
                let request = if request.is_empty() { KINDS[n % (KINDS.len() - 1)].1 } else { request };
                request.replace("AT", &end.to_string())
            };
            let requests: Vec<_> = (0..READERS).map(request).collect();
            server.reset_peak_memory();
            let (answered, began) = (Cell::new(0), Instant::now());
            let readers = join_all(requests.iter().map(|request| read_slowly(&server, &room, request, &answered)));
            let (_, wait) = tokio::join!(readers, longest_wait(&server, &small, &answered));
            let took = began.elapsed();
            sleep(SETTLE).await;
            let (peak, after) = (server.peak_memory(), server.memory());
            println!(
                "  {kind:<8}{peak:>5.0} MB at most ({:.1} times), {after:.0} MB afterwards; all answered in {took:.0?}; \
                 another room waited {wait:.0?} at most",
                peak / alone
            );
        }
    }
}
