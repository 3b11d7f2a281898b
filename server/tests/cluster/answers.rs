//! A class's answers on PostgreSQL, through any node.

use std::cell::Cell;
use std::collections::BTreeSet;

use futures_util::FutureExt;
use futures_util::future::join_all;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use springroom_protocol::{AnswerList, Event, NewClass, Place};
use springroom_tests::{Postgres, answer};

use crate::harness::Node;

const LESSON: &str = r#"{"pages": [{"questions": [
    {"id": "q30", "type": "number", "prompt": "How many?", "answer": 1},
    {"id": "q300", "type": "number", "prompt": "And now?", "answer": 1}]}]}"#;

/// How many statements in `log` name the class, and their bytes with their parameters. The nodes' polls are left out.
fn cost(log: &str, class: &str) -> [usize; 2] {
    let statements = log.split(" LOG: ").filter(|entry| entry.contains(class) && !entry.contains("string_to_array"));
    statements.fold([0, 0], |[count, bytes], entry| [count + 1, bytes + entry.len()])
}

#[tokio::test(flavor = "multi_thread")]
async fn three_hundred_answers_through_two_nodes_cost_ten_times_what_thirty_do_and_a_reader_misses_none() {
    let postgres = Postgres::new().await;
    let logged = sqlx::raw_sql("ALTER DATABASE postgres SET log_statement = 'all'");
    logged.execute(&mut postgres.connect().await).await.unwrap();
    let nodes = [(); 2].map(|()| Node::start(&["--database", &postgres.url(), "--lease", "60"]));
    let http = reqwest::Client::builder().no_proxy().build().unwrap();
    let request = |node: usize, method, route: &str| {
        http.request(method, format!("http://{}/api/v1/classes{route}", nodes[node % 2].address))
    };
    let class: NewClass = answer(request(0, Method::POST, "").body(LESSON)).await;
    let in_class = |node, key: &str, method, route: &str| -> RequestBuilder {
        request(node, method, &format!("/{}{route}", class.id)).bearer_auth(key)
    };
    answer::<Value>(in_class(0, &class.key, Method::PATCH, "").json(&json!({"group_size": 0}))).await;

    let mut pupils: Vec<Place> = Vec::new();
    let mut costs = Vec::new();
    for size in [30, 300] {
        while pupils.len() < size {
            let joining = json!({"code": class.code, "name": format!("No. {}", pupils.len())});
            pupils.push(answer(request(0, Method::POST, "/join").json(&joining)).await);
        }
        let route = format!("/answers/q{size}");
        let give_all = |value: u32| {
            let requests =
                pupils.iter().enumerate().map(|(node, pupil)| in_class(node, &pupil.key, Method::PUT, &route));
            join_all(
                requests
                    .map(move |it| answer::<Value>(it.header("idempotency-key", value).json(&json!({"value": value})))),
            )
        };
        // A reader who follows the changes while both nodes commit must end up with every one.
        let is_over = Cell::new(false);
        let follow = async {
            let (mut seen, mut version) = (BTreeSet::new(), 0);
            loop {
                let is_last = is_over.get();
                let changes = in_class(1, &class.key, Method::GET, &format!("/answers?since={version}"));
                let list: AnswerList = answer(changes).await;
                seen.extend(list.answers.iter().filter(|it| route.ends_with(&it.question)).map(|it| it.pupil));
                version = list.version;
                if is_last {
                    return seen.len();
                }
            }
        };
        assert_eq!(tokio::join!(give_all(0).map(|_| is_over.set(true)), follow).1, size);
        let before = postgres.log().len();
        assert!(give_all(1).await.iter().all(|given| given["right"] == true && given["tries"] == 2));
        costs.push(cost(&postgres.log()[before..], &class.id));
    }
    assert!(costs[0][0] >= 30 && (0..2).all(|kind| costs[1][kind] < 11 * costs[0][kind]), "{costs:?}");

    // Whichever node has the pupil's session, one of the marks is made on the other.
    let mut pupil = nodes[0].join(&pupils[0].room, &pupils[0].key).await;
    let news = |events: &[Event]| events.iter().filter(|event| matches!(event, Event::Answers(_))).count();
    for node in 0..2 {
        pupil.until(|mirror| news(&mirror.events) == 1 + node).await;
        let mark = in_class(node, &class.key, Method::PUT, "/marks/1/q30").json(&json!({"right": node == 0}));
        answer::<Value>(mark).await;
    }
    pupil.until(|mirror| news(&mirror.events) == 3).await;
    answer::<Value>(in_class(0, &pupils[0].key, Method::PUT, "/help").json(&json!({"wanted": true}))).await;
    answer::<Value>(in_class(0, &class.key, Method::PUT, "/shown").json(&json!({"question": "q30"}))).await;
    let progress: Value = answer(in_class(1, &class.key, Method::GET, "/progress")).await;
    assert_eq!([&progress["pupils"][0]["stuck"], &progress["shown"]], ["asked", "q30"]);
    let shown: Value = answer(in_class(1, &pupils[1].key, Method::GET, "/shown")).await;
    assert_eq!(shown["values"], json!(vec![1; 30]));
    let own: AnswerList = answer(in_class(1, &pupils[0].key, Method::GET, "/answers")).await;
    assert_eq!(own.answers.iter().map(|it| it.right).collect::<Vec<_>>(), [Some(false), Some(true)]);
}
