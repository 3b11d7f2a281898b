//! How a room's costs, other than stepping, grow with its size.

use futures_util::{SinkExt, StreamExt};
use serde_json::json;
use springroom_protocol::http::NewRoom;
use springroom_protocol::xsp;
use springroom_tests::answer;
use tokio_tungstenite::tungstenite::Message;

use crate::load::{self, Socket, timed};
use crate::process::Process;
use crate::scenes;

const EDITS: u32 = 9;

/// Returns the bytes that came up to the acknowledgement.
async fn edit(socket: &mut Socket, seq: u32) -> usize {
    let command = json!({"type": "delete", "ids": [seq * 7]});
    socket.send(Message::text(json!({"type": "command", "seq": seq, "command": command}).to_string())).await.unwrap();
    let mut bytes = 0;
    loop {
        let message = socket.next().await.unwrap().unwrap();
        bytes += message.len();
        if message.to_text().is_ok_and(|text| text.starts_with(r#"{"type":"ack""#)) {
            return bytes;
        }
    }
}

pub async fn report() {
    for side in [100, 316] {
        let server = Process::springroom();
        let scene = scenes::cloth(side);
        let upload = server.http.post(format!("http://{}/api/v1/rooms", server.address)).body(xsp::write(&scene));
        let (making, room) = timed(answer::<NewRoom>(upload)).await;
        let (loading, ()) = timed(server.order(std::slice::from_ref(&room), "step")).await;
        let (mut socket, _) = load::join(&server, &room).await;
        while !socket.next().await.unwrap().unwrap().is_binary() {}
        let mut edits = Vec::new();
        for seq in 1..=EDITS {
            edits.push(timed(edit(&mut socket, seq)).await);
        }
        edits.sort();
        let download = server.http.get(server.url("http", &room, "/scene.xsp")).bearer_auth(&room.keys.view);
        let (saving, _) = timed(async { download.send().await.unwrap().bytes().await.unwrap() }).await;

        let masses = scene.masses().len();
        let (editing, bytes) = edits[edits.len() / 2];
        println!("{masses} masses, {:.0} MB at most:", server.peak_memory());
        for (name, time) in [("making", making), ("loading", loading), ("downloading", saving)] {
            println!("  {name:<12}{time:>10.0?}, {:.1} µs a mass", time.as_secs_f64() * 1e6 / masses as f64);
        }
        println!("  deleting a mass is acknowledged in {editing:.1?}, after {bytes} bytes");
    }
}
