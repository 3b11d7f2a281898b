//! Nodes and the database fail under continuous edits. `--nocapture` shows how long each recovery took.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Instant;

use reqwest::Method;
use serde_json::json;
use springroom::store::Store;
use springroom_protocol::{Code, Scene};
use springroom_tests::{PENDULUM, answer, signal};

use crate::harness::{TestCluster, until};
use crate::writers::Writer;

/// Waits until every writer has had an edit acknowledged that it sent after now.
async fn all_writers_resume(writers: &[Arc<Writer>], after: &str) {
    let began = Instant::now();
    let counts = writers.iter().map(|it| it.acknowledged.load(SeqCst)).collect::<Vec<_>>();
    let resumed = || writers.iter().zip(&counts).all(|(writer, count)| writer.acknowledged.load(SeqCst) > count + 1);
    until(after, async || resumed().then_some(())).await;
    println!("all writers went on {:.2?} after {after}", began.elapsed());
}

#[tokio::test(flavor = "multi_thread")]
async fn no_acknowledged_edit_is_lost_or_doubled_and_no_room_has_two_writers() {
    let mut cluster = TestCluster::new(Store::LEASE.as_secs()).await;
    let mut rooms = Vec::new();
    let mut writers = Vec::new();
    let mut tasks = Vec::new();
    for _ in 0..3 {
        let room = cluster.room(PENDULUM).await;
        let play = cluster.nodes[0].request(Method::POST, &format!("/rooms/{}/commands", room.id));
        until("a room to run", async || {
            let play = play.try_clone()?.bearer_auth(&room.keys.edit).json(&json!([{"type": "play"}]));
            play.send().await.unwrap().error_for_status().ok()
        })
        .await;
        for (writer, task) in (0..3).map(|lane| Writer::start(&room, lane, cluster.balancer.clone())) {
            writers.push(writer);
            tasks.push(task);
        }
        rooms.push(room);
    }
    all_writers_resume(&writers, "the start").await;
    let room = &rooms[0];

    let owner = until("an owner", async || cluster.owner(&room.id).await).await;
    cluster.nodes[owner].process.kill().unwrap();
    all_writers_resume(&writers, "kill -9").await;
    cluster.start(owner).await;

    let owner = until("an owner", async || cluster.owner(&room.id).await).await;
    let mut stranded = cluster.nodes[owner].join(&room.id, &room.keys.edit).await;
    signal(&cluster.nodes[owner].process, "STOP");
    all_writers_resume(&writers, "SIGSTOP").await;
    stranded.send(json!({"type": "reset"})).await;
    signal(&cluster.nodes[owner].process, "CONT");
    stranded.closed().await;
    assert!(stranded.mirror.answers.values().all(Result::is_err), "a node that was replaced acknowledged an edit");
    until("the node to come back", async || cluster.is_live(owner).await.then_some(())).await;
    all_writers_resume(&writers, "SIGCONT").await;

    for index in 0..3 {
        cluster.nodes[index].terminate().await;
        all_writers_resume(&writers, "SIGTERM").await;
        cluster.start(index).await;
    }

    cluster.postgres.stop();
    let refusals: Vec<_> = writers.iter().map(|writer| writer.refused.load(SeqCst)).collect();
    let told = || writers.iter().zip(&refusals).any(|(writer, &count)| writer.refused.load(SeqCst) > count);
    until("a refusal", async || told().then_some(())).await;
    // Even the node that ran the room cannot confirm that it still owns it, so it must refuse every command.
    for node in &cluster.nodes {
        for commands in [json!([{"type": "reset"}]), json!([])] {
            let edit = node.request(Method::POST, &format!("/rooms/{}/commands", room.id)).bearer_auth(&room.keys.edit);
            assert_eq!(springroom_tests::refusal(edit.json(&commands)).await, Code::Unavailable);
        }
    }
    cluster.postgres.start().await;
    all_writers_resume(&writers, "the database came back").await;

    writers.iter().for_each(|writer| writer.done.store(true, SeqCst));
    for task in tasks {
        task.await.unwrap();
    }
    // Read from the database alone, by a node that has seen none of it.
    for node in &mut cluster.nodes {
        node.terminate().await;
    }
    cluster.start(0).await;
    for writer in &writers {
        let download = cluster.nodes[0].request(Method::GET, &format!("/rooms/{}/scene.json", writer.room.id));
        let scene: Scene = answer(download.bearer_auth(&writer.room.keys.view)).await;
        let nails = scene.masses().filter(|mass| mass.fixed && mass.y == writer.lane as f64).map(|mass| mass.x as u64);
        assert_eq!(nails.collect::<Vec<_>>(), (1..=writer.acknowledged.load(SeqCst)).collect::<Vec<_>>());
    }
    assert!(cluster.audit().await >= 4, "a room moved at each fault");
}
