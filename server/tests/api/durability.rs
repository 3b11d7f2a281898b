use std::time::Duration;

use reqwest::Method;
use serde_json::json;
use springroom::Config;
use springroom_protocol::{Code, Event};
use springroom_tests::{PENDULUM, TestServer, log_capture, scene};

#[tokio::test]
async fn a_stopping_server_tells_its_members_and_the_room_goes_on_after_it() {
    let server = TestServer::start().await;
    let room = server.room(PENDULUM).await;
    let mut ada = server.join(&room, "Ada").await;
    let add = json!({"type": "add_mass", "x": 1, "y": 2, "fixed": true});
    let added = ada.command(add.clone()).await;
    ada.command(json!({"type": "play"})).await.unwrap();
    ada.until(|mirror| mirror.decoder.time() > 0.5).await;

    let (server, reason) = tokio::join!(server.restart(), ada.closed());
    assert_eq!(reason.unwrap().code, Code::Unavailable);
    let mut again = server.connect(&room).await;
    again.say(json!({"type": "hello", "protocol": 1, "key": room.keys.edit, "token": ada.mirror.token()})).await;
    assert_eq!(again.command(add).await, added, "sent again with the same seq");
    again.until(|mirror| mirror.frames > 0).await;
    assert_eq!((&again.mirror.me().id, again.mirror.scene.size()), (&ada.mirror.me().id, 4));
    assert!(again.mirror.status.running && again.mirror.decoder.time() >= ada.mirror.decoder.time());
}

#[tokio::test]
async fn no_answer_comes_before_the_write_and_the_room_runs_meanwhile() {
    let server = TestServer::start().await;
    let room = server.room(PENDULUM).await;
    let mut ada = server.join(&room, "Ada").await;
    // A room takes no step until its first ids are set aside, which is stored no later than this.
    ada.command(json!({"type": "add_mass", "x": 1, "y": 2})).await.unwrap();
    let mut database = server.database().await;
    sqlx::raw_sql("BEGIN IMMEDIATE").execute(&mut database).await.unwrap();
    let seq = ada.send(json!({"type": "play"})).await;
    ada.until(|mirror| mirror.frames > 10).await;
    assert!(!ada.mirror.answers.contains_key(&seq));
    sqlx::raw_sql("ROLLBACK").execute(&mut database).await.unwrap();
    ada.answer(seq).await.unwrap();
}

#[tokio::test]
async fn while_the_store_fails_edits_are_refused_and_downloads_work() {
    let writes_fail = (
        "CREATE TRIGGER a BEFORE INSERT ON journal BEGIN SELECT raise(FAIL, 'the disk is full'); END;
         CREATE TRIGGER b BEFORE INSERT ON checkpoints BEGIN SELECT raise(FAIL, 'the disk is full'); END",
        "DROP TRIGGER a; DROP TRIGGER b",
    );
    let reads_fail_too = ("ALTER TABLE rooms RENAME TO gone", "ALTER TABLE gone RENAME TO rooms");
    for (harm, cure) in [writes_fail, reads_fail_too] {
        let server = TestServer::start().await;
        let room = server.room(PENDULUM).await;
        let mut ada = server.join(&room, "Ada").await;
        let change = json!({"type": "change_masses", "ids": [2], "mass": 9});
        for command in [change, json!({"type": "undo"})] {
            ada.command(command).await.unwrap();
        }
        server.sql(harm).await;
        assert_eq!(ada.command(json!({"type": "delete", "ids": [1]})).await.unwrap_err().code, Code::Unavailable);
        ada.until(|mirror| mirror.events.iter().any(|event| matches!(event, Event::Snapshot(_)))).await;
        assert_eq!([ada.mirror.scene.clone(), server.download(&room).await], [scene(PENDULUM), scene(PENDULUM)]);
        assert_eq!(server.commands(&room, json!([{"type": "play"}])).await.0, 503);
        assert_eq!(server.request(Method::POST, "/api/v1/rooms").send().await.unwrap().status(), 503);

        server.sql(cure).await;
        let mut retries = tokio::time::interval(Duration::from_millis(50));
        while ada.command(json!({"type": "pause"})).await.is_err() {
            retries.tick().await;
        }
        ada.command(json!({"type": "redo"})).await.expect("undo has outlasted the failure");
        ada.command(json!({"type": "add_mass", "x": 1, "y": 2})).await.unwrap();
        drop(ada);
        assert_eq!(server.restart().await.download(&room).await.size(), 4, "{harm}");
    }
}

#[tokio::test]
async fn an_empty_room_is_saved_and_unloaded_and_no_edit_is_lost_in_between() {
    let server = TestServer::with(Config { unload_after: Duration::ZERO, ..Config::default() }).await;
    let room = server.room("").await;
    let mut count = 0;
    while log_capture().count(&room.id, "loaded") < 10 {
        count += 1;
        let add = json!([{"type": "add_mass", "x": count, "y": 0}]);
        assert_eq!(server.commands(&room, add).await, (200, json!({"results": [{"id": count}]})));
        assert!(count < 20_000, "the room is never unloaded");
        // Pauses of many lengths, so that requests arrive at every stage of unloading.
        tokio::time::sleep(Duration::from_millis(count % 25)).await;
    }
    assert_eq!(server.download(&room).await.size() as u64, count);
}

#[tokio::test]
async fn a_room_that_cannot_be_loaded_is_an_error_and_is_left_alone() {
    let server = TestServer::start().await;
    for (format, data, holds) in [(1, "{\"scene\":", "damaged"), (99, "{}", "newer Springroom")] {
        let room = server.room(PENDULUM).await;
        let damage = sqlx::query("UPDATE checkpoints SET format = ?, data = ? WHERE room = ?");
        damage.bind(format).bind(data.as_bytes()).bind(&room.id).execute(&mut server.database().await).await.unwrap();
        let damaged = server.store.rows(&room.id, i64::MAX).await.unwrap();

        let (status, problem) = server.commands(&room, json!([{"type": "reset"}])).await;
        assert!(status == 500 && problem["detail"].as_str().unwrap().contains(holds), "{problem}");
        let mut client = server.connect(&room).await;
        client.say(json!({"type": "hello", "protocol": 1, "key": room.keys.host})).await;
        assert_eq!((client.closed().await.unwrap().code, client.mirror.welcome), (Code::Internal, None));
        assert_eq!(server.store.rows(&room.id, i64::MAX).await.unwrap(), damaged);
    }
}

#[tokio::test]
async fn a_panic_in_one_room_restarts_that_room_alone() {
    let server = TestServer::start().await;
    let (panicking, other) = (server.room(PENDULUM).await, server.room(PENDULUM).await);
    let (mut ada, mut ben) = (server.join(&panicking, "Ada").await, server.join(&other, "Ben").await);
    ada.command(json!({"type": "add_mass", "x": 1, "y": 2})).await.unwrap();
    log_capture().inject_panic(&panicking.id);
    ada.send(json!({"type": "reset"})).await;
    assert_eq!(ada.closed().await.unwrap().code, Code::Internal);

    assert_eq!(server.join(&panicking, "Ada").await.mirror.scene.size(), 4);
    ben.command(json!({"type": "play"})).await.unwrap();
    assert_eq!([&panicking, &other].map(|room| log_capture().count(&room.id, "loaded")), [2, 1]);
}
