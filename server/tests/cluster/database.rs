//! Databases as operators have them: behind a pooler or a failing network, with other defaults, and with TLS.

use std::process::Command;
use std::time::Duration;

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};
use springroom::store::Store;
use springroom_protocol::Code;
use springroom_protocol::http::NewRoom;
use springroom_tests::{PENDULUM, Postgres, answer, refusal};

use crate::harness::{Node, until};
use crate::proxy::Proxy;

async fn until_readyz_is(node: &Node, status: u16) {
    let http = reqwest::Client::builder().no_proxy().build().unwrap();
    let ask = || http.get(format!("http://{}/readyz", node.address)).send();
    until(&format!("/readyz to be {status}"), async || (ask().await.unwrap().status() == status).then_some(())).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_node_works_through_a_pooler_and_replaces_connections_that_go_silent() {
    let postgres = Postgres::new().await;
    let proxy = Proxy::to(&postgres).await;
    let arguments = ["--database".to_owned(), proxy.url.clone()];
    let start = move || Node::start(&[&arguments[0], &arguments[1], "--lease", "1"]);
    let node = tokio::task::spawn_blocking(start).await.unwrap();
    let create = async || node.request(Method::POST, "/rooms").body(PENDULUM).send().await.ok()?.json().await.ok();
    let NewRoom { id, keys, .. } = until("a room", create).await;

    // Only a renewal holds the node's address, so everything else is still answered.
    proxy.silence(Some(format!("http://{}", node.address).leak()));
    until_readyz_is(&node, 503).await;
    until("renewals on new connections", async || (proxy.silenced() > 1).then_some(())).await;
    proxy.silence(None);
    until_readyz_is(&node, 200).await;

    // More requests than the pool has connections, each of which hangs in the middle of a statement.
    proxy.silence(Some(id.clone().leak()));
    let edit = || {
        let request = node.request(Method::POST, &format!("/rooms/{id}/commands")).bearer_auth(&keys.edit);
        request.json(&json!([{"type": "add_mass", "x": 1, "y": 2}]))
    };
    assert_eq!(join_all((0..10).map(|_| refusal(edit()))).await, [Code::Unavailable; 10]);
    proxy.silence(None);
    until("an edit", async || edit().send().await.unwrap().error_for_status().ok()).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn other_defaults_and_checksums_of_crlf_files_do_no_harm() {
    let postgres = Postgres::new().await;
    let mut database = postgres.connect().await;
    let strict = "ALTER DATABASE postgres SET default_transaction_isolation = 'serializable'";
    sqlx::raw_sql(strict).execute(&mut database).await.unwrap();
    let url = postgres.url();
    let connect = async || Store::connect(&url, Duration::from_secs(600)).await.unwrap();
    tokio::join!(connect(), connect());

    let crlf = include_str!("../../migrations/postgres/0001_rooms.sql").replace('\n', "\r\n");
    let record = sqlx::query("UPDATE _sqlx_migrations SET checksum = sha384($1) WHERE version = 1");
    record.bind(crlf.as_bytes()).execute(&mut database).await.unwrap();
    let node = Node::start(&["--database", &url, "--lease", "600"]);

    let NewRoom { id, keys, .. } = answer(node.request(Method::POST, "/rooms").body(PENDULUM)).await;
    let name_a_version = |number| {
        let request = node.request(Method::POST, &format!("/rooms/{id}/versions")).bearer_auth(&keys.edit);
        answer::<Value>(request.json(&json!({"name": format!("Version {number}")})))
    };
    let mut numbers: Vec<_> =
        join_all((0..12).map(name_a_version)).await.iter().map(|it| it["number"].as_u64()).collect();
    numbers.sort();
    assert!(numbers.into_iter().eq((1..=12).map(Some)));
}

#[tokio::test]
async fn with_a_root_certificate_sslmode_require_checks_the_server() {
    let folder = tempfile::tempdir().unwrap();
    let certify = |name: &str, more: &str| {
        let words = format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} -keyout {name}.key -out {name}.crt {more}"
        );
        let made = Command::new("openssl").args(words.split_whitespace()).current_dir(&folder).output().unwrap();
        assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
    };
    certify("ours", "");
    certify("other", "");
    certify(
        "server",
        "-CA ours.crt -CAkey ours.key -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:db.test",
    );
    let postgres = Postgres::with_tls(folder.path()).await;

    for (mode, root, refused) in [
        ("require", "ours.crt", None),
        ("require", "", None),
        ("require", "other.crt", Some("UnknownIssuer")),
        ("require", "system", Some("UnknownIssuer")),
        ("require", "missing.crt", Some("cannot read sslrootcert")),
        ("verify-full", "ours.crt", Some("not valid for name")),
    ] {
        let root = if root.ends_with(".crt") { folder.path().join(root) } else { root.into() };
        let url = format!("{}?sslmode={mode}&sslrootcert={}", postgres.tcp_url(), root.display());
        match (Store::connect(&url, Duration::from_secs(600)).await, refused) {
            (Ok(store), None) => store.close().await,
            (Err(error), Some(cause)) if error.to_string().contains(cause) => {}
            (result, _) => panic!("{url}: {:?}", result.err()),
        }
    }
}
