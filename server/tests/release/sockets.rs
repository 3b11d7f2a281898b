//! A socket client that was written against a release gets the same answers.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::release::Release;
use crate::replay::replay;
use crate::schema::Document;
use crate::server::Server;

#[tokio::test]
async fn the_transcripts_replay() {
    let server = Server::empty();
    for release in Release::all() {
        for name in release.list("sockets") {
            let outcome = replay(&release, &release.text(&format!("sockets/{name}")), &server).await;
            outcome.unwrap_or_else(|difference| panic!("{name} of {difference}"));
        }
    }
}

#[test]
fn the_transcripts_use_every_command() {
    for release in Release::all() {
        let transcript = release.text("sockets/websocket.jsonl");
        let steps = transcript.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let messages = steps.filter(|step| step["step"] == "send").map(|step| step["text"].as_str().unwrap().parse());
        let command = |message: Result<Value, _>| Some(message.unwrap()["command"]["type"].as_str()?.to_owned());
        let used: BTreeSet<_> = messages.filter_map(command).collect();
        let document = release.openapi();
        for variant in Document(&document).variants(&document["components"]["schemas"]["Command"]) {
            let name = variant.tag().unwrap();
            assert!(used.contains(name), "{} never sends {name}", release.version());
        }
    }
}

#[tokio::test]
async fn a_changed_answer_fails_the_replay() {
    let (release, server) = (Release::first(), Server::empty());
    for (name, old, new, difference) in [
        ("websocket", r#""result":{"id":1}"#, r#""result":{"id":2}"#, "/result/id was 2, and is 1"),
        ("websocket", r#""x":300.0,"#, r#""x":301.0,"#, "/changes/0/masses/0/x was 301.0, and is 300.0"),
        ("websocket", r#""last_seq":0,"#, r#""last_seq":0,"motto":"","#, "/motto is missing"),
        ("websocket", r#"{"type":"error","#, r#"{"type":"ack","#, "came in its place"),
        ("event-stream", r#""status":204"#, r#""status":200"#, "the status was 200, and is 204"),
    ] {
        let transcript = release.text(&format!("sockets/{name}.jsonl")).replacen(old, new, 1);
        let found = replay(&release, &transcript, &server).await.unwrap_err();
        assert!(found.contains(difference), "{found}");
    }
}
