//! The limits on what is stored, on PostgreSQL.

use reqwest::Method;
use serde_json::{Value, json};
use springroom_protocol::http::{NewRoom, Problem};
use springroom_tests::{PENDULUM, Postgres, answer, scattered};

use crate::harness::{Node, until};

#[tokio::test]
async fn a_shared_store_is_full_by_what_it_holds_and_not_by_the_size_of_its_files() {
    let postgres = Postgres::new().await;
    let node = Node::start(&["--database", &postgres.url(), "--max-stored-bytes", "300000"]);
    let room: NewRoom = answer(node.request(Method::POST, "/rooms").body(scattered(1000))).await;
    answer::<Value>(node.request(Method::PUT, "/scenes/swing").body(PENDULUM)).await;
    let to_room =
        |method, route| node.request(method, &format!("/rooms/{}{route}", room.id)).bearer_auth(&room.keys.host);
    let refusal = until("a version is refused", async || {
        let response = to_room(Method::POST, "/versions").json(&json!({"name": "Kept"})).send().await.unwrap();
        Some(response).filter(|response| !response.status().is_success())
    });
    assert!(refusal.await.json::<Problem>().await.unwrap().detail.contains("--max-stored-bytes"));

    assert_eq!(to_room(Method::DELETE, "").send().await.unwrap().status(), 204);
    let create = || node.request(Method::POST, "/rooms").body(scattered(1000)).send();
    until("a new room is taken", async || create().await.unwrap().error_for_status().ok()).await;
}
