//! A data folder that a release left when it was killed opens whole.
//!
//! Nothing here depends on today's date: rooms expire only with `--expire-after`, and a timeline is trimmed by its
//! room's own clock, which stands still while the room is not in use.

use std::fs;

use tempfile::TempDir;

use crate::release::Release;
use crate::replay::replay;
use crate::server::Server;

fn unpack(release: &Release) -> TempDir {
    let data = TempDir::new().unwrap();
    for name in release.list("data") {
        let file = data.path().join(name.strip_suffix(".gz").unwrap());
        fs::write(file, release.bytes(&format!("data/{name}"))).unwrap();
    }
    data
}

async fn compare_answers(release: &Release, server: &Server) -> Result<(), String> {
    replay(release, &release.text("data.jsonl.gz"), server).await
}

#[tokio::test]
async fn it_opens_whole_on_sqlite() {
    for release in Release::all() {
        let outcome = compare_answers(&release, &Server::start(unpack(&release), &[])).await;
        outcome.unwrap_or_else(|difference| panic!("data.jsonl.gz of {difference}"));
    }
}

#[cfg(unix)]
#[tokio::test]
async fn it_opens_whole_after_a_copy_to_postgresql() {
    for release in Release::all() {
        let (postgres, data) = (springroom_tests::Postgres::new().await, unpack(&release));
        let mut copy = crate::server::springroom();
        let copied = copy.args(["copy", "--database", &postgres.url(), "--data"]).arg(data.path()).output().unwrap();
        assert!(copied.status.success(), "{}", String::from_utf8_lossy(&copied.stderr));

        // A long lease, so that a busy machine does not cost the node its rooms.
        let server = Server::start(TempDir::new().unwrap(), &["--database", &postgres.url(), "--lease", "600"]);
        let outcome = compare_answers(&release, &server).await;
        outcome.unwrap_or_else(|difference| panic!("data.jsonl.gz of {difference}"));
    }
}

#[tokio::test]
async fn losing_the_write_ahead_log_fails_the_replay() {
    let release = Release::first();
    let data = unpack(&release);
    fs::remove_file(data.path().join("springroom.sqlite-wal")).unwrap();
    let difference = compare_answers(&release, &Server::start(data, &[])).await.unwrap_err();
    assert!(difference.contains(" was "), "{difference}");
}
