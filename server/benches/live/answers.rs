//! How long a class takes to answer a question all at once, at two sizes and on both databases.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use serde_json::{Value, json};
use springroom_protocol::{NewClass, Place};
use springroom_tests::{Client, answer};
use tempfile::TempDir;

use crate::process::Process;

const LESSON: &str = r#"{"pages": [{"scene": {"masses": [{"mass": 2, "hide_mass": true}]}, "questions": [
    {"id": "stated", "type": "number", "prompt": "How long?", "answer": 1.73},
    {"id": "hidden", "type": "number", "prompt": "How heavy?", "hidden": 0}]}]}"#;
const QUESTIONS: [&str; 2] = ["stated", "hidden"];
const ROUNDS: usize = 9;

/// For each question, the median time until every pupil's answer is stored. Each is connected to a room of their own.
async fn measure(server: &Process, size: usize) -> Vec<Duration> {
    let root = format!("http://{}/api/v1/classes", server.address);
    let class: NewClass = answer(server.http.post(&root).body(LESSON)).await;
    let mut pupils: Vec<Place> = Vec::new();
    for number in 0..size {
        let joining = json!({"code": class.code, "name": format!("No. {number}")});
        pupils.push(answer(server.http.post(format!("{root}/join")).json(&joining)).await);
    }
    let mut sessions = tokio::task::JoinSet::new();
    for pupil in &pupils {
        let mut client = Client::connect(&format!("ws://{}/api/v1/rooms/{}/ws", server.address, pupil.room)).await;
        client.say(json!({"type": "hello", "protocol": 1, "key": pupil.key})).await;
        client.until(|mirror| mirror.class.is_some()).await;
        sessions.spawn(async move { while client.receive().await {} });
    }
    let mut medians = Vec::new();
    for question in QUESTIONS {
        let mut times = Vec::new();
        for round in 0..ROUNDS {
            let give = |pupil: &Place| {
                let put = server.http.put(format!("{root}/{}/answers/{question}", class.id)).bearer_auth(&pupil.key);
                answer::<Value>(put.header("idempotency-key", round).json(&json!({"value": round})))
            };
            let began = Instant::now();
            join_all(pupils.iter().map(give)).await;
            times.push(began.elapsed());
        }
        times.sort();
        medians.push(times[ROUNDS / 2]);
    }
    medians
}

async fn compare(database: &str, server: Process) {
    let (few, many) = (measure(&server, 30).await, measure(&server, 300).await);
    for ((question, few), many) in QUESTIONS.into_iter().zip(few).zip(many) {
        let ratio = many.div_duration_f64(few);
        println!("{database}, a {question} answer: 30 pupils {few:.1?}, 300 pupils {many:.1?}, {ratio:.1} times");
    }
}

pub async fn report() {
    compare("SQLite", Process::springroom()).await;
    #[cfg(unix)]
    {
        let postgres = springroom_tests::Postgres::new().await;
        let mut command = Command::new(env!("CARGO_BIN_EXE_springroom"));
        command.args(["--listen", "127.0.0.1:0", "--database", &postgres.url()]).stderr(Stdio::null());
        compare("PostgreSQL", Process::start(&mut command, TempDir::new().unwrap())).await;
    }
}
