//! Backups that are cut short.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::Duration;

use springroom::store::Store;
use springroom_tests::signal;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};

use crate::workdir::WorkDir;

fn files(workdir: &WorkDir) -> Vec<String> {
    let entries = std::fs::read_dir(workdir.0.path().join("copy")).into_iter().flatten();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

/// Returns once the backup has begun its file.
async fn begin_backup(workdir: &WorkDir) -> Child {
    let mut backup = workdir.command("backup copy").stderr(Stdio::piped()).spawn().unwrap();
    let mut tries = tokio::time::interval(Duration::from_millis(5));
    while files(workdir).is_empty() {
        assert_eq!(backup.try_wait().unwrap(), None);
        tries.tick().await;
    }
    backup
}

#[tokio::test]
async fn a_stopped_backup_leaves_nothing_and_the_next_clears_up_after_a_killed_one() {
    let workdir = WorkDir::new();
    let data = workdir.0.path().join("data");
    Store::open(&data).await.unwrap().close().await;
    // A backup waits for as long as this connection is open.
    let block = async || {
        let mut blocker = SqliteConnectOptions::new().filename(data.join(Store::FILE)).connect().await.unwrap();
        sqlx::raw_sql("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE").execute(&mut blocker).await.unwrap();
        blocker
    };

    let blocker = block().await;
    let mut stopped = begin_backup(&workdir).await;
    assert!(workdir.run("backup copy").err.contains("another backup is being written"));
    signal(&stopped, "TERM");
    let mut said = BufReader::new(stopped.stderr.take().unwrap()).lines();
    assert_eq!(said.next().unwrap().unwrap(), "Stopping the backup.");
    blocker.close().await.unwrap();
    assert_eq!(stopped.wait().unwrap().code(), Some(1));
    assert!(!workdir.0.path().join("copy").exists());

    let blocker = block().await;
    let mut killed = begin_backup(&workdir).await;
    killed.kill().unwrap();
    killed.wait().unwrap();
    blocker.close().await.unwrap();
    workdir.write(&format!("copy/springroom.{}.partial-journal", killed.id()), "");
    assert!(workdir.run("serve --listen 127.0.0.1:0 --data copy").err.contains("a backup that was never finished"));
    assert_eq!(workdir.run("backup copy").status, 0);
    assert_eq!(files(&workdir), [Store::FILE]);
}
