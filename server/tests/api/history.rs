//! A room's past and its keys, over HTTP.

use std::time::Duration;

use reqwest::Method;
use serde_json::json;
use springroom::Config;
use springroom::store::Retention;
use springroom_protocol::http::{Keys, NewRoom, RoomDetails};
use springroom_protocol::{Code, Outcome, Role, Scene, Timeline, Version};
use springroom_tests::{PENDULUM, TestRoom, TestServer, answer, refusal, scene};

#[tokio::test]
async fn a_moment_can_be_seen_forked_named_and_restored_after_a_restart() {
    let server = TestServer::start().await;
    let room = server.room(PENDULUM).await;
    let mut ada = server.join(&room, "Ada").await;
    ada.command(json!({"type": "step", "count": 40})).await.unwrap();
    let swung = ada.mirror.scene.clone();
    ada.command(json!({"type": "reset"})).await.unwrap();
    drop(ada);
    let server = server.restart().await;
    let to_room = |method, route: String| server.to_room(&room, method, &route);

    let Timeline { start, edits, .. } = answer(to_room(Method::GET, "history".into())).await;
    assert_eq!((edits.len(), &*edits[0].name, &*edits[0].label), (1, "Ada", "reset"));
    let at = edits[0].before;
    assert_eq!(answer::<Scene>(to_room(Method::GET, format!("scene.json?at={start}"))).await, scene(PENDULUM));
    assert_eq!(answer::<Scene>(to_room(Method::GET, format!("scene.json?at={at}"))).await, swung);
    let NewRoom { id, keys, .. } = answer(to_room(Method::POST, format!("fork?at={at}"))).await;
    assert_eq!(server.download(&TestRoom { id, keys }).await, swung);
    assert_eq!(server.download(&room).await.size(), 0, "none of that touched the room");

    let naming = to_room(Method::POST, format!("versions?at={at}")).json(&json!({"name": " Swung\n"}));
    let Version { number, name, .. } = answer(naming).await;
    assert_eq!(name, "Swung");
    answer::<Outcome>(to_room(Method::POST, format!("restore?version={number}"))).await;
    assert_eq!(server.download(&room).await, swung);
    assert_eq!(server.commands(&room, json!([{"type": "undo"}])).await.0, 200);
    assert_eq!(server.download(&room).await.size(), 0);

    for (route, code) in
        [("restore", Code::BadRequest), ("restore?version=9", Code::NotFound), ("fork?at=-1", Code::BadRequest)]
    {
        assert_eq!(refusal(to_room(Method::POST, route.into())).await, code, "{route}");
    }
}

#[tokio::test]
async fn storage_stays_bounded_and_named_versions_stay() {
    let history = Retention { span: Duration::from_secs(600), bytes: 200_000 };
    let server = TestServer::with(Config { history, most_versions: 1, ..Config::default() }).await;
    let room = server.room(&(1..=3000).map(|n| format!("mass {n} {n} 9 0 0 1 1\n")).collect::<String>()).await;
    let name = || server.to_room(&room, Method::POST, "versions").json(&json!({"name": "First"}));
    let first = (answer::<Version>(name()).await, server.download(&room).await).1;
    assert_eq!(refusal(name()).await, Code::Limit);
    let shift = json!([{"type": "move", "ids": (1..=3000).collect::<Vec<_>>(), "dx": 0.1, "dy": 0.3}]);
    for _ in 0..12 {
        assert_eq!(server.commands(&room, shift.clone()).await.0, 200);
    }

    let size = "SELECT (SELECT sum(length(data)) FROM checkpoints) + (SELECT total(length(data)) FROM journal)";
    let size: f64 = sqlx::query_scalar(size).fetch_one(&mut server.database().await).await.unwrap();
    assert!(size < 300_000.0, "{size}");
    assert_eq!(refusal(server.to_room(&room, Method::GET, "scene.json?at=0")).await, Code::NotFound);
    assert_eq!(answer::<Scene>(server.to_room(&room, Method::GET, "scene.json?version=1")).await, first);
}

#[tokio::test]
async fn a_replaced_key_and_a_deleted_room_shut_out_those_who_are_in() {
    let server = TestServer::start().await;
    let room = server.room(PENDULUM).await;
    let (mut ada, mut watcher) = (server.join(&room, "Ada").await, server.greet(&room.id, &room.keys.view).await);
    watcher.until(|mirror| mirror.members.len() == 2).await;
    let with = |key: &str, method, route| {
        server.request(method, &format!("/api/v1/rooms/{}{route}", room.id)).bearer_auth(key)
    };
    let details: RoomDetails = answer(with(&room.keys.edit, Method::GET, "")).await;
    assert_eq!((details.role, details.keys, details.masses, details.members.len()), (Role::Edit, None, 2, 2));

    let keys: Keys = answer(with(&room.keys.host, Method::POST, "/keys").json(&json!({"roles": ["edit"]}))).await;
    assert!(keys.edit != room.keys.edit && keys == Keys { edit: keys.edit.clone(), ..room.keys.clone() });
    assert_eq!(ada.closed().await.unwrap().code, Code::BadKey);
    assert_eq!(refusal(with(&room.keys.edit, Method::GET, "")).await, Code::BadKey);
    watcher.until(|mirror| mirror.members.len() == 1).await;

    assert_eq!(with(&keys.host, Method::DELETE, "").send().await.unwrap().status(), 204);
    assert_eq!(watcher.closed().await.unwrap().code, Code::NotFound);
    assert_eq!(refusal(with(&keys.host, Method::GET, "")).await, Code::NotFound);
}
