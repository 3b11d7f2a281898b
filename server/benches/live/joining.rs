//! What it costs to join a large room and to follow a step, with the compact messages and without them.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hasher};
use std::time::{Duration, Instant};

use clap::Args;
use futures_util::future::join_all;
use futures_util::{SinkExt, StreamExt};
use serde_json::json;
use springroom_protocol::http::NewRoom;
use springroom_protocol::{Colour, Event, LinkKind, Scene, Spring, compact};
use springroom_tests::Mirror;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::Message;

use crate::load::{self, Socket, timed};
use crate::process::Process;
use crate::scenes;

const JOINERS: usize = 30;
/// A paused room that has sent nothing for this long has no more to send.
const QUIET: Duration = Duration::from_millis(300);

#[derive(Args)]
pub struct Joining {
    /// The masses along one side of the cloth
    #[arg(long, default_value_t = 316)]
    side: usize,
}

/// A client that keeps what it is sent, and makes sense of it only when the clock is off.
struct Follower {
    socket: Socket,
    is_compact: bool,
    unread: Vec<Message>,
    mirror: Mirror,
}

impl Follower {
    /// Returns once the key frame has come.
    async fn join(server: &Process, room: &NewRoom, is_compact: bool, mut each: impl FnMut(Message)) -> Self {
        let socket = load::connect(&server.url("ws", room, "/ws")).await;
        let mut follower = Self { socket, is_compact, unread: Vec::new(), mirror: Mirror::default() };
        follower.say(json!({"type": "hello", "protocol": 1, "key": room.keys.edit, "compact": is_compact})).await;
        loop {
            let message = follower.next().await;
            let is_frame = follower.is_frame(&message);
            each(message);
            if is_frame {
                return follower;
            }
        }
    }

    async fn say(&mut self, message: serde_json::Value) {
        self.socket.send(Message::text(message.to_string())).await.unwrap();
    }

    async fn next(&mut self) -> Message {
        self.socket.next().await.expect("the server hung up").unwrap()
    }

    fn is_frame(&self, message: &Message) -> bool {
        matches!(message, Message::Binary(bytes) if !self.is_compact || bytes[0] == compact::FRAME)
    }

    /// Reads until a paused room has said all that it has to say.
    async fn catch_up(&mut self) {
        self.say(json!({"type": "ping"})).await;
        while !self.unread.last().is_some_and(|last| *last == Message::text(r#"{"type":"pong"}"#)) {
            let message = self.next().await;
            self.unread.push(message);
        }
        while let Ok(message) = timeout(QUIET, self.next()).await {
            self.unread.push(message);
        }
    }

    /// Takes in what has come, and returns its bytes. Those of frames from before the first event are left out.
    fn read(&mut self) -> usize {
        let messages = std::mem::take(&mut self.unread);
        let is_of_running = |message: &&Message| {
            self.is_frame(message) || message.to_text().is_ok_and(|text| text.contains(r#""running":true"#))
        };
        let bytes = messages.iter().filter(|it| !it.is_ping()).skip_while(is_of_running).map(Message::len).sum();
        for message in messages {
            match message {
                Message::Text(text) => self.mirror.text(&text),
                Message::Binary(bytes) => self.mirror.binary(&bytes),
                _ => {}
            }
        }
        assert_eq!(self.mirror.count(|event| matches!(event, Event::Snapshot(_))), 0, "it was resynchronised");
        self.mirror.events.clear();
        bytes
    }
}

/// A cloth whose links are ropes and muscles at random, in five colours, each with a name of its own.
fn with_parts(cloth: &Scene) -> Scene {
    let link = |spring: &Spring| {
        let (mut link, roll) = (spring.clone(), BuildHasherDefault::<DefaultHasher>::new().hash_one(spring.id));
        match roll % 3 {
            0 => link.parts.kind = LinkKind::Rope,
            1 => (link.parts.muscle, link.parts.muscle_phase) = (0.01, (roll % 8) as f64 / 8.0),
            _ => {}
        }
        link.parts.colour = Colour::parse(["cc3311", "ee7733", "009988", "0077bb", "33bbee"][roll as usize % 5]);
        link.parts.name = format!("thread {}", link.id);
        link
    };
    let masses = cloth.masses().cloned().collect();
    Scene::new(cloth.settings().clone(), masses, cloth.springs().map(link).collect()).unwrap()
}

/// Prints what one released client and one compact client are sent, and checks that they then know the same.
async fn follow(server: &Process, room: &NewRoom, name: &str, orders: &[&str]) {
    let (mut followers, mut times) = (Vec::new(), Vec::new());
    for is_compact in [false, true] {
        let mut unread = Vec::new();
        let (time, follower) = timed(Follower::join(server, room, is_compact, |message| unread.push(message))).await;
        followers.push(Follower { unread, ..follower });
        times.push(time);
    }
    for order in [None].into_iter().chain(orders.iter().map(Some)) {
        let give = async |order| server.order(std::slice::from_ref(room), order).await;
        if order == Some(&"pause") {
            give("play").await;
            sleep(QUIET).await;
        }
        if let Some(order) = order {
            give(order).await;
        }
        join_all(followers.iter_mut().map(Follower::catch_up)).await;
        let [released, compact] = &mut followers[..] else { unreachable!("there are two") };
        let bytes = [released.read(), compact.read()].map(|it| it as f64 / compact.mirror.scene.masses().len() as f64);
        let motion = |mirror: &Mirror| {
            Vec::from_iter(mirror.scene.masses().map(|mass| [mass.x, mass.y, mass.vx, mass.vy].map(f64::to_bits)))
        };
        assert!(released.mirror.scene == compact.mirror.scene && motion(&released.mirror) == motion(&compact.mirror));
        assert!(compact.mirror.status.blow_up.is_none(), "{name} blew up");
        let time = if order.is_none() { format!("{:>10.0?}{:>10.0?}", times[0], times[1]) } else { String::new() };
        println!("  {name:<20}{:<6}{:>10.1}{:>10.1}{time}", order.unwrap_or(&"join"), bytes[0], bytes[1]);
    }
}

/// Prints what it takes for a class to join a running room.
async fn join_together(server: &Process, room: &NewRoom, is_compact: bool) {
    let join = async |_| {
        let mut scene = DefaultHasher::new();
        let follower = Follower::join(server, room, is_compact, |message| match message {
            Message::Binary(piece) if is_compact && piece[0] == compact::EVENT_PIECE => scene.write(&piece),
            _ => {}
        });
        // It leaves at once, so that what is timed is not its frames.
        drop(follower.await);
        scene.finish()
    };
    let (began, before) = (Instant::now(), server.time());
    server.reset_peak_memory();
    let scenes: HashSet<_> = join_all((0..JOINERS).map(join)).await.into_iter().collect();
    let (took, worked, memory) = (began.elapsed(), server.time() - before, server.peak_memory());
    let (form, encodings) = if is_compact { ("compact", scenes.len()) } else { ("released", JOINERS) };
    println!("  {form:<10}{took:>8.1?}, {worked:.1?} of server time, {memory:.0} MB at most, encodings: {encodings}");
}

impl Joining {
    pub async fn report(self) {
        let cloth = scenes::cloth(self.side);
        println!("{:<28}{:>20}{:>20}", format!("{} masses", cloth.masses().len()), "bytes a mass", "time to join");
        println!("{:>38}{:>10}{:>10}{:>10}", "released", "compact", "released", "compact");
        for (name, scene) in [("irregular net", scenes::net(self.side)), ("cloth with parts", with_parts(&cloth))] {
            let server = Process::springroom_with(&["--max-scene-bytes", "200000000"]);
            let room = server.room(&scene).await;
            server.order(std::slice::from_ref(&room), "step").await;
            follow(&server, &room, name, &["step"]).await;
        }

        let server = Process::springroom();
        let room = server.room(&cloth).await;
        // A member keeps the room loaded, and the joins are timed without its loading.
        let mut member = Follower::join(&server, &room, false, drop).await;
        tokio::spawn(async move { while let Some(Ok(_)) = member.socket.next().await {} });
        follow(&server, &room, "fresh cloth", &["step", "pause"]).await;
        follow(&server, &room, "cloth that has run", &[]).await;

        println!("{JOINERS} clients join the running cloth at once:");
        server.order(std::slice::from_ref(&room), "play").await;
        for is_compact in [true, false] {
            join_together(&server, &room, is_compact).await;
        }
    }
}
