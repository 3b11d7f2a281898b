//! The real binary, killed at random moments under edits. `KILLS=100` makes it the long run.

use std::collections::BTreeSet;
use std::time::Duration;

use futures_util::SinkExt;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};
use springroom_protocol::Scene;
use springroom_protocol::http::RoomDetails;
use springroom_tests::{Client, PENDULUM, TestRoom, answer};

use crate::workdir::{ServerProcess, WorkDir};

/// Commands that a member sends without waiting for their answers.
const WINDOW: u64 = 6;

/// Its edit number `n` puts a nail at (`n`, `row`), so the scene shows how often each was applied.
#[derive(Default)]
struct Writer {
    row: u64,
    sent: u64,
    acknowledged: u64,
}

impl Writer {
    fn edit(&self, number: u64) -> Value {
        json!({"type": "add_mass", "x": number, "y": self.row, "fixed": true})
    }

    /// Sends again what is unanswered, and goes on until edit `last` is acknowledged or the server dies.
    async fn by_socket(&mut self, mut client: Client, key: &str, last: u64) {
        let hello =
            json!({"type": "hello", "protocol": 1, "key": key, "token": format!("{:016}", self.row), "frames": "none"});
        _ = client.socket.send(hello.to_string().into()).await;
        let mut seq = self.acknowledged;
        while self.acknowledged < last {
            while seq < last.min(self.acknowledged + WINDOW) {
                (seq, self.sent) = (seq + 1, self.sent.max(seq + 1));
                _ = client
                    .socket
                    .send(json!({"type": "command", "seq": seq, "command": self.edit(seq)}).to_string().into())
                    .await;
            }
            if !client.receive().await {
                return;
            }
            while let Some(answer) = client.mirror.answers.get(&(self.acknowledged + 1)) {
                assert!(answer.is_ok(), "{answer:?}");
                self.acknowledged += 1;
            }
        }
    }

    async fn by_rest(&mut self, request: reqwest::RequestBuilder, last: u64) {
        while self.acknowledged < last {
            self.sent = self.acknowledged + 1;
            let request =
                request.try_clone().unwrap().header("idempotency-key", self.sent).json(&[self.edit(self.sent)]);
            let Ok(response) = request.send().await else { return };
            assert_eq!(response.status(), 200);
            self.acknowledged += 1;
        }
    }

    /// Each acknowledged edit is there once. One that was only sent is there once or not at all.
    fn check(&self, scene: &Scene) {
        let numbers: Vec<_> =
            scene.masses().filter(|mass| mass.y == self.row as f64).map(|mass| mass.x as u64).collect();
        let distinct = BTreeSet::from_iter(numbers.iter().copied());
        assert_eq!(numbers.len(), distinct.len(), "an edit was applied twice");
        assert!((1..=self.acknowledged).all(|number| distinct.contains(&number)), "an acknowledged edit was lost");
        assert!(distinct.last().is_none_or(|&last| last <= self.sent));
    }
}

async fn write(writers: &mut [Writer; 3], server: &ServerProcess, room: &TestRoom, more: u64, meanwhile: impl Future) {
    let [ada, ben, script] = writers;
    let first = server.connect(room).await;
    let second = server.connect(room).await;
    let last = [&ada, &ben, &script].map(|writer| writer.sent + more);
    tokio::join!(
        ada.by_socket(first, &room.keys.edit, last[0]),
        ben.by_socket(second, &room.keys.edit, last[1]),
        script.by_rest(server.to_room(room, "POST", "/commands"), last[2]),
        meanwhile,
    );
}

#[tokio::test]
async fn no_acknowledged_edit_is_lost_or_repeated_and_running_rooms_go_on() {
    let kills = std::env::var("KILLS").map_or(5, |count| count.parse().unwrap());
    let workdir = WorkDir::new();
    let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[9; 32]);
    let mut server = ServerProcess::start(workdir.command("serve"));
    let edited = server.room("").await;
    let swinging = server.room(PENDULUM).await;
    let mut writers = [1, 2, 3].map(|row| Writer { row, ..Writer::default() });
    for room in [&edited, &swinging] {
        answer::<Value>(server.to_room(room, "POST", "/commands").body(r#"[{"type": "play"}]"#)).await;
    }

    for kill in 0..kills {
        let mut watcher = server.join(&swinging).await;
        let second = watcher.mirror.scene.settings().speed;
        // Once, it runs for long enough that going back to its last edit would be too far.
        watcher.until(|mirror| mirror.decoder.time() > 6.0 * second || kill > 0).await;
        let delay = Duration::from_micros(u64::from(rng.next_u32()) % 400_000);
        let least = u64::from(kill == 0);
        write(&mut writers, &server, &edited, least, async {}).await;
        let killing = async {
            tokio::time::sleep(delay).await;
            server.signal("KILL");
        };
        tokio::join!(write(&mut writers, &server, &edited, 200, killing), watcher.closed());

        drop(server);
        server = ServerProcess::start(workdir.command("serve"));
        let details: RoomDetails = answer(server.to_room(&swinging, "GET", "")).await;
        let lost = (watcher.mirror.decoder.time() - details.time) / second;
        assert!(details.status.running && lost < 5.0, "kill {kill} lost {lost} seconds of motion");
        let scene = answer(server.to_room(&edited, "GET", "/scene.json")).await;
        writers.iter().for_each(|writer| writer.check(&scene));
    }

    write(&mut writers, &server, &edited, 1, async {}).await;
    let scene: Scene = answer(server.to_room(&edited, "GET", "/scene.json")).await;
    writers.iter().for_each(|writer| writer.check(&scene));
    assert_eq!(scene.size() as u64, writers.iter().map(|writer| writer.sent).sum::<u64>());
    println!("{} edits through {kills} kills", scene.size());
}
