use std::time::Duration;

use futures_util::SinkExt;
use serde_json::json;
use springroom::Config;
use springroom_protocol::{Code, Event, Id, Limits, Scene};
use springroom_tests::{PENDULUM, TestRoom, TestServer};
use tokio_tungstenite::tungstenite::Message;

#[tokio::test]
async fn two_members_build_drag_and_watch_one_scene() {
    let server = TestServer::start().await;
    let room = server.room(PENDULUM).await;
    let (mut ada, mut ben) = (server.join(&room, "Ada").await, server.join(&room, "Ben").await);

    let Some(Id(id)) = ada.command(json!({"type": "add_mass", "x": 100, "y": 200})).await.unwrap().id else { panic!() };
    ben.command(json!({"type": "add_spring", "a": 2, "b": id})).await.unwrap();
    ben.command(json!({"type": "play"})).await.unwrap();
    ada.until(|mirror| mirror.shown(2).is_some_and(|[_, y]| y < 480.0)).await;

    ada.command(json!({"type": "grab", "ids": [1], "x": 300, "y": 500})).await.unwrap();
    ada.say(json!({"type": "drag", "x": 250, "y": 450})).await;
    ben.until(|mirror| mirror.shown(1) == Some([250.0, 450.0])).await;
    drop(ada);
    ben.until(|mirror| mirror.members.len() == 1 && mirror.mass(1).x == 250.0).await;
    ben.command(json!({"type": "grab", "ids": [1], "x": 0, "y": 0})).await.unwrap();

    ben.command(json!({"type": "pause"})).await.unwrap();
    let motion = |scene: &Scene| scene.masses().map(|m| [m.x, m.y, m.vx, m.vy]).collect::<Vec<_>>();
    assert_eq!(motion(&ben.mirror.scene), motion(&server.download(&room).await));
}

#[tokio::test]
async fn a_script_gets_json_frames_for_nothing_more_than_hello() {
    let server = TestServer::start().await;
    let room = server.room(PENDULUM).await;
    let mut script = server.connect(&room).await;
    script.say(json!({"type": "hello", "protocol": 1, "key": room.keys.view, "frames": "json"})).await;
    server.commands(&room, json!([{"type": "play"}])).await;
    script.until(|mirror| matches!(mirror.events.last(), Some(Event::Frame(frame)) if frame.masses[1].y < 490.0)).await;
    assert_eq!(script.mirror.frames, 0);
    assert_eq!(script.command(json!({"type": "pause"})).await.unwrap_err().code, Code::Forbidden);
}

#[tokio::test]
async fn a_bad_hello_is_told_why_and_closed() {
    let server = TestServer::start().await;
    let room = server.room(PENDULUM).await;
    let nowhere = TestRoom { id: "nowhere".into(), ..room.clone() };
    for (room, hello, code) in [
        (&room, json!({"type": "hello", "protocol": 1, "key": "guess"}), Code::BadKey),
        (&room, json!({"type": "hello", "protocol": 2, "key": room.keys.edit}), Code::BadProtocol),
        (&room, json!({"type": "hello", "protocol": 1, "key": room.keys.edit, "name": "n".repeat(41)}), Code::Limit),
        (&room, json!({"type": "command", "seq": 1, "command": {"type": "play"}}), Code::BadRequest),
        (&room, json!({"type": "hello", "protocol": 1, "key": room.keys.edit, "token": "mine"}), Code::BadRequest),
        (&room, json!("hello"), Code::BadRequest),
        (&nowhere, json!({"type": "hello", "protocol": 1, "key": room.keys.edit}), Code::NotFound),
    ] {
        let mut client = server.connect(room).await;
        client.say(hello).await;
        assert_eq!((client.closed().await.unwrap().code, client.mirror.welcome), (code, None));
    }
}

#[tokio::test]
async fn a_bad_message_is_answered_and_the_socket_lives_on() {
    let limits = Limits { message_bytes: 1000, ..Limits::DEFAULT };
    let server = TestServer::with(Config { limits, ..Config::default() }).await;
    let room = server.room(PENDULUM).await;
    let mut ada = server.join(&room, "Ada").await;
    let padded = |length| json!({"type": "insert", "xsp": PENDULUM.to_owned() + &" ".repeat(length)});

    assert!(ada.command(json!({"type": "add_mass", "x": [], "y": 1})).await.unwrap_err().message.contains("x must be"));
    assert!(ada.command(padded(1000)).await.unwrap_err().message.contains("--max-message-bytes"));
    ada.socket.send(Message::text("{not json")).await.unwrap();
    ada.command(padded(500)).await.unwrap();
    assert_eq!(ada.mirror.complaints.iter().map(|refusal| refusal.code).collect::<Vec<_>>(), [Code::BadRequest]);

    ada.send(padded(2000)).await;
    assert_eq!(ada.closed().await.unwrap().code, Code::Limit);
}

#[tokio::test]
async fn commands_over_the_rate_are_refused_for_that_member_alone() {
    let limits = Limits { command_rate: 2, ..Limits::DEFAULT };
    let server = TestServer::with(Config { limits, ..Config::default() }).await;
    let room = server.room("").await;
    let (mut flooder, mut ben) = (server.join(&room, "Flooder").await, server.join(&room, "Ben").await);
    for x in 0..300 {
        flooder.send(json!({"type": "add_mass", "x": x, "y": 0})).await;
    }
    flooder.until(|mirror| mirror.answers.len() == 300).await;
    let refused: Vec<_> = flooder.mirror.answers.values().filter_map(|answer| answer.as_ref().err()).collect();
    assert!(!refused.is_empty() && refused.iter().all(|refusal| refusal.message.contains("--max-command-rate")));
    ben.command(json!({"type": "pause"})).await.unwrap();
    assert_eq!(ben.mirror.scene.size(), 300 - refused.len());
}

#[tokio::test]
async fn the_server_pings_and_drops_whoever_stays_silent() {
    let server = TestServer::with(Config { ping_every: Duration::from_secs(1), ..Config::default() }).await;
    let room = server.room(PENDULUM).await;
    let mut mute = server.connect(&room).await;
    let mut vanished = server.join(&room, "Vanished").await;
    vanished.command(json!({"type": "grab", "ids": [2], "x": 0, "y": 0})).await.unwrap();

    // A client answers pings only while it is read, and `vanished` is not read again.
    let mut ben = server.join(&room, "Ben").await;
    ben.until(|mirror| mirror.members.len() == 1 && mirror.holdings.is_empty()).await;
    while ben.pings < 4 {
        assert!(ben.receive().await, "one who answers is kept");
    }
    assert!(mute.closed().await.unwrap().message.contains("hello"));
}

#[tokio::test]
async fn an_overloaded_room_says_that_it_is_slow_and_the_others_go_on() {
    let server = TestServer::start().await;
    let (heavy, light) = (server.room(&PENDULUM.replace("0.025", "1e-9")).await, server.room(PENDULUM).await);
    let (mut ada, mut ben) = (server.join(&heavy, "Ada").await, server.join(&light, "Ben").await);
    ada.command(json!({"type": "play"})).await.unwrap();
    ada.until(|mirror| mirror.status.pace < 0.5).await;

    ben.command(json!({"type": "play"})).await.unwrap();
    ben.until(|mirror| mirror.decoder.time() > 3.0).await;
    ada.command(json!({"type": "pause"})).await.unwrap();
    assert_eq!(ada.mirror.status.pace, 1.0);
}
