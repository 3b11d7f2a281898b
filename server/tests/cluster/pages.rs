//! A lesson's pages, turned through nodes that do not run the room.

use reqwest::Method;
use serde_json::{Value, json};
use springroom_protocol::{Event, LessonNews, NewClass, Place, Scene};
use springroom_tests::{PENDULUM, answer};

use crate::harness::{TestCluster, until};

#[tokio::test(flavor = "multi_thread")]
async fn work_that_one_node_put_aside_is_found_on_another_with_the_values_set_since() {
    let mut cluster = TestCluster::new(2).await;
    let mystery = json!({"masses": [{"mass": 5, "hide_mass": true}]});
    let lesson = json!({"pages": [{"scene": mystery}, {"scene": PENDULUM}]});
    let class: NewClass = answer(cluster.nodes[0].request(Method::POST, "/classes").json(&lesson)).await;
    let joining = cluster.nodes[1].request(Method::POST, "/classes/join");
    let place: Place = answer(joining.json(&json!({"code": class.code, "name": "Sam"}))).await;
    let mut client = cluster.nodes[2].join(&place.room, &place.key).await;
    client.command(json!({"type": "add_mass", "x": 9, "y": 9})).await.unwrap();
    let owner = until("an owner", async || cluster.owner(&place.room).await).await;
    let (other, route) = ((owner + 1) % 3, |rest: &str| format!("/classes/{}{rest}", class.id));

    let turn = cluster.nodes[other].request(Method::PUT, &route("/page")).bearer_auth(&place.key);
    answer::<LessonNews>(turn.json(&json!({"page": 1}))).await;
    let is_turned = |event: &Event| matches!(event, Event::Lesson(news) if news.page == Some(1));
    client.until(|mirror| mirror.count(is_turned) == 1).await;
    cluster.nodes[owner].terminate().await;

    let teacher = |method, route: &str| cluster.nodes[other].request(method, route).bearer_auth(&class.key);
    answer::<Value>(teacher(Method::POST, &route("/hidden")).json(&json!({"type": "set", "index": 0, "value": 7})))
        .await;
    answer::<Value>(teacher(Method::PUT, &route("/pace")).json(&json!({"open": {"first": 0, "last": 0}}))).await;
    let scene_route = format!("/rooms/{}/scene.json", place.room);
    let is_back =
        async || Some(answer::<Scene>(teacher(Method::GET, &scene_route)).await).filter(Scene::hides_anything);
    let scene = until("the first page", is_back).await;
    assert_eq!((scene.size(), scene.secrets()[0].value), (2, 7.0));
    cluster.audit().await;
}
