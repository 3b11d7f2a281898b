//! Takes the steps of a release's transcript with the current server, and compares the answers.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};
use springroom_protocol::frame::Decoder;

use crate::connection::{self, BINARY_FRAME, CLOSED, Connection, SECRET};
use crate::matching::{Matcher, Substitutions};
use crate::release::Release;
use crate::server::Server;

/// Only there so that a step that would hang fails instead.
const PATIENCE: Duration = Duration::from_secs(60);
/// Each of these answers one message, so none may be added, dropped or reordered. Other events may be added.
const ANSWERS: [&str; 5] = ["welcome", "ack", "error", "pong", CLOSED];
/// The server merges these, and sends none while the last is still true.
const MERGED: [&str; 3] = [BINARY_FRAME, "frame", "readings"];
/// The protocol sends `overruled` only about a value that was set within this time.
const OVERRULED_WITHIN: Duration = Duration::from_secs(3);

/// One line of a transcript.
#[derive(Deserialize)]
#[serde(tag = "step", rename_all = "snake_case", deny_unknown_fields)]
enum Step {
    Request(Box<Request>),
    /// Opens a WebSocket.
    Connect {
        client: String,
        path: String,
    },
    /// Opens a stream of server-sent events.
    Subscribe {
        client: String,
        path: String,
        body: String,
    },
    Send {
        client: String,
        text: String,
    },
    Disconnect {
        client: String,
    },
    /// The rest are what a client must receive.
    Event {
        client: String,
        json: Value,
        #[serde(default)]
        varies: Vec<String>,
    },
    /// Binary frames, in base64. The client's own must lead to the same positions.
    Frames {
        client: String,
        frames: Vec<String>,
        #[serde(default)]
        varies: Vec<String>,
    },
    Secret {
        client: String,
        secret: String,
    },
    Closed {
        client: String,
    },
}

/// A request, and the release's answer. With neither `json` nor `text`, any body will do.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    method: String,
    path: String,
    headers: BTreeMap<String, String>,
    body: Option<String>,
    /// Whether to repeat it until it gets this answer.
    #[serde(default)]
    eventually: bool,
    status: u16,
    content_type: Option<String>,
    etag: Option<String>,
    json: Option<Value>,
    text: Option<String>,
    #[serde(default)]
    varies: Vec<String>,
}

struct Client {
    connection: Connection,
    /// What has come, and has not been matched or passed over yet.
    inbox: Vec<Value>,
    /// Decodes the release's frames, as the connection does the current ones. If encoder and decoder both changed the
    /// format, the two would disagree.
    released_frames: Decoder,
}

struct Replay<'a> {
    server: &'a Server,
    matcher: Matcher,
    clients: BTreeMap<String, Client>,
    substitutions: Substitutions,
    /// When the last message but one was sent, and the last.
    sent_at: [Instant; 2],
    /// Why the latest candidate did not match, to be told if none does.
    near_miss: String,
}

/// Replays `transcript`, which is one of `release`'s, and gives the first difference.
pub async fn replay(release: &Release, transcript: &str, server: &Server) -> Result<(), String> {
    let mut replay = Replay {
        server,
        matcher: Matcher::new(&release.openapi()),
        clients: BTreeMap::new(),
        substitutions: Vec::new(),
        sent_at: [Instant::now(); 2],
        near_miss: String::new(),
    };
    assert!(!transcript.is_empty());
    for (index, line) in transcript.lines().enumerate() {
        let line = replay.substitutions.iter().fold(line.to_owned(), |line, (old, new)| line.replace(old, new));
        replay.near_miss = "nothing like it came".into();
        let outcome = tokio::time::timeout(PATIENCE, replay.take(serde_json::from_str(&line).unwrap())).await;
        if let Err(difference) = outcome.unwrap_or(Err(replay.near_miss.clone())) {
            return Err(format!("release {}, line {}: {difference}\n{line:.400}", release.version(), index + 1));
        }
    }
    Ok(())
}

impl Replay<'_> {
    async fn take(&mut self, step: Step) -> Result<(), String> {
        match step {
            Step::Request(request) => {
                while let Err(difference) = self.request(&request).await {
                    if !request.eventually {
                        return Err(difference);
                    }
                    self.near_miss = difference;
                    tokio::time::sleep(Duration::from_millis(20)).await;
                }
            }
            Step::Connect { client, path } => self.add(client, Connection::web_socket(self.server, &path).await?),
            Step::Subscribe { client, path, body } => {
                self.add(client, Connection::event_stream(self.server, &path, body).await?);
            }
            Step::Send { client, text } => {
                self.sent_at = [self.sent_at[1], Instant::now()];
                self.clients.get_mut(&client).unwrap().connection.send(text).await?;
            }
            Step::Disconnect { client } => drop(self.clients.remove(&client)),
            Step::Event { json, .. }
                if json["type"] == "overruled" && self.sent_at[0].elapsed() >= OVERRULED_WITHIN =>
            {
                eprintln!("The two edits were too far apart for the server to owe {json}.");
            }
            Step::Event { client, json, varies } => self.expect(&client, &json, &varies).await?,
            Step::Frames { client, frames, varies } => {
                let decoder = &mut self.clients.get_mut(&client).unwrap().released_frames;
                let mut state = Value::Null;
                for frame in frames {
                    state = connection::decode(decoder, &BASE64_STANDARD.decode(frame).unwrap())?;
                }
                self.expect(&client, &state, &varies).await?;
            }
            Step::Secret { client, secret } => {
                self.expect(&client, &json!({"type": SECRET, "secret": secret}), &["secret".into()]).await?;
            }
            Step::Closed { client } => self.expect(&client, &json!({"type": CLOSED}), &[]).await?,
        }
        Ok(())
    }

    fn add(&mut self, name: String, connection: Connection) {
        self.clients.insert(name, Client { connection, inbox: Vec::new(), released_frames: Decoder::default() });
    }

    async fn request(&mut self, released: &Request) -> Result<(), String> {
        let mut request = self.server.request(&released.method, &released.path);
        for (name, value) in &released.headers {
            request = request.header(name, value);
        }
        let response = request.body(released.body.clone().unwrap_or_default()).send().await;
        let response = response.map_err(|error| error.to_string())?;
        let (status, headers) = (response.status(), response.headers().clone());
        let body = response.bytes().await.map_err(|error| error.to_string())?;
        let text = String::from_utf8_lossy(&body);

        if status != released.status {
            return Err(format!("the status was {}, and is {status}: {text:.400}", released.status));
        }
        for (name, old) in [("Content-Type", &released.content_type), ("ETag", &released.etag)] {
            if let Some(old) = old.as_ref().filter(|old| headers.get(name).is_none_or(|new| new != *old)) {
                return Err(format!("{name} was {old}, and is {:?}", headers.get(name)));
            }
        }
        if let Some(old) = released.text.as_ref().filter(|old| **old != text) {
            return Err(format!("the text was\n{old}\nand is\n{text}"));
        }
        if let Some(old) = &released.json {
            let new = serde_json::from_str(&text).map_err(|error| error.to_string())?;
            self.substitutions.extend(self.matcher.compare(old, &new, &released.varies)?);
        }
        Ok(())
    }

    /// Reads until `released` comes. Events of one type keep their order, but how types interleave depends on timing.
    async fn expect(&mut self, client: &str, released: &Value, varies: &[String]) -> Result<(), String> {
        let Client { connection, inbox, .. } = self.clients.get_mut(client).unwrap();
        let is_among = |event: &Value, types: &[&str]| types.iter().any(|kind| event["type"] == *kind);
        let mut index = 0;
        loop {
            if index == inbox.len() {
                inbox.push(connection.receive().await?);
            }
            let event = &inbox[index];
            let is_answer = is_among(event, &ANSWERS);
            if event["type"] == released["type"] {
                match self.matcher.compare(released, event, varies) {
                    Ok(substitutions) => {
                        self.substitutions.extend(substitutions);
                        if !is_among(released, &MERGED) {
                            inbox.remove(index);
                        }
                        return Ok(());
                    }
                    Err(difference) if is_answer => return Err(difference),
                    Err(difference) => self.near_miss = difference,
                }
                inbox.remove(index);
            } else if is_answer && is_among(released, &ANSWERS) {
                return Err(format!("{event} came in its place"));
            } else if event["type"] == CLOSED || (is_answer && released["type"] == "changed") {
                // The protocol sends a command's `changed` before its `ack`.
                return Err(format!("{}, and then came {event}", self.near_miss));
            } else {
                index += 1;
            }
        }
    }
}
