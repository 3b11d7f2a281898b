use std::time::Duration;

use reqwest::Method;
use serde_json::Value;
use springroom::Config;
use springroom_tests::{PENDULUM, TestServer, answer, refusal};

const AGE: &str = "BEGIN IMMEDIATE; UPDATE rooms SET used_at = 0; UPDATE classes SET used_at = 0; COMMIT";

#[tokio::test]
async fn nothing_expires_unless_the_operator_says_so() {
    let server = TestServer::start().await;
    let room = server.room(PENDULUM).await;
    server.sql(AGE).await;
    assert_eq!(server.restart().await.download(&room).await.size(), 3);
}

#[tokio::test]
async fn only_looking_counts_as_use_but_a_wrong_key_does_not() {
    let server = TestServer::with(Config { expire_after: Some(Duration::from_secs(300)), ..Config::default() }).await;
    let (seen, guessed) = (server.class("").await, server.class("").await);
    let stamp = async |id: &str| {
        let stamp = sqlx::query_scalar::<_, i64>("SELECT used_at FROM classes WHERE id = ?").bind(id);
        stamp.fetch_one(&mut server.database().await).await.unwrap()
    };
    server.sql("UPDATE classes SET used_at = used_at - 1000").await;
    let before = [stamp(&seen.id).await, stamp(&guessed.id).await];
    refusal(server.request(Method::GET, &format!("/api/v1/classes/{}/table", guessed.id)).bearer_auth(&seen.key)).await;
    answer::<Value>(server.to_class(&seen, Method::GET, "/table")).await;
    let mut looks = tokio::time::interval(Duration::from_millis(100));
    while stamp(&seen.id).await == before[0] {
        looks.tick().await;
    }
    assert_eq!(stamp(&guessed.id).await, before[1]);
}

#[tokio::test]
async fn what_is_old_goes_unless_it_or_its_class_is_in_use() {
    // Sweeps come a hundred times in that time.
    let server = TestServer::with(Config { expire_after: Some(Duration::from_secs(300)), ..Config::default() }).await;
    let (idle, watched) = (server.room(PENDULUM).await, server.room(PENDULUM).await);
    let (idle_class, busy_class) = (server.class(PENDULUM).await, server.class(PENDULUM).await);
    let gone = server.enrol(&idle_class, "Gone").await;
    let (present, absent) = (server.enrol(&busy_class, "Here").await, server.enrol(&busy_class, "Away").await);
    answer::<Value>(server.request(Method::PUT, "/api/v1/scenes/kept").body(PENDULUM)).await;
    let _connected = (server.join(&watched, "Ada").await, server.attend(&present.room, &present.key).await);
    server.sql(AGE).await;
    let fresh = server.room(PENDULUM).await;

    let exists = async |room: &str| server.store.room(room).await.unwrap().is_some();
    let mut looks = tokio::time::interval(Duration::from_millis(50));
    while exists(&idle.id).await || exists(&gone.room).await {
        looks.tick().await;
    }
    // The sweep's own statement, until it finds no more.
    while server.store.expire(&[], 1).await.unwrap() != [0, 0] {}
    for room in [&watched.id, &fresh.id, &present.room, &absent.room] {
        assert!(exists(room).await);
    }
    assert_eq!(server.store.class(&idle_class.id, 0).await.unwrap(), None);
    assert!(server.store.library_entry("kept").await.unwrap().is_some());
}
