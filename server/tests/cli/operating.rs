//! What an operator does with the real binary, and what it stands up to.

use std::io::Write;

use futures_util::SinkExt;
use serde_json::{Value, json};
use springroom_protocol::{Code, Place, SavedScene, Scene};
use springroom_tests::{PENDULUM, answer, refusal};

use crate::workdir::{FALLING, ServerProcess, WorkDir};

#[tokio::test]
async fn a_backup_made_under_edits_opens_whole() {
    let workdir = WorkDir::new();
    let server = ServerProcess::start(workdir.command("serve"));
    let room = server.room("").await;
    answer::<Value>(server.ask("PUT", "/scenes/swing").body(PENDULUM)).await;
    let mut ada = server.join(&room).await;
    let mut add_a_pair = async || {
        let add = json!({"type": "add_mass", "x": 1, "y": 2});
        ada.command(json!({"type": "batch", "commands": [add, add]})).await.unwrap();
    };
    add_a_pair().await;
    let mut backup = workdir.command("backup copies/monday").spawn().unwrap();
    while backup.try_wait().unwrap().is_none() {
        add_a_pair().await;
    }
    assert!(backup.wait().unwrap().success());

    let copy = ServerProcess::start(workdir.command("serve --data copies/monday"));
    let scene: Scene = answer(copy.to_room(&room, "GET", "/scene.json")).await;
    assert!(
        scene.size() >= 2
            && scene.size().is_multiple_of(2)
            && scene.masses().eq(ada.mirror.scene.masses().take(scene.size()))
    );
    assert_eq!(answer::<Scene>(copy.ask("GET", "/scenes/swing/scene.json")).await, springroom_tests::scene(PENDULUM));
    for (words, message) in
        [("backup copies/monday", "exists already"), ("backup x --data none", "no database in none")]
    {
        let finished = workdir.run(words);
        assert!(finished.status == 1 && finished.err.contains(message), "{}", finished.err);
    }
}

#[tokio::test]
async fn run_with_csv_writes_the_bytes_that_the_api_gives() {
    let workdir = WorkDir::new();
    let server = ServerProcess::start(workdir.command("serve"));
    for (flags, query) in [
        ("--time 1.01", "time=1.01"),
        (
            "--steps 80 --every 0.5 --probes vy:2,kinetic --dialect semicolon",
            "time=2&every=0.5&probes=vy:2,kinetic&dialect=semicolon",
        ),
    ] {
        let served = server.ask("POST", &format!("/run?format=csv&{query}")).body(FALLING).send().await.unwrap();
        let finished = workdir.run(&format!("run falling.xsp --csv {flags}"));
        assert!(
            finished.out.starts_with("time") && finished.out.lines().count() >= 6 && finished.err.is_empty(),
            "{}",
            finished.err
        );
        assert_eq!(finished.out, served.text().await.unwrap());
    }
}

#[cfg(unix)]
#[tokio::test]
async fn the_log_can_be_json_and_holds_no_key_of_any_kind() {
    const ADMIN_KEY: &str = "the-operators-own-key";
    let workdir = WorkDir::new();
    let mut server =
        ServerProcess::start(workdir.command(&format!("serve --log trace --log-format json --admin-key {ADMIN_KEY}")));
    let room = server.room(PENDULUM).await;
    let mut ada = server.join(&room).await;
    ada.command(json!({"type": "add_mass", "x": 1, "y": 2})).await.unwrap();
    let class: Value = answer(server.ask("POST", "/classes").bearer_auth(ADMIN_KEY)).await;
    let pupil: Place =
        answer(server.ask("POST", "/classes/join").json(&json!({"code": class["code"], "name": "Ben"}))).await;
    let saved: SavedScene = answer(server.ask("PUT", "/scenes/swing").body(PENDULUM)).await;
    let own = [ADMIN_KEY, ada.mirror.token(), class["key"].as_str().unwrap(), &pupil.key, saved.key.as_ref().unwrap()];
    let keys = [&own[..], &room.keys.by_role().map(|(_, key)| key)].concat();
    for key in &keys {
        refusal(server.ask("GET", &format!("/rooms/{key}?key={key}")).bearer_auth(key)).await;
        refusal(server.ask("GET", &format!("/rooms/{key}")).bearer_auth(key)).await;
        refusal(server.ask("GET", &format!("/{key}"))).await;
    }

    server.signal("TERM");
    let log = std::io::read_to_string(server.child.stderr.take().unwrap()).unwrap();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).expect(line)).collect();
    assert!(lines.iter().any(|line| line["route"] == "/api/v1/rooms/{id}" && line["status"] == 404), "{log}");
    assert!(lines.iter().any(|line| line["room"] == room.id) && keys.iter().all(|key| !log.contains(key)), "{log}");
    let help = workdir.command("--help").env("SPRINGROOM_ADMIN_KEY", ADMIN_KEY).output().unwrap().stdout;
    assert!(String::from_utf8(help).is_ok_and(|help| help.contains("--admin-key") && !help.contains(ADMIN_KEY)));
}

#[test]
fn the_manual_has_every_flag() {
    let manual = ["server", "cluster"].map(|page| format!("{}/../docs/{page}.md", env!("CARGO_MANIFEST_DIR")));
    let manual: String = manual.iter().filter_map(|page| std::fs::read_to_string(page).ok()).collect();
    for command in ["serve", "run", "backup"] {
        let help = WorkDir::new().run(&format!("{command} --help")).out;
        let flags = help.split(|c: char| !c.is_ascii_lowercase() && c != '-').filter(|word| word.starts_with("--"));
        let missing: Vec<_> = flags.filter(|flag| *flag != "--help" && !manual.contains(flag)).collect();
        assert!(help.contains("Usage") && missing.is_empty(), "{missing:?}");
    }
}

#[tokio::test]
async fn what_is_absurd_is_refused_or_slows_only_its_own_room() {
    let workdir = WorkDir::new();
    let server = ServerProcess::start(workdir.command("serve --max-scene-bytes 4000000"));
    let mut bystander = server.join(&server.room(PENDULUM).await).await;
    bystander.command(json!({"type": "play"})).await.unwrap();

    // It unzips to three gigabytes.
    let mut member = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    member.write_all(&vec![b' '; 3_000_000]).unwrap();
    assert_eq!(refusal(server.ask("POST", "/rooms").body(member.finish().unwrap().repeat(1000))).await, Code::Limit);
    let far = server.room("mass 9000000000000000000 1 1 0 0 1 1\n").await;
    let huge = r#"[{"type": "delete", "ids": [9223372036854775807]}]"#;
    assert_eq!(refusal(server.to_room(&far, "POST", "/commands").body(huge)).await, Code::NoSuchObject);

    let pile = json!({"settings": {"collisions": true}, "masses": vec![json!({"x": 300, "y": 300}); 10_000]});
    let mut burdened = Vec::new();
    for scene in [pile.to_string(), PENDULUM.replace("0.025", "1e-9")] {
        let mut member = server.join(&server.room(&scene).await).await;
        member.command(json!({"type": "play"})).await.unwrap();
        member.until(|mirror| mirror.status.pace < 0.5).await;
        burdened.push(member);
    }

    // Beside the neighbour, one client says nothing, and one floods without ever reading.
    let room = server.room(PENDULUM).await;
    let _mute = server.connect(&room).await;
    let mut flooder = server.join(&room).await;
    let mut neighbour = server.join(&room).await;
    for seq in 1..=5000 {
        let command =
            json!({"type": "command", "seq": seq, "command": {"type": "move", "ids": [2], "dx": 0.01, "dy": 0}});
        _ = flooder.socket.feed(command.to_string().into()).await;
    }
    _ = flooder.socket.flush().await;
    neighbour.command(json!({"type": "add_mass", "x": 1, "y": 2})).await.unwrap();
    bystander.command(json!({"type": "add_mass", "x": 1, "y": 2})).await.unwrap();
    let since = bystander.mirror.decoder.time();
    bystander.until(|mirror| mirror.decoder.time() > since + 3.0).await;
}

#[cfg(unix)]
#[tokio::test]
async fn a_low_limit_on_open_files_is_raised() {
    let workdir = WorkDir::new();
    let mut command = std::process::Command::new("sh");
    command.args([
        "-c",
        r#"ulimit -Sn 64 && exec "$0" --data data --ping-every 60 "$@""#,
        env!("CARGO_BIN_EXE_springroom"),
    ]);
    command.current_dir(&workdir.0).env_clear();
    let server = ServerProcess::start(command);
    let room = server.room("").await;
    let mut members = Vec::new();
    for _ in 0..80 {
        members.push(server.connect(&room).await);
    }
    // Past the limit, a connection would only be taken once the server had closed one of these for its silence.
    members[0].say(json!({"type": "hello", "protocol": 1, "key": room.keys.edit})).await;
    members[0].command(json!({"type": "add_mass", "x": 1, "y": 2})).await.unwrap();
}
