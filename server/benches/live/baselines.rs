//! What the server's fan-out is set beside: a bare send loop, and Colyseus.

use std::io::Write;
use std::net::TcpListener;
use std::process::Command;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use springroom_physics::Simulation;
use springroom_protocol::Scene;
use springroom_tests::answer;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::Role;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::load::{self, LoadGenerator, Measurement};
use crate::process::{Process, processor_time};

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 30);

/// A thread that does nothing but write one ready-made frame to every client, thirty times a second.
pub struct BareLoop {
    generator: Arc<LoadGenerator>,
    /// Takes a frame's length, and for how long to send it.
    orders: Sender<(usize, Duration)>,
    /// The thread's file in `/proc`.
    stat: String,
}

impl BareLoop {
    pub async fn new(clients: usize) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let generator = LoadGenerator::new();
        let mut sockets = Vec::new();
        for _ in 0..clients {
            let stream = tokio::net::TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
            generator.listen(WebSocketStream::from_raw_socket(stream, Role::Client, load::config()).await);
            sockets.push(listener.accept().unwrap().0);
        }
        sockets.iter().for_each(|socket| socket.set_nodelay(true).unwrap());
        let (orders, ordered) = mpsc::channel();
        let (name, named) = mpsc::channel();
        std::thread::spawn(move || {
            name.send(std::fs::canonicalize("/proc/thread-self/stat").unwrap().display().to_string()).unwrap();
            for (length, duration) in ordered {
                let mut frame = Vec::new();
                let began = Instant::now();
                let mut due = Duration::ZERO;
                Frame::message(vec![0; length], OpCode::Data(Data::Binary), true).format(&mut frame).unwrap();
                while due < duration {
                    sockets.iter_mut().for_each(|socket| _ = socket.write_all(&frame));
                    due += FRAME;
                    std::thread::sleep(due.saturating_sub(began.elapsed()));
                }
            }
        });
        Self { generator, orders, stat: named.recv().unwrap() }
    }

    pub async fn measure(&self, frame_length: usize, length: Duration) -> Measurement {
        self.orders.send((frame_length, length + Duration::from_secs(1))).unwrap();
        self.generator.watch(length, || processor_time(&self.stat)).await
    }
}

/// Colyseus does no physics. It is handed ten seconds of the scene's motion, and plays that back.
pub async fn colyseus(scene: &Scene, rooms: usize, clients: usize, length: Duration) -> Measurement {
    const JOIN_ROOM: u8 = 10;
    let mut simulation = Simulation::new(scene.clone());
    let folder = tempfile::tempdir().unwrap();
    let record = |_| {
        simulation.run_for(scene.settings().speed * FRAME.as_secs_f64()).unwrap();
        simulation
            .scene()
            .masses()
            .map(|mass| [mass.x, mass.y].map(|it| (it * 16.0).round() as i16))
            .collect::<Vec<_>>()
    };
    std::fs::write(folder.path().join("motion.json"), json!((0..300).map(record).collect::<Vec<_>>()).to_string())
        .unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/bench/colyseus");
    assert!(Command::new("npm").args(["ci", "--silent"]).current_dir(script).status().unwrap().success());
    let server = Process::start(Command::new("node").arg(script), folder);
    let generator = LoadGenerator::new();

    for _ in 0..rooms {
        let mut route = "create/cloth".to_owned();
        for _ in 0..clients {
            let seat: Value =
                answer(server.http.post(format!("http://{}/matchmake/{route}", server.address)).json(&json!({}))).await;
            let [process, room, session] =
                ["processId", "roomId", "sessionId"].map(|name| seat[name].as_str().unwrap());
            let mut socket =
                load::connect(&format!("ws://{}/{process}/{room}?sessionId={session}", server.address)).await;
            assert_eq!(socket.next().await.unwrap().unwrap().into_data()[0], JOIN_ROOM);
            socket.send(Message::binary(vec![JOIN_ROOM])).await.unwrap();
            generator.listen(socket);
            route = format!("joinById/{room}");
        }
    }
    // Its compiler needs a while to warm up.
    generator.watch(length, || server.time()).await;
    generator.watch(length, || server.time()).await
}
