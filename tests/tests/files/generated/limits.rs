//! Generates `limits.js`: the server's fixed limits and lists that the client needs. The limits that an operator can
//! set reach the client in `welcome` instead.
//!
//! Each value is measured through a public interface, so the client gets the limit that is really enforced.

use reqwest::Method;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use springroom_protocol::{Code, Id, LessonLimits, ObjectKind, Presence, Quantity, Role, typescript};
use springroom_tests::{PENDULUM, TestServer};

/// Above any of the limits that are searched for.
const TOO_MANY: usize = 4096;

/// The largest count that `accepts`, by bisection.
async fn largest(mut accepts: impl AsyncFnMut(usize) -> bool) -> usize {
    let (mut accepted, mut refused) = (1, TOO_MANY);
    assert!(accepts(accepted).await && !accepts(refused).await, "the limit is not between 1 and {TOO_MANY}");
    while refused - accepted > 1 {
        let count = accepted.midpoint(refused);
        if accepts(count).await {
            accepted = count;
        } else {
            refused = count;
        }
    }
    accepted
}

fn max_shown_selection() -> usize {
    let sent = serde_json::from_value(json!({"selection": Vec::from_iter((1..=TOO_MANY as u64).map(Id))})).unwrap();
    let mut shown = Presence::default();
    shown.update(&sent);
    let count = shown.selection.unwrap().len();
    assert!(count < TOO_MANY, "the selection was not cut short");
    count
}

/// The longest `list` of a `measure` that is taken, when `item` makes its items.
async fn max_measured(server: &TestServer, list: &str, item: fn(usize) -> Value) -> usize {
    let mut client = server.join(&server.room(PENDULUM).await, "Ada").await;
    largest(async |count| {
        client.say(json!({"type": "measure", list: Vec::from_iter((1..=count).map(item))})).await;
        // A refusal of the `measure` comes before the answer to a later command.
        client.command(json!({"type": "pause"})).await.unwrap();
        client.mirror.complaints.pop().inspect(|refusal| assert_eq!(refusal.code, Code::Limit)).is_none()
    })
    .await
}

async fn max_scene_name_length(server: &TestServer) -> usize {
    largest(async |length| {
        let request = server.request(Method::PUT, &format!("/api/v1/scenes/{}", "a".repeat(length)));
        let status = request.body(PENDULUM).send().await.unwrap().status();
        assert!(status.is_success() || status == Code::BadValue.status(), "{status}");
        status.is_success()
    })
    .await
}

async fn max_class_name_length(server: &TestServer) -> usize {
    let class = server.class("").await;
    largest(async |length| {
        let request = server.to_class(&class, Method::PUT, "/name").json(&json!({"name": "a".repeat(length)}));
        request.send().await.unwrap().status().is_success()
    })
    .await
}

/// Every variant of an enum, read from the union of strings that is its TypeScript type.
fn variants<T: DeserializeOwned>(name: &str) -> Vec<T> {
    let types = typescript::types();
    let (_, declaration) = types.split_once(&format!("export type {name} =")).unwrap();
    let (union, _) = declaration.split_once(';').unwrap();
    union.split('|').map(|variant| serde_json::from_str(variant).unwrap()).collect()
}

/// The server masks a hidden value with its property's default.
fn hidden_stand_ins() -> Value {
    let of_kind = |kind: &ObjectKind| {
        let hideable = kind.default_object().entries().into_iter().filter(|(_, row, _)| row.hidden_by.is_some());
        let defaults: Map<_, _> = hideable.map(|(_, row, default)| (row.name.to_owned(), json!(default))).collect();
        (kind.name(), defaults)
    };
    ObjectKind::ALL.iter().map(of_kind).collect()
}

pub async fn module() -> String {
    let server = TestServer::start().await;
    let mut roles = variants::<Role>("Role");
    roles.sort();
    let mut withheld = variants::<Quantity>("Quantity");
    withheld.retain(|quantity| quantity.is_telling());

    let constants = [
        (
            "MAX_SHOWN_SELECTION",
            "The most ids of a selection that other members are shown.",
            json!(max_shown_selection()),
        ),
        (
            "MAX_ARROWS",
            "The most masses that one member can have arrows measured for.",
            json!(max_measured(&server, "arrows", Value::from).await),
        ),
        (
            "MAX_PROBES",
            "The most probes that one member can have measured.",
            json!(max_measured(&server, "probes", |id| json!({"quantity": "x", "id": id})).await),
        ),
        ("MAX_SCENE_NAME_LENGTH", "For a scene in the library.", json!(max_scene_name_length(&server).await)),
        ("MAX_CLASS_NAME_LENGTH", "In characters.", json!(max_class_name_length(&server).await)),
        ("ROLES", "From the least to the most. Each may do all that the one before it may.", json!(roles)),
        ("WITHHELD_QUANTITIES", "Only a host can measure these in a scene that hides a value.", json!(withheld)),
        ("HIDDEN_STAND_INS", "What takes the place of a hidden value, by kind and property.", hidden_stand_ins()),
        (
            "LESSON_LIMITS",
            "The most that a lesson may hold. Text is counted in characters.",
            json!(LessonLimits::FIXED),
        ),
    ];
    let mut text =
        "// Generated from the server. To renew: UPDATE=1 cargo test -p springroom-tests generated\n".to_owned();
    for (name, comment, value) in constants {
        text += &format!("\n/** {comment} */\nexport const {name} = {value};\n");
    }
    text
}
