//! What a room full of moving cursors costs each member, and the server.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::Args;
use futures_util::stream::SplitSink;
use futures_util::{SinkExt, StreamExt};
use parking_lot::Mutex;
use serde_json::{Value, json};
use springroom_protocol::compact::{FRAME, PRESENCE};
use springroom_protocol::frame::presence::Decoder;
use springroom_protocol::http::NewRoom;
use springroom_protocol::{Event, Id, MemberId, Point, Presence, View};
use tokio_tungstenite::tungstenite::Message;

use crate::load::{self, Socket};
use crate::process::Process;

const RATE: u32 = 30;
/// The members whose messages are decoded: the first two and the last two to join, so one of each kind at each end.
const WATCHERS_AT_EACH_END: usize = 2;

#[derive(Args)]
pub struct Cursors {
    /// The sizes of room to try
    #[arg(long, value_delimiter = ',', default_values_t = [30, 100, 1000])]
    members: Vec<usize>,
    #[arg(long, default_value_t = 6)]
    seconds: u32,
    /// Everyone also pans and draws a spring all the time, and selects 2,000 objects once a second
    #[arg(long)]
    busy: bool,
}

/// What one member has been sent.
#[derive(Default)]
struct Inbox {
    /// With the WebSocket's headers.
    bytes: usize,
    frames: usize,
    /// The rest is kept only for a watcher.
    decoder: Decoder,
    colours: HashMap<usize, MemberId>,
    cursors: HashMap<MemberId, (Point, Instant)>,
    updates: usize,
    longest_gap: Duration,
}

impl Inbox {
    fn decode(&mut self, message: &Message) {
        let changes: Vec<_> = match message {
            Message::Binary(bytes) if bytes[0] == PRESENCE && !self.colours.is_empty() => {
                let changes = self.decoder.read(&bytes[1..]).unwrap().into_iter();
                changes.map(|(colour, presence)| (self.colours[&colour].clone(), presence)).collect()
            }
            Message::Text(text) => match serde_json::from_str(text) {
                Ok(Event::Presence { members }) => members.into_iter().map(|it| (it.member, it.presence)).collect(),
                _ => return,
            },
            _ => return,
        };
        let now = Instant::now();
        for (member, cursor) in changes.into_iter().filter_map(|(member, it)| Some((member, it.cursor??))) {
            self.updates += 1;
            if let Some((_, then)) = self.cursors.insert(member, (cursor, now)) {
                self.longest_gap = self.longest_gap.max(now - then);
            }
        }
    }
}

struct Member {
    id: MemberId,
    colour: usize,
    is_compact: bool,
    is_watcher: bool,
    sender: SplitSink<Socket, Message>,
    inbox: Arc<Mutex<Inbox>>,
}

impl Member {
    /// Every second member asks for the compact form.
    async fn join(server: &Process, room: &NewRoom, number: usize, members: usize) -> Self {
        let is_compact = number.is_multiple_of(2);
        let is_watcher = number.min(members - 1 - number) < WATCHERS_AT_EACH_END;
        let (mut sender, mut messages) = load::connect(&server.url("ws", room, "/ws")).await.split();
        let hello = json!({"type": "hello", "protocol": 1, "key": room.keys.edit, "compact": is_compact});
        sender.send(Message::text(hello.to_string())).await.unwrap();
        let welcome = messages.next().await.unwrap().unwrap().into_text().unwrap();
        // The list of members is long, and reading it a thousand times would be most of the time that joining takes.
        let you = &welcome[welcome.find(r#""you":"#).expect("a welcome") + 6..];
        let you = serde_json::Deserializer::from_str(you).into_iter::<Value>().next().unwrap().unwrap();
        let inbox = Arc::new(Mutex::new(Inbox::default()));
        let filled = inbox.clone();
        tokio::spawn(async move {
            while let Some(Ok(message)) = messages.next().await {
                let mut inbox = filled.lock();
                inbox.bytes += on_the_socket(message.len());
                inbox.frames += usize::from(matches!(&message, Message::Binary(it) if !is_compact || it[0] == FRAME));
                if is_watcher {
                    inbox.decode(&message);
                }
            }
        });
        let (id, colour) = (MemberId(you["id"].as_str().unwrap().into()), you["colour"].as_u64().unwrap() as usize);
        Self { id, colour, is_compact, is_watcher, sender, inbox }
    }
}

/// The bytes of a WebSocket message from a server.
fn on_the_socket(length: usize) -> usize {
    length + [2, 4, 10][usize::from(length > 125) + usize::from(length > 0xffff)]
}

/// Each member sweeps the world along a curve of their own, at some hundreds of units a second.
fn cursor(member: usize, frame: u32) -> Point {
    let (time, own) = (f64::from(frame) / f64::from(RATE), member as f64);
    let wave = |speed: f64| ((1.0 + (own * speed).fract()) * time + own * speed * 7.0).sin();
    Point { x: 400.0 + 380.0 * wave(0.618), y: 300.0 + 280.0 * wave(0.414) }
}

impl Cursors {
    pub async fn report(self) {
        for &members in &self.members {
            self.try_room(members).await;
        }
    }

    fn presence(&self, member: usize, frame: u32) -> Presence {
        let at @ Point { x, y } = cursor(member, frame);
        let mut presence = Presence { cursor: Some(Some(at)), ..Presence::default() };
        if self.busy {
            let selection = || (0..2000).map(|n| Id(u64::from(frame) + 3 * n)).collect();
            presence.view = Some(View { x, y, width: x + 400.0, height: y + 300.0 });
            presence.draft = Some(Some(Id(u64::from(frame))));
            presence.selection = (frame + member as u32).is_multiple_of(RATE).then(selection);
        }
        presence
    }

    async fn try_room(&self, count: usize) {
        let server = Process::springroom_with(&["--max-members", &count.to_string()]);
        let room = server.room(&crate::scene_for_rooms(None)).await;
        let (began, before) = (Instant::now(), server.time());
        let mut members = Vec::new();
        for number in 0..count {
            members.push(Member::join(&server, &room, number, count).await);
        }
        let (took, worked) = (began.elapsed().as_secs_f64(), (server.time() - before).as_secs_f64());
        println!("{count} members joined in {took:.2} s, which took the server {worked:.2} s");
        let colours: HashMap<_, _> = members.iter().map(|member| (member.colour, member.id.clone())).collect();
        for member in members.iter().filter(|member| member.is_watcher && member.is_compact) {
            member.inbox.lock().colours.clone_from(&colours);
        }
        server.order(std::slice::from_ref(&room), "play").await;

        let (warm_up, last) = (2 * RATE, (2 + self.seconds) * RATE);
        let mut frames = tokio::time::interval(Duration::from_secs(1) / RATE);
        let (mut began, mut before, mut unlimited) = (Instant::now(), server.time(), 0);
        for frame in 0..last {
            frames.tick().await;
            if frame == warm_up {
                (began, before, unlimited) = (Instant::now(), server.time(), 0);
                for mut inbox in members.iter().map(|member| member.inbox.lock()) {
                    (inbox.bytes, inbox.frames, inbox.updates, inbox.longest_gap) = Default::default();
                }
            }
            for (number, Member { id, sender, .. }) in members.iter_mut().enumerate() {
                let fields = serde_json::to_string(&self.presence(number, frame)).unwrap();
                unlimited += r#""member":"",,"#.len() + id.0.len() + fields.len();
                sender.send(Message::text(format!(r#"{{"type":"presence",{}"#, &fields[1..]))).await.unwrap();
            }
        }
        frames.tick().await;
        let (stopped, seconds) = (Instant::now(), began.elapsed().as_secs_f64());
        let cores = (server.time() - before).as_secs_f64() / seconds;
        let rate = f64::from(last - warm_up) / seconds;
        let fewest = members.iter().map(|member| member.inbox.lock().frames).min().unwrap() as f64 / seconds;
        println!("  each moved {rate:.1} times a second, and got at least {fewest:.1} frames a second of a cloth");
        println!("  the server used {cores:.2} cores");
        println!("  {:<24}{:7.1} KB/s to each", "every change, in JSON", unlimited as f64 / seconds / 1e3);
        for (name, is_compact) in [("a released client", false), ("a compact client", true)] {
            let of_kind = || members.iter().filter(|member| member.is_compact == is_compact);
            let bytes = of_kind().map(|member| member.inbox.lock().bytes).max().unwrap() as f64 / seconds / 1e3;
            let watchers = || of_kind().filter(|member| member.is_watcher).map(|member| member.inbox.lock());
            let updates = watchers().map(|inbox| inbox.updates).min().unwrap() as f64 / count as f64 / seconds;
            let gap = watchers().map(|inbox| inbox.longest_gap).max().unwrap().as_secs_f64();
            println!(
                "  {name:<24}{bytes:7.1} KB/s at most; a cursor comes {updates:.1} times a second, at most {gap:.2} s apart"
            );
        }

        let is_exact = |watcher: &Member| {
            let inbox = watcher.inbox.lock();
            let shown = |member: &Member| inbox.cursors.get(&member.id).map(|&(cursor, _)| cursor);
            members.iter().enumerate().all(|(number, member)| shown(member) == Some(cursor(number, last - 1)))
        };
        let mut settled = Vec::new();
        for is_compact in [true, false] {
            while !members.iter().filter(|member| member.is_watcher && member.is_compact == is_compact).all(is_exact) {
                assert!(stopped.elapsed() < Duration::from_secs(30), "a cursor is not where it stopped");
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
            settled.push(stopped.elapsed().as_secs_f64());
        }
        println!(
            "  once all stop, every cursor is exact after {:.2} s if compact, else {:.2} s",
            settled[0], settled[1]
        );
    }
}
