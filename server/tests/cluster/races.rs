//! A class's machines are collected from rooms on all nodes.

use reqwest::Method;
use serde_json::json;
use springroom_protocol::{ClassRace, NewClass, Place};
use springroom_tests::{TRACK, answer, cart};

use crate::harness::TestCluster;

#[tokio::test(flavor = "multi_thread")]
async fn any_node_collects_the_machines_that_others_run() {
    let cluster = TestCluster::new(2).await;
    let class: NewClass = answer(cluster.nodes[0].request(Method::POST, "/classes").body(cart(90.0, true))).await;
    let mut pupils = Vec::new();
    for name in ["Ada", "Ben"] {
        let joining = cluster.nodes[0].request(Method::POST, "/classes/join");
        let place: Place = answer(joining.json(&json!({"code": class.code, "name": name}))).await;
        pupils.push(cluster.nodes[0].join(&place.room, &place.key).await);
    }
    pupils[1].command(json!({"type": "reset"})).await.unwrap();
    for node in &cluster.nodes {
        let collect = node.request(Method::POST, &format!("/classes/{}/race", class.id)).bearer_auth(&class.key);
        let race: ClassRace = answer(collect.body(TRACK)).await;
        assert_eq!((race.entered, race.left_out[0].name.as_str()), (vec!["Ada".to_owned()], "Ben"));
    }
}
