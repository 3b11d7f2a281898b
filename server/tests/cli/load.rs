//! The real binary under load, and on a full disk. Its memory is read from `/proc`.

use std::fs::{self, File};
use std::io::Write;
use std::process::Command;
use std::time::Duration;

use futures_util::future::{join_all, select_all};
use serde_json::{Value, json};
use springroom_protocol::http::Problem;
use springroom_protocol::{NewClass, Place};
use springroom_tests::{PENDULUM, TestRoom, answer, scattered};
use sqlx::{Connection, SqliteConnection};

use crate::workdir::{ServerProcess, WorkDir};

async fn until(what: &str, mut condition: impl AsyncFnMut() -> bool) {
    let mut polls = tokio::time::interval(Duration::from_millis(50));
    let waiting = async {
        while !condition().await {
            polls.tick().await;
        }
    };
    // The limit is only there so that a test that would hang fails instead.
    tokio::time::timeout(Duration::from_secs(120), waiting).await.expect(what);
}

fn kibibytes(server: &ServerProcess, field: &str) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", server.child.id())).unwrap();
    status.split_once(field).unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
}

#[tokio::test]
async fn thirty_readers_who_read_nothing_hold_little_memory_and_it_is_given_back() {
    let workdir = WorkDir::new();
    let server = ServerProcess::start(workdir.command("serve"));
    let springs = (0..30_000).map(|n| format!("spng {n} {} {} 1 1 9\n", 1 + n % 500, 501 + n / 500));
    let room = server.room(&(scattered(1000) + &springs.collect::<String>())).await;
    answer::<Value>(server.to_room(&room, "POST", "/versions").json(&json!({"name": "First"}))).await;
    let alone = kibibytes(&server, "RssAnon:");
    let code = kibibytes(&server, "RssFile:");

    let requests = ["GET /scene.xsp", "GET /scene.xsp?version=1", "GET /scene.json?at=0", "POST /run?time=0"];
    let read = async |n: usize| {
        let (method, route) = requests[if n < 18 { n % 4 } else { 0 }].split_once(' ').unwrap();
        server.to_room(&room, method, route).send().await.unwrap().error_for_status().unwrap()
    };
    let join = async |_| {
        let mut client = server.connect(&room).await;
        client.say(json!({"type": "hello", "protocol": 1, "key": room.keys.view})).await;
        tokio::io::AsyncReadExt::read_u8(client.socket.get_mut()).await.unwrap();
        client
    };
    let readers = tokio::join!(join_all((0..24).map(read)), join_all((0..6).map(join)));
    let peak = kibibytes(&server, "VmHWM:") - code;
    assert!(peak < 3 * alone, "{peak} KiB, against {alone} KiB for the room alone");
    drop(readers);
    until("the memory is given back", async || kibibytes(&server, "RssAnon:") <= alone * 5 / 4).await;
}

#[tokio::test]
async fn thirty_turns_to_a_large_scene_take_the_memory_of_a_few() {
    let workdir = WorkDir::new();
    let server = ServerProcess::start(workdir.command("serve"));
    let lesson = json!({"pages": [{}, {"scene": scattered(10_000)}]});
    let class: NewClass = answer(server.ask("POST", "/classes").json(&lesson)).await;
    let ada: Place =
        answer(server.ask("POST", "/classes/join").json(&json!({"code": class.code, "name": "Ada"}))).await;
    let route = format!("/classes/{}/page", class.id);
    let turn =
        |page: usize| answer::<Value>(server.ask("PUT", &route).bearer_auth(&ada.key).json(&json!({"page": page})));
    let code = kibibytes(&server, "RssFile:");
    turn(1).await;
    turn(0).await;
    let alone = kibibytes(&server, "VmHWM:") - code;
    join_all((0..30).map(|_| turn(1))).await;
    let peak = kibibytes(&server, "VmHWM:") - code;
    assert!(peak < 2 * alone, "{peak} KiB, against {alone} KiB for one turn");
}

#[tokio::test]
async fn endless_replays_hold_up_no_other_rooms_history() {
    let workdir = WorkDir::new();
    let server = ServerProcess::start(workdir.command("serve"));
    let stepped = async |count: u32| {
        let room = server.room(PENDULUM).await;
        answer::<Value>(server.to_room(&room, "POST", "/commands").json(&json!([{"type": "step", "count": count}])))
            .await;
        room
    };
    let (slow, quick) = ([stepped(77).await, stepped(77).await, stepped(77).await], stepped(5).await);
    let url = format!("sqlite:{}", workdir.0.path().join("data/springroom.sqlite").display());
    let prolong = r#"UPDATE journal SET data = CAST(replace(data, '"step":77', '"step":77000000000000') AS BLOB)
                     WHERE instr(data, '"step":77')"#;
    let changed = sqlx::raw_sql(prolong).execute(&mut SqliteConnection::connect(&url).await.unwrap()).await.unwrap();
    assert!(changed.rows_affected() >= 3);

    let past = |room: &TestRoom| answer::<Value>(server.to_room(room, "GET", "/scene.json?at=99999999999"));
    let quick_replays = async {
        for _ in 0..5 {
            past(&quick).await;
        }
    };
    tokio::select! {
        _ = select_all(slow.iter().map(|room| Box::pin(past(room)))) => panic!("an endless replay has ended"),
        () = tokio::time::sleep(Duration::from_secs(120)) => panic!("the quick room is held up"),
        () = quick_replays => {}
    }
}

/// The data folder is a small file system in memory, which only the server's own mount namespace has.
#[tokio::test]
async fn on_a_full_disk_readiness_fails_and_deletes_make_space() {
    let workdir = WorkDir::new();
    let mut command = Command::new("unshare");
    let script = r#"mkdir data && mount -t tmpfs -o size=24m tmpfs data && exec "$0" --data data "$@""#;
    command.args(["--map-root-user", "--mount", "sh", "-c", script, env!("CARGO_BIN_EXE_springroom")]);
    command.current_dir(&workdir.0);
    let server = ServerProcess::start(command);
    let (large, small) = (server.room(&scattered(8000)).await, server.room(PENDULUM).await);
    for _ in 0..3 {
        answer::<Value>(server.to_room(&large, "POST", "/versions").json(&json!({"name": "Kept"}))).await;
    }
    let class: NewClass = answer(server.ask("POST", "/classes").body(PENDULUM)).await;
    let ready = async || server.ask("GET", "/../../readyz").send().await.unwrap();
    assert_eq!(ready().await.status(), 200);

    let mut filler = File::create(format!("/proc/{}/cwd/data/filler", server.child.id())).unwrap();
    let mut fill = || assert!((0..8192).any(|_| filler.write_all(&[1; 4096]).is_err()), "the disk is not small");
    let edit = async || {
        let edit = json!([{"type": "add_mass", "x": 1, "y": 2}]);
        server.to_room(&small, "POST", "/commands").json(&edit).send().await.unwrap().status()
    };
    let delete = async |route: String, key: &str| {
        let response =
            server.ask("DELETE", &route).bearer_auth(key).header("idempotency-key", "once").send().await.unwrap();
        assert_eq!(response.status(), 204, "{route}: {}", response.text().await.unwrap());
    };
    fill();
    until("edits are refused", async || edit().await == 503).await;
    let response = ready().await;
    assert_eq!(response.status(), 503);
    assert!(response.json::<Problem>().await.unwrap().detail.contains("disk is full"));
    answer::<Value>(server.to_room(&large, "GET", "/scene.json")).await;

    delete(format!("/classes/{}", class.id), &class.key).await;
    fill();
    delete(format!("/rooms/{}/versions/1", large.id), &large.keys.host).await;
    fill();
    delete(format!("/rooms/{}", large.id), &large.keys.host).await;
    until("edits are taken again", async || edit().await == 200).await;
    until("the server is ready again", async || ready().await.status() == 200).await;
}
