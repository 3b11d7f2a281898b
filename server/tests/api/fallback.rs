//! The fallback connection: server-sent events and POSTs.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::{Method, RequestBuilder, Response};
use serde_json::{Value, json};
use springroom::Config;
use springroom_protocol::Code;
use springroom_tests::{Mirror, PENDULUM, TestRoom, TestServer, refusal, scattered};

#[derive(Default)]
struct Heard {
    mirror: Mirror,
    secret: String,
    pings: usize,
    ended: bool,
}

struct Listener(Response, String, Heard);

impl Listener {
    async fn open(server: &TestServer, room: &TestRoom, key: &str) -> Self {
        Self::open_with(server, room, key, "", false).await
    }

    async fn open_with(server: &TestServer, room: &TestRoom, key: &str, query: &str, compact: bool) -> Self {
        let hello = json!({"type": "hello", "protocol": 1, "key": key, "name": "Ada", "compact": compact});
        let response = server
            .request(Method::POST, &format!("/api/v1/rooms/{}/events{query}", room.id))
            .json(&hello)
            .send()
            .await
            .unwrap();
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        Self(response, String::new(), Heard::default())
    }

    async fn until(&mut self, condition: impl Fn(&Heard) -> bool) {
        let Self(response, text, heard) = self;
        while !condition(heard) {
            let Some((event, rest)) = text.split_once("\n\n") else {
                assert!(!heard.ended, "the stream ended: {:?}", heard.mirror.complaints);
                let chunk = response.chunk().await.unwrap();
                heard.ended = chunk.is_none();
                text.push_str(str::from_utf8(&chunk.unwrap_or_default()).unwrap());
                continue;
            };
            match event.split_once("data: ").unwrap() {
                ("event: line\n", secret) => heard.secret = secret.into(),
                ("event: frame\n", frame) => heard.mirror.binary(&BASE64_STANDARD.decode(frame).unwrap()),
                ("event: ping\n", _) => heard.pings += 1,
                (_, json) => heard.mirror.text(json),
            }
            *text = rest.into();
        }
    }

    fn poll(&self, server: &TestServer, room: &TestRoom) -> RequestBuilder {
        server.request(Method::GET, &format!("/api/v1/rooms/{}/events", room.id)).bearer_auth(&self.2.secret)
    }

    /// Reads each response to its end, and asks for another.
    async fn poll_until(&mut self, server: &TestServer, room: &TestRoom, condition: impl Fn(&Heard) -> bool) {
        self.until(|heard| heard.ended).await;
        while !condition(&self.2) {
            self.0 = self.poll(server, room).send().await.unwrap().error_for_status().unwrap();
            self.2.ended = false;
            self.until(|heard| heard.ended).await;
        }
    }

    fn post(&self, server: &TestServer, room: &TestRoom, messages: Value) -> RequestBuilder {
        server
            .request(Method::POST, &format!("/api/v1/rooms/{}/messages", room.id))
            .bearer_auth(&self.2.secret)
            .json(&messages)
    }
}

#[tokio::test]
async fn it_carries_all_that_a_socket_does() {
    let server = TestServer::start().await;
    let room = server.room(PENDULUM).await;
    let (mut ada, mut ben) = (Listener::open(&server, &room, &room.keys.edit).await, server.join(&room, "Ben").await);
    ada.until(|heard| heard.mirror.members.len() == 2).await;
    let commands = json!([
        {"type": "command", "seq": 1, "command": {"type": "add_mass", "x": 1, "y": 2}},
        {"type": "command", "seq": 2, "command": {"type": "nonsense"}},
        {"type": "command", "seq": 3, "command": {"type": "play"}},
    ]);
    assert_eq!(ada.post(&server, &room, commands).send().await.unwrap().status(), 204);
    ada.until(|heard| heard.mirror.answers.len() == 3 && heard.mirror.frames > 5).await;
    assert!(ada.2.mirror.answers.values().map(Result::is_ok).eq([true, false, true]));
    assert_eq!(refusal(ada.post(&server, &room, json!({}))).await, Code::BadRequest);

    ben.until(|mirror| mirror.scene.size() == 4).await;
    drop(ada);
    ben.until(|mirror| mirror.members.len() == 1).await;
}

#[tokio::test]
async fn a_client_that_polls_holds_no_response_open_and_misses_nothing() {
    let server = TestServer::start().await;
    let room = server.room(PENDULUM).await;
    let mut ada = Listener::open_with(&server, &room, &room.keys.edit, "?poll=true&tab=one", false).await;
    ada.until(|heard| heard.ended).await;
    assert!(ada.2.mirror.welcome.is_some());
    let commands = json!([
        {"type": "command", "seq": 1, "command": {"type": "add_mass", "x": 1, "y": 2}},
        {"type": "command", "seq": 2, "command": {"type": "play"}},
    ]);
    assert_eq!(ada.post(&server, &room, commands).send().await.unwrap().status(), 204);
    ada.poll_until(&server, &room, |heard| heard.mirror.answers.len() == 2 && heard.mirror.frames > 3).await;
    assert_eq!(ada.2.mirror.scene.size(), 4);

    let mut stranger = Listener::open_with(&server, &room, "wrong", "?poll=true", false).await;
    stranger.until(|heard| heard.ended).await;
    assert_eq!(stranger.2.mirror.complaints[0].code, Code::BadKey);
    let mut streaming = Listener::open(&server, &room, &room.keys.view).await;
    streaming.until(|heard| heard.mirror.welcome.is_some()).await;
    assert_eq!(refusal(streaming.poll(&server, &room)).await, Code::BadRequest);
}

#[tokio::test]
async fn a_wrong_key_and_silence_each_end_it() {
    let server = TestServer::with(Config { ping_every: Duration::from_millis(200), ..Config::default() }).await;
    let room = server.room(PENDULUM).await;
    let mut stranger = Listener::open(&server, &room, "wrong").await;
    stranger.until(|heard| heard.ended).await;
    assert_eq!((stranger.2.mirror.complaints[0].code, &stranger.2.mirror.welcome), (Code::BadKey, &None));

    let mut silent = Listener::open(&server, &room, &room.keys.view).await;
    silent.until(|heard| heard.ended).await;
    assert_eq!(silent.2.pings, 2);
    let late = json!([{"type": "ping"}]);
    assert_eq!(refusal(silent.post(&server, &room, late)).await, Code::NotFound);
}

#[tokio::test]
async fn a_compact_event_of_many_pieces_comes_whole_on_a_socket_a_stream_and_polls() {
    const MASSES: usize = 4500;
    let server = TestServer::start().await;
    let room = server.room(&scattered(MASSES)).await;
    let hello = |compact| json!({"type": "hello", "protocol": 1, "key": room.keys.edit, "compact": compact});
    let mut ada = server.connect(&room).await;
    ada.say(hello(json!(true))).await;
    ada.until(|mirror| mirror.frames > 0).await;
    let mut streaming = Listener::open_with(&server, &room, &room.keys.view, "", true).await;
    let mut polling = Listener::open_with(&server, &room, &room.keys.view, "?poll=true", true).await;
    streaming.until(|heard| heard.mirror.frames > 0).await;
    polling.poll_until(&server, &room, |heard| heard.mirror.frames > 0).await;

    ada.command(json!({"type": "step"})).await.unwrap();
    let scene = server.download(&room).await;
    streaming.until(|heard| !heard.mirror.status.at_start).await;
    polling.poll_until(&server, &room, |heard| !heard.mirror.status.at_start).await;
    for mirror in [&ada.mirror, &streaming.2.mirror, &polling.2.mirror] {
        assert!(mirror.compact && mirror.scene == scene);
    }
    assert!(ada.transcript.len() < MASSES, "{}", ada.transcript);

    let mut unsure = server.connect(&room).await;
    unsure.say(hello(json!("yes"))).await;
    assert!(unsure.closed().await.unwrap().message.contains("`compact`"));
}
