//! Rooms that are large or slow.

use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};
use springroom::Config;
use springroom_protocol::http::Problem;
use springroom_protocol::{Code, Scene};
use springroom_room::Checkpoint;
use springroom_tests::{PENDULUM, TestServer, answer, scattered, scene};

/// Its JSON is too long to wait in memory.
const MASSES: usize = 8000;

#[tokio::test]
async fn a_long_answer_comes_whole_by_every_route_or_is_refused_by_name() {
    let text = scattered(MASSES);
    let server = TestServer::start().await;
    let room = server.room(&text).await;
    let hello = json!({"type": "hello", "protocol": 1, "key": room.keys.view});
    let mut events = server.to_room(&room, Method::POST, "events").json(&hello).send().await.unwrap();
    let mut ada = server.join(&room, "Ada").await;
    let downloaded: Scene = answer(server.to_room(&room, Method::GET, "scene.json")).await;
    assert!(downloaded == scene(&text) && ada.mirror.scene == downloaded && ada.transcript.len() > 1 << 20);
    ada.command(json!({"type": "delete", "ids": [1]})).await.unwrap();

    let mut stream = Vec::new();
    while !String::from_utf8_lossy(&stream[stream.len().saturating_sub(1 << 16)..]).contains(r#""type":"changed""#) {
        stream.extend(events.chunk().await.unwrap().unwrap());
    }
    let stream = String::from_utf8(stream).unwrap();
    let welcome = stream.split("\n\n").find_map(|event| event.strip_prefix("data: ")).unwrap();
    assert!(serde_json::from_str::<Value>(welcome).unwrap()["scene"] == json!(downloaded));

    let server = TestServer::with(Config { download_disk: 0, download_memory: 0, ..Config::default() }).await;
    let (room, small) = (server.room(&text).await, server.room(PENDULUM).await);
    let problem: Problem = server.to_room(&room, Method::GET, "scene.json").send().await.unwrap().json().await.unwrap();
    let closed = server.greet(&room.id, &room.keys.view).await.closed().await.unwrap();
    assert_eq!((problem.code, closed.code), (Code::TooFast, Code::Unavailable));
    assert!([problem.detail, closed.message].iter().all(|message| message.contains("--max-download-disk")));
    assert_eq!(server.join(&small, "Ada").await.mirror.scene, server.download(&small).await);
}

#[tokio::test]
async fn a_slow_room_writes_a_checkpoint_long_before_its_1200th_step() {
    let server = TestServer::start().await;
    // Each step looks at every pair in the heap.
    let heap: String =
        (1..=3000).map(|id| format!("mass {id} {} 200 0 0 1 1\n", 200.0 + f64::from(id) / 1e4)).collect();
    let room = server.room(&heap).await;
    let start = json!([{"type": "change_settings", "collisions": true, "time_step": 1e-6, "auto_step": false}, {"type": "play"}]);
    let (status, problem) = server.commands(&room, start).await;
    assert_eq!(status, 200, "{problem}");
    let mut polls = tokio::time::interval(Duration::from_millis(100));
    loop {
        polls.tick().await;
        let (_, checkpoint) = server.store.rows(&room.id, i64::MAX).await.unwrap().unwrap().checkpoint;
        if checkpoint.data != server.store.rows(&room.id, 0).await.unwrap().unwrap().checkpoint.1.data {
            let steps = checkpoint.decode::<Checkpoint>().unwrap().steps();
            break assert!((1..1200).contains(&steps), "{steps}");
        }
    }
}
