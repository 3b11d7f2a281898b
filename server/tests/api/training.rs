//! Training a creature over HTTP.

use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use springroom::Config;
use springroom_protocol::{Code, Training, TrainingState};
use springroom_tests::{TestRoom, TestServer, answer, quick_walker, refusal};

/// No test waits for so many.
const ENDLESS: u32 = 10_000;

fn start(server: &TestServer, room: &TestRoom, trials: u32) -> RequestBuilder {
    server.to_room(room, Method::POST, "training").json(&json!({"trials": trials, "towards": "left"}))
}

async fn until(server: &TestServer, room: &TestRoom, condition: impl Fn(&Training) -> bool) -> Training {
    watch(|| server.to_room(room, Method::GET, "training"), condition).await
}

async fn watch(request: impl Fn() -> RequestBuilder, condition: impl Fn(&Training) -> bool) -> Training {
    loop {
        let training = answer(request()).await;
        if condition(&training) {
            return training;
        }
        assert_eq!(training.state, TrainingState::Running, "{training:?}");
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
}

fn has_gained(training: &Training) -> bool {
    training.best > training.first + 10.0
}

async fn stop(server: &TestServer, room: &TestRoom) -> Training {
    answer(server.to_room(room, Method::DELETE, "training")).await
}

#[tokio::test]
async fn a_training_shares_the_queue_and_stops_with_its_best_as_one_edit() {
    let server = TestServer::with(Config { most_trainings: 1, ..Config::default() }).await;
    let (room, other) = (server.room(&quick_walker()).await, server.room(&quick_walker()).await);
    let before = server.download(&room).await;
    assert_eq!(stop(&server, &room).await.state, TrainingState::None);

    // The second request is a repeat, as after a lost answer.
    for _ in 0..2 {
        assert_eq!(answer::<Training>(start(&server, &room, ENDLESS)).await.state, TrainingState::Running);
    }
    assert_eq!(refusal(start(&server, &room, 5)).await, Code::Conflict);
    assert_eq!(refusal(start(&server, &other, 5)).await, Code::TooFast);
    answer::<Value>(server.to_room(&other, Method::POST, "run?time=1")).await;
    until(&server, &room, has_gained).await;
    assert_eq!(server.download(&room).await, before);

    let stopped = stop(&server, &room).await;
    assert!(stopped.state == TrainingState::Applied && stopped.trials_done < ENDLESS, "{stopped:?}");
    assert_eq!(stop(&server, &room).await, stopped);
    assert_ne!(server.download(&room).await, before);
    assert_eq!(server.commands(&room, json!([{"type": "undo"}])).await.0, 200);
    assert_eq!(server.download(&room).await, before);

    answer::<Training>(start(&server, &other, 5)).await;
    assert_eq!(until(&server, &other, |it| it.state != TrainingState::Running).await.trials_done, 5);
}

#[tokio::test]
async fn a_training_changes_nothing_if_its_muscles_or_its_rights_have_gone() {
    let server = TestServer::start().await;
    let room = server.room(&quick_walker()).await;
    answer::<Training>(start(&server, &room, ENDLESS)).await;
    until(&server, &room, has_gained).await;
    server.commands(&room, json!([{"type": "delete", "ids": [6]}])).await;
    let before = server.download(&room).await;
    assert!(stop(&server, &room).await.message.unwrap().contains("was deleted"));
    assert_eq!(server.download(&room).await, before);

    let class = server.class(&quick_walker()).await;
    let place = server.enrol(&class, "Ada").await;
    let ask =
        |method, key: &str| server.request(method, &format!("/api/v1/rooms/{}/training", place.room)).bearer_auth(key);
    answer::<Training>(ask(Method::POST, &place.key).json(&json!({"trials": ENDLESS, "towards": "left"}))).await;
    watch(|| ask(Method::GET, &place.key), has_gained).await;
    server.set_rules(&class, json!({"rights": "play"})).await;
    assert_eq!(answer::<Training>(ask(Method::DELETE, &class.key)).await.state, TrainingState::Failed);
}

#[tokio::test]
async fn only_a_host_trains_beside_a_hidden_value_and_only_within_the_limit() {
    let server = TestServer::with(Config { training_work: 10_000_000, ..Config::default() }).await;
    let room = server.room(&quick_walker().replace("wave_speed 0.2", "wave_speed 0.0001\n+scene hide_gravity 1")).await;
    let ask = |key: &str| {
        server.request(Method::POST, &format!("/api/v1/rooms/{}/training", room.id)).bearer_auth(key).body("{}")
    };
    assert_eq!(refusal(ask(&room.keys.edit)).await, Code::Locked);
    assert_eq!(refusal(ask(&room.keys.host)).await, Code::Limit);
}
