//! The real binary, killed while it changes every room of a class.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::{Value, json};
use springroom_protocol::http::Keys;
use springroom_protocol::{ClassReport, GlanceReport, NewClass, Place, Scene, Timeline};
use springroom_tests::{PENDULUM, TestRoom, answer, scene};

use crate::workdir::{ServerProcess, WorkDir};

#[tokio::test]
async fn a_hand_out_a_hidden_value_and_a_reveal_each_reach_every_room_once_after_a_kill() {
    let workdir = WorkDir::new();
    let mut server = ServerProcess::start(workdir.command("serve"));
    let class: NewClass = answer(server.ask("POST", "/classes").body(PENDULUM)).await;
    let joining = json!({"code": class.code, "name": "Sam"});
    let mut rooms = Vec::new();
    for _ in 0..12 {
        let Place { room: id, .. } = answer(server.ask("POST", "/classes/join").json(&joining)).await;
        let [host, edit, view] = [(); 3].map(|()| class.key.clone());
        rooms.push(TestRoom { id, keys: Keys { host, edit, view } });
    }
    let to_class = |server: &ServerProcess, method, route: &str| {
        server.ask(method, &format!("/classes/{}{route}", class.id)).bearer_auth(&class.key)
    };
    let stiffness = |scene: &Scene| scene.springs().map(|link| (link.stiffness, link.hides_anything())).next();

    for (method, route, body, expected) in [
        ("PUT", "/scene.xsp?demo=lesson-period", "", (20.0, true)),
        ("POST", "/hidden", r#"{"type": "set", "index": 0, "value": 37}"#, (37.0, true)),
        ("POST", "/hidden", r#"{"type": "reveal"}"#, (37.0, false)),
    ] {
        // One room is kept busy, so that the kill is sure to come before it has the change.
        let mut watcher = server.join(&rooms[0]).await;
        let mut slow = server.join(&rooms[1]).await;
        slow.send(json!({"type": "step", "count": u32::MAX})).await;
        while !answer::<Vec<GlanceReport>>(to_class(&server, "GET", "/rooms")).await[1].busy {}
        let killing = async {
            watcher.until(|mirror| stiffness(&mirror.scene) == Some(expected)).await;
            server.signal("KILL");
        };
        _ = tokio::join!(to_class(&server, method, route).body(body).send(), killing);

        drop(server);
        server = ServerProcess::start(workdir.command("serve"));
        let waiting = async || answer::<ClassReport>(to_class(&server, "GET", "")).await.waiting;
        assert!(waiting().await.iter().any(|room| room.id == rooms[1].id), "the dashboard says that all is done");
        let mut tries = tokio::time::interval(Duration::from_millis(50));
        let resuming = async {
            while !waiting().await.is_empty() {
                tries.tick().await;
            }
        };
        tokio::time::timeout(Duration::from_secs(120), resuming).await.expect("some rooms never caught up");
        for now in join_all(rooms.iter().map(|room| answer(server.to_room(room, "GET", "/scene.json")))).await {
            assert_eq!(stiffness(&now), Some(expected));
        }
    }
    for room in &rooms {
        let Timeline { versions, edits, .. } = answer(server.to_room(room, "GET", "/history")).await;
        let before: Value = answer(server.to_room(room, "GET", "/scene.json?version=1")).await;
        assert_eq!((versions.len(), edits.len(), before), (1, 3, json!(scene(PENDULUM))));
    }
}
