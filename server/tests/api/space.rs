//! What the server stores is bounded, and what it deletes is gone.

use std::fs;
use std::io::Read;

use flate2::read::GzDecoder;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use springroom::Config;
use springroom::store::{StorageLimits, Store};
use springroom_protocol::http::Problem;
use springroom_protocol::{Code, SavedScene};
use springroom_tests::{PENDULUM, TestRoom, TestServer, answer, refusal, scattered};

async fn limited(storage: StorageLimits) -> TestServer {
    TestServer::with(Config { storage, ..Config::default() }).await
}

/// Repeats a request until it is refused in the name of `flag`, and returns how often it was not.
async fn until_refused(code: Code, flag: &str, request: impl Fn(usize) -> RequestBuilder) -> usize {
    for count in 0..100 {
        let response = request(count).send().await.unwrap();
        if !response.status().is_success() {
            let problem: Problem = response.json().await.unwrap();
            assert!(problem.code == code && problem.detail.contains(flag), "{flag}: {}", problem.detail);
            return count;
        }
    }
    panic!("{flag} refuses nothing");
}

fn as_host(server: &TestServer, room: &TestRoom, method: Method, route: &str) -> RequestBuilder {
    server.request(method, &format!("/api/v1/rooms/{}{route}", room.id)).bearer_auth(&room.keys.host)
}

async fn delete(request: RequestBuilder) {
    assert_eq!(request.send().await.unwrap().status(), 204);
}

#[tokio::test]
async fn versions_and_the_library_are_bounded_in_bytes_until_some_are_deleted() {
    let server = limited(StorageLimits { versions: 50_000, library: 100_000, ..StorageLimits::DEFAULT }).await;
    let (scene, room) = (scattered(300), server.room(&scattered(300)).await);
    let name = |_| as_host(&server, &room, Method::POST, "/versions").json(&json!({"name": "Kept"}));
    assert!(until_refused(Code::Limit, "--max-version-bytes", name).await > 0);
    delete(as_host(&server, &room, Method::DELETE, "/versions/1")).await;
    assert_eq!(until_refused(Code::Limit, "--max-version-bytes", name).await, 1);

    let save = |n| server.request(Method::PUT, &format!("/api/v1/scenes/{n}")).body(scene.clone());
    let first: SavedScene = answer(save(999)).await;
    let count = until_refused(Code::Limit, "--max-library-bytes", save).await;
    delete(server.request(Method::DELETE, "/api/v1/scenes/999").bearer_auth(first.key.unwrap())).await;
    answer::<Value>(save(count)).await;
}

#[tokio::test]
async fn all_that_an_address_adds_counts_against_its_rates() {
    let scene = scattered(300);
    for kind in ["room", "fork", "version", "scene", "class", "hand-out", "move", "pupil"] {
        let server = limited(StorageLimits { new: 60_000, ..StorageLimits::DEFAULT }).await;
        let (room, class) = (server.room(&scene).await, server.class(&scene).await);
        if kind == "move" {
            server.enrol(&class, "Ada").await;
        }
        let request = |n: usize| match kind {
            "hand-out" => server.to_class(&class, Method::PUT, "/scene.xsp").body(scene.clone()),
            "move" => server.to_class(&class, Method::PATCH, "/pupils/1").json(&json!({"room": null})),
            "room" => server.request(Method::POST, "/api/v1/rooms").body(scene.clone()),
            "fork" => server.to_room(&room, Method::POST, "fork"),
            "version" => server.to_room(&room, Method::POST, "versions").json(&json!({"name": "Kept"})),
            "scene" => server.request(Method::PUT, &format!("/api/v1/scenes/{n}")).body(scene.clone()),
            "class" => server.request(Method::POST, "/api/v1/classes").body(scene.clone()),
            _ => server.joining(&class.code, &format!("Pupil {n}")),
        };
        until_refused(Code::TooFast, "--max-new-bytes", request).await;
    }

    let server = TestServer::with(Config { new_rooms: 3, ..Config::default() }).await;
    let class = server.class(PENDULUM).await;
    let ada = server.enrol(&class, "Ada").await;
    until_refused(Code::TooFast, "--max-new-rooms", |n| server.joining(&class.code, &format!("Pupil {n}"))).await;
    let moving = |_| server.to_class(&class, Method::PATCH, "/pupils/1").json(&json!({"room": null}));
    until_refused(Code::TooFast, "--max-new-rooms", moving).await;
    let back = json!({"code": class.code, "name": "Ada", "key": ada.key});
    answer::<Value>(server.request(Method::POST, "/api/v1/classes/join").json(&back)).await;
}

#[tokio::test]
async fn a_join_counts_once_however_often_another_change_comes_first() {
    let server = TestServer::with(Config { new_rooms: 6, ..Config::default() }).await;
    let class = server.class(PENDULUM).await;
    // Seven in eight writes change no row, as when another node has written first.
    server.sql("CREATE TRIGGER lose BEFORE UPDATE ON classes WHEN random() % 8 BEGIN SELECT RAISE(IGNORE); END").await;
    let joined = until_refused(Code::TooFast, "--max-new-rooms", |_| server.joining(&class.code, "Sam")).await;
    assert!(joined >= 5, "{joined}");
}

#[tokio::test]
async fn a_class_can_be_handed_lessons_in_a_row_on_its_share_of_a_schools_rate() {
    // Ten pupils are a hundredth of the school.
    let server = limited(StorageLimits { new: StorageLimits::DEFAULT.new / 100, ..StorageLimits::DEFAULT }).await;
    let lesson = springroom_demos::get("lesson-bridge").unwrap();
    let class = server.class(&lesson).await;
    for _ in 0..10 {
        server.enrol(&class, "Sam").await;
    }
    for _ in 0..5 {
        answer::<Value>(server.to_class(&class, Method::PUT, "/scene.xsp").body(lesson.to_string())).await;
    }
}

#[tokio::test]
async fn a_small_hand_out_needs_space_for_the_work_that_it_replaces() {
    let server = limited(StorageLimits { total: 700_000, ..StorageLimits::DEFAULT }).await;
    let class = server.class(&scattered(1000)).await;
    assert!(until_refused(Code::Limit, "--max-stored-bytes", |_| server.joining(&class.code, "Sam")).await > 2);
    let hand_out = |_| server.to_class(&class, Method::PUT, "/scene.xsp").body("visc 1");
    assert_eq!(until_refused(Code::Limit, "--max-stored-bytes", hand_out).await, 0);
}

#[tokio::test]
async fn a_deleted_class_is_gone_for_everyone_before_the_file_is_tidied() {
    let server = TestServer::start().await;
    let class = server.class(PENDULUM).await;
    let (_, mut ada) = server.seat(&class, "Ada").await;
    // A long read, such as a backup, makes each step of the tidying wait.
    let mut reader = server.database().await;
    sqlx::raw_sql("BEGIN; SELECT count(*) FROM rooms").execute(&mut reader).await.unwrap();
    let gone = async {
        ada.closed().await;
        refusal(server.to_class(&class, Method::GET, "")).await
    };
    tokio::select! {
        biased;
        code = gone => assert_eq!(code, Code::NotFound),
        () = delete(server.to_class(&class, Method::DELETE, "")) => panic!("they waited for the tidying"),
    }
}

#[tokio::test]
async fn a_full_server_refuses_new_things_and_then_edits_until_something_is_deleted() {
    let server = limited(StorageLimits { total: 700_000, ..StorageLimits::DEFAULT }).await;
    let (room, class) = (server.room(&scattered(1000)).await, server.class(&scattered(1000)).await);
    let small = server.room(PENDULUM).await;
    let refused = async |request: &dyn Fn(usize) -> RequestBuilder| {
        until_refused(Code::Limit, "--max-stored-bytes", request).await
    };
    assert!(refused(&|_| server.to_room(&room, Method::POST, "fork")).await > 2);
    assert_eq!(refused(&|_| server.joining(&class.code, "Ada")).await, 0);
    assert_eq!(refused(&|_| server.to_class(&class, Method::PUT, "/scene.xsp").body(scattered(1000))).await, 0);

    let add = || server.commands(&small, json!([{"type": "add_mass", "x": 1, "y": 2}]));
    assert_eq!(add().await.0, 200);
    answer::<Value>(server.to_room(&room, Method::PUT, "scene.xsp").body(scattered(4000))).await;
    // This measures the store, as the server also does each second.
    assert_eq!(refused(&|_| server.request(Method::POST, "/api/v1/rooms")).await, 0);
    let (status, problem) = add().await;
    assert!(status == 413 && problem["detail"].as_str().unwrap().contains("--max-stored-bytes"), "{problem}");
    assert_eq!(server.commands(&small, json!([{"type": "pause"}])).await.0, 200);

    delete(as_host(&server, &room, Method::DELETE, "")).await;
    server.room("").await;
    assert_eq!(add().await.0, 200);
}

/// The database and its log. Another process reads them, since closing a file here would drop SQLite's locks on it.
fn stored_bytes(server: &TestServer) -> Vec<u8> {
    let files = ["", "-wal"].map(|ending| server.data().join(format!("{}{ending}", Store::FILE)));
    let output = std::process::Command::new("cat").args(files).output().unwrap();
    assert!(output.status.success());
    output.stdout
}

#[tokio::test]
async fn deleting_shrinks_a_new_database_and_the_first_releases() {
    let mut released = Vec::new();
    let zipped = fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/stores/2.sqlite.gz")).unwrap();
    GzDecoder::new(&zipped[..]).read_to_end(&mut released).unwrap();
    for server in [TestServer::start().await, TestServer::on_database(&released).await] {
        let before = stored_bytes(&server).len();
        let room = server.room(&scattered(4000)).await;
        // This one's pages come after the other's in the file.
        let kept = server.room(&scattered(200)).await;
        assert!(stored_bytes(&server).len() > before + 100_000);
        delete(as_host(&server, &room, Method::DELETE, "")).await;
        assert!(stored_bytes(&server).len() < before + 30_000);
        assert_eq!(server.download(&kept).await.size(), 200);
    }
}

#[tokio::test]
async fn a_deleted_classs_names_are_in_neither_the_file_nor_its_log() {
    let server = TestServer::start().await;
    let mut classes = Vec::new();
    for name in ["Quillfeather", "Marchbanks", "Thistlewood", "Oyelaran"] {
        let class = server.class(PENDULUM).await;
        let place = server.enrol(&class, name).await;
        let edit = json!([{"type": "add_mass", "x": 1, "y": 2}]);
        answer::<Value>(server.as_pupil(&place, Method::POST, "/commands").json(&edit)).await;
        classes.push((name, class));
    }
    // A term's worth of edits, of many lengths, with the classes' rows side by side. Deleting some moves the others
    // between pages, which leaves copies of them behind.
    server
        .sql(
            "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000)
             INSERT INTO deeds SELECT room, 1000 + i, format, CAST(data || zeroblob(i * 7919 % 500) AS BLOB)
             FROM n CROSS JOIN deeds WHERE (i * i / 7 + deeds.rowid) % 4 = 0",
        )
        .await;
    let holds = |name: &str| String::from_utf8_lossy(&stored_bytes(&server)).contains(name);
    for (name, class) in classes {
        assert!(holds(name));
        delete(server.to_class(&class, Method::DELETE, "")).await;
        assert!(!holds(name), "{name}");
    }
}
