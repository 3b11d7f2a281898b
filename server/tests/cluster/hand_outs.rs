//! A node dies during a hand-out to rooms on all nodes.

use reqwest::Method;
use serde_json::json;
use springroom_protocol::{ClassReport, NewClass, Place, Timeline};
use springroom_tests::{PENDULUM, answer};

use crate::harness::{TestCluster, until};

#[tokio::test(flavor = "multi_thread")]
async fn another_node_finishes_a_hand_out_and_no_room_gets_it_twice() {
    let mut cluster = TestCluster::new(2).await;
    let class: NewClass = answer(cluster.nodes[1].request(Method::POST, "/classes").body(PENDULUM)).await;
    let mut pupils = Vec::new();
    for _ in 0..6 {
        let joining = cluster.nodes[1].request(Method::POST, "/classes/join");
        let place: Place = answer(joining.json(&json!({"code": class.code, "name": "Sam"}))).await;
        let client = cluster.nodes[1].join(&place.room, &place.key).await;
        pupils.push((place, client));
    }
    // The first room's node will die, and cannot store that room until then.
    let doomed = until("an owner", async || cluster.owner(&pupils[0].0.room).await).await;
    let mut database = cluster.postgres.connect().await;
    sqlx::raw_sql("BEGIN").execute(&mut database).await.unwrap();
    let lock = sqlx::query("SELECT 1 FROM rooms WHERE id = $1 FOR UPDATE").bind(&pupils[0].0.room);
    lock.execute(&mut database).await.unwrap();

    let route = format!("/classes/{}", class.id);
    let hand_out = cluster.nodes[doomed].request(Method::PUT, &format!("{route}/scene.xsp")).bearer_auth(&class.key);
    let handing_out = tokio::spawn(hand_out.body("mass 1 5 5 0 0 1 1").send());
    pupils[1].1.until(|mirror| mirror.scene.size() == 1).await;
    cluster.nodes[doomed].process.kill().unwrap();
    _ = handing_out.await.unwrap();
    let survivor = &cluster.nodes[(doomed + 1) % 3];
    let waiting =
        async || answer::<ClassReport>(survivor.request(Method::GET, &route).bearer_auth(&class.key)).await.waiting;
    assert!(waiting().await.iter().any(|room| room.id == pupils[0].0.room));

    sqlx::raw_sql("ROLLBACK").execute(&mut database).await.unwrap();
    until("every room to catch up", async || waiting().await.is_empty().then_some(())).await;
    for (place, _) in &pupils {
        let history = survivor.request(Method::GET, &format!("/rooms/{}/history", place.room));
        let Timeline { versions, edits, .. } = answer(history.bearer_auth(&place.key)).await;
        assert_eq!((versions.len(), edits.len()), (1, 1));
        assert_eq!(survivor.join(&place.room, &place.key).await.mirror.scene.size(), 1);
    }
    cluster.audit().await;
}
