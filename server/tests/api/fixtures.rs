//! A stored database of each released version of the store must open whole. Beside each is what the server said of it
//! then.
//!
//! At a release, add its version to `RELEASED`. `cargo test --test api write_fixture -- --ignored` then writes its files.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use springroom::store::{Store, back_up};
use springroom_protocol::SavedScene;
use springroom_tests::{PENDULUM, TestRoom, TestServer, answer};

/// The versions of the store that have been released.
const RELEASED: [usize; 2] = [1, 2];

#[derive(Serialize, Deserialize)]
struct Notes {
    /// A route, a key, and the answer to a GET.
    answers: Vec<(String, String, Value)>,
    room: String,
    keys: springroom_protocol::http::Keys,
    /// The scene once the edit key's last edit is undone.
    undone: Value,
}

fn file(version: usize, ending: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../tests/stores/{version}.{ending}"))
}

async fn get(server: &TestServer, route: &str, key: &str) -> Value {
    answer(server.request(Method::GET, &format!("/api/v1{route}")).bearer_auth(key)).await
}

/// Later versions may add fields.
fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(_), Value::Object(fields)) => fields.iter().all(|(name, value)| holds(&now[name], value)),
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| holds(now, then))
        }
        _ => now == then,
    }
}

#[tokio::test]
async fn a_store_of_each_released_version_opens_whole() {
    for version in RELEASED {
        let (mut database, zipped) = (Vec::new(), fs::read(file(version, "sqlite.gz")).expect("a fixture is missing"));
        GzDecoder::new(&zipped[..]).read_to_end(&mut database).unwrap();
        let Notes { answers, room, keys, undone } =
            serde_json::from_slice(&fs::read(file(version, "json")).unwrap()).unwrap();
        let (server, room) = (TestServer::on_database(&database).await, TestRoom { id: room, keys });
        assert!(answers.len() >= 9);
        for (route, key, then) in answers {
            let now = get(&server, &route, &key).await;
            assert!(holds(&now, &then), "version {version}, {route}: {now} is not {then}");
        }
        assert_eq!(server.commands(&room, json!([{"type": "undo"}])).await.0, 200);
        assert!(holds(&answer(server.to_room(&room, Method::GET, "scene.json")).await, &undone));
        answer::<SavedScene>(server.request(Method::PUT, "/api/v1/scenes/new").body(PENDULUM)).await;
    }
}

#[tokio::test]
#[ignore = "it writes the fixture of today's version, if that is missing"]
async fn write_fixture() {
    let version = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("migrations/sqlite")).unwrap().count();
    if !file(version, "json").exists() {
        let server = TestServer::start().await;
        let room = server.room(PENDULUM).await;
        let edit =
            async |server: &TestServer, command| assert_eq!(server.commands(&room, json!([command])).await.0, 200);
        edit(&server, json!({"type": "change_springs", "ids": [3], "kind": "rope", "colour": "ff8800"})).await;
        edit(&server, json!({"type": "step", "count": 40})).await;
        answer::<Value>(server.to_room(&room, Method::POST, "versions").json(&json!({"name": "Swung"}))).await;
        // The motion is then in a checkpoint, and no later engine has to repeat it. What follows is only in the journal.
        let server = server.restart().await;
        edit(&server, json!({"type": "add_mass", "x": 0.1, "y": 200})).await;
        let undone = answer(server.to_room(&room, Method::GET, "scene.json")).await;
        edit(&server, json!({"type": "delete", "ids": [1]})).await;

        let class =
            server.class(r#"{"settings": {"table_columns": "a;b"}, "masses": [{"mass": 3, "hide_mass": true}]}"#).await;
        let pupil = server.enrol(&class, "Zoë").await;
        answer::<Value>(server.to_class(&class, Method::POST, "/table").json(&json!({"values": [1.5, null]}))).await;
        let mut routes: Vec<_> = ["", "/scene.json", "/scene.json?at=0", "/scene.json?version=1", "/history"]
            .map(|rest| (format!("/rooms/{}{rest}", room.id), &room.keys.host))
            .into();
        routes.extend(["", "/table"].map(|rest| (format!("/classes/{}{rest}", class.id), &class.key)));
        routes.extend([&pupil.key, &class.key].map(|key| (format!("/rooms/{}/scene.json", pupil.room), key)));
        let save = |query| server.request(Method::PUT, &format!("/api/v1/scenes/Swing{query}"));
        let first: SavedScene = answer(save("").body(PENDULUM)).await;
        answer::<SavedScene>(save("?demo=jelly").bearer_auth(first.key.unwrap())).await;
        routes.extend(
            ["", "/Swing/versions", "/Swing/scene.json?version=1"].map(|rest| (format!("/scenes{rest}"), &class.key)),
        );
        let mut answers = Vec::new();
        for (route, key) in routes {
            let mut answer = get(&server, &route, key).await;
            // These depend on the server's port and on its clock.
            answer
                .as_object_mut()
                .into_iter()
                .for_each(|all| all.retain(|name, _| !["join_url", "qr", "end"].contains(&&**name)));
            answers.push((route, key.clone(), answer));
        }

        let copy = tempfile::tempdir().unwrap();
        back_up(server.data(), copy.path(), Default::default()).await.unwrap();
        let path = copy.path().join(Store::FILE);
        let mut zipped =
            GzEncoder::new(fs::File::create(file(version, "sqlite.gz")).unwrap(), flate2::Compression::best());
        zipped.write_all(&fs::read(path).unwrap()).and_then(|()| zipped.try_finish()).unwrap();
        let notes = Notes { answers, room: room.id, keys: room.keys, undone };
        fs::write(file(version, "json"), serde_json::to_string(&notes).unwrap() + "\n").unwrap();
    }
}
