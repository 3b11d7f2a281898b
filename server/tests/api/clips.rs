//! Clips, decoded and looked at.

use std::process::Command;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use springroom::Config;
use springroom_protocol::http::Problem;
use springroom_protocol::{Code, Timeline, Version};
use springroom_tests::{TestServer, answer, refusal};

use super::formats::bytes;

/// A red ball that goes right at 100 units a second, with a step so long that most frames fall between two.
fn rolling(width: f64) -> Value {
    json!({
        "settings": {"width": width, "height": 100, "speed": 2, "time_step": 0.25, "auto_step": false},
        "masses": [{"x": 30, "y": 50, "vx": 50, "radius": 8, "colour": "ff0000"}],
    })
}

/// For each 25th of a second, the x in pixels of the middle of what is red.
fn red_track(gif: &[u8]) -> Vec<f64> {
    let mut options = gif::DecodeOptions::new();
    options.check_frame_consistency(true);
    let mut decoder = options.read_info(gif).unwrap();
    let width = usize::from(decoder.width());
    let is_red = Vec::from_iter(decoder.global_palette().unwrap().chunks(3).map(|it| it[0] > 150 && it[1] < 110));
    let (mut red, mut track) = (std::collections::BTreeSet::new(), Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
        for (at, &index) in frame.buffer.iter().enumerate().filter(|(_, index)| Some(**index) != frame.transparent) {
            let place = (top + at / across) * width + left + at % across;
            _ = if is_red[usize::from(index)] { red.insert(place) } else { red.remove(&place) };
        }
        let middle = red.iter().map(|place| (place % width) as f64 + 0.5).sum::<f64>() / red.len() as f64;
        track.extend(std::iter::repeat_n(middle, usize::from(frame.delay / 4)));
    }
    track
}

async fn events(request: RequestBuilder) -> Vec<Value> {
    let text = String::from_utf8(bytes(request).await).unwrap();
    text.split_terminator("\n\n").map(|event| serde_json::from_str(&event["data: ".len()..]).unwrap()).collect()
}

#[tokio::test]
async fn a_clip_plays_at_real_speed_and_is_the_same_from_every_source() {
    let server = TestServer::start().await;
    let scene = rolling(200.0).to_string();
    let query = "seconds=1&width=200&crop=world";
    let room = server.room(&scene).await;
    let gif = bytes(server.to_room(&room, Method::GET, &format!("clip.gif?{query}"))).await;
    let track = red_track(&gif);
    assert_eq!(track.len(), 25);
    assert!((0..).zip(&track).all(|(frame, x)| (x - 30.0 - 4.0 * f64::from(frame)).abs() < 1.0), "{track:?}");

    answer::<Value>(server.request(Method::PUT, "/api/v1/scenes/Ball").body(scene.clone())).await;
    let of_library = |more: &str| server.request(Method::GET, &format!("/api/v1/scenes/Ball/clip.gif?{query}{more}"));
    assert!(bytes(of_library("")).await == gif);
    let etag = of_library("").send().await.unwrap().headers()["etag"].clone();
    assert_eq!(of_library("").header("if-none-match", etag).send().await.unwrap().status(), 304);

    let told = events(of_library("&progress=true")).await;
    assert_eq!([&told[0]["type"], &told[told.len() - 1]["type"]], ["queued", "done"]);
    assert!(told.iter().filter_map(|event| event["percent"].as_u64()).is_sorted());
    let pieces = told.iter().filter_map(|event| event["base64"].as_str());
    assert!(pieces.flat_map(|piece| BASE64_STANDARD.decode(piece).unwrap()).eq(gif.iter().copied()));

    let file = server.data().join("ball.json");
    std::fs::write(&file, scene).unwrap();
    for length in [["--seconds", "1"], ["--time", "2"], ["--steps", "8"]] {
        let mut run = Command::new(env!("CARGO_BIN_EXE_springroom"));
        run.arg("run").arg(&file).args(["--gif", "--width", "200", "--crop", "world"]).args(length);
        assert!(run.output().unwrap().stdout == gif, "{length:?}");
    }
    let demo = bytes(server.request(Method::GET, "/api/v1/demos/jelly/clip.gif?seconds=0.1&width=60&height=90")).await;
    assert_eq!(demo[..10], *b"GIF89a\x3c\0\x5a\0");
}

#[tokio::test]
async fn the_view_holds_still_for_a_short_way_and_follows_a_long_one() {
    let server = TestServer::start().await;
    let room = server.room(&rolling(5000.0).to_string()).await;
    let track = async |seconds| {
        red_track(&bytes(server.to_room(&room, Method::GET, &format!("clip.gif?width=96&seconds={seconds}"))).await)
    };
    let short = track(0.6).await;
    assert!(short.windows(2).all(|pair| pair[1] > pair[0] + 2.0) && short[0] < 25.0 && short[14] > 70.0, "{short:?}");
    let long = track(3.0).await;
    assert!(long[25..60].iter().all(|x| (x - 48.0).abs() < 1.5), "{long:?}");
    assert!(long.iter().all(|x| (5.0..91.0).contains(x)), "{long:?}");
}

#[tokio::test]
async fn a_rooms_clip_replays_its_past_across_checkpoints() {
    let mut server = TestServer::start().await;
    let room = server.room(&rolling(200.0).to_string()).await;
    let naming = server.to_room(&room, Method::POST, "versions").json(&json!({"name": "Start"}));
    let Version { number, .. } = answer(naming).await;
    // Each restart leaves a checkpoint.
    for y in [30, 70] {
        let mut ada = server.join(&room, "Ada").await;
        ada.command(json!({"type": "change_masses", "ids": [1], "y": y})).await.unwrap();
        ada.command(json!({"type": "play"})).await.unwrap();
        let from = ada.mirror.mass(1).x;
        ada.until(|mirror| mirror.shown(1).is_some_and(|[x, _]| x > from + 20.0)).await;
        ada.command(json!({"type": "pause"})).await.unwrap();
        ada.command(json!({"type": "back_to_start"})).await.unwrap();
        drop(ada);
        server = server.restart().await;
    }
    server.commands(&room, json!([{"type": "change_masses", "ids": [1], "x": 180}])).await;
    let clip = async |query: String| {
        red_track(&bytes(server.to_room(&room, Method::GET, &format!("clip.gif?width=200&crop=world&{query}"))).await)
    };
    let Timeline { start, end, edits, .. } = answer(server.to_room(&room, Method::GET, "history")).await;
    let whole = clip("seconds=30".into()).await;
    assert!((whole.len() as f64 - (end - start) as f64 / 40_000.0).abs() <= 1.0, "it is as long as the past");
    assert!((whole[whole.len() - 1] - 180.0).abs() < 1.0, "it has the last edit: {whole:?}");
    let departures = whole.windows(2).filter(|pair| pair[0] < 35.0 && (35.0..170.0).contains(&pair[1]));
    assert!(departures.count() >= 2, "it has both runs: {whole:?}");

    let before = edits[edits.len() - 1].before;
    let span = clip(format!("from={start}&to={before}")).await;
    assert!((span[span.len() - 1] - 30.0).abs() < 1.0, "{span:?}");
    assert_eq!(clip(format!("from={start}&seconds=0.2")).await.len(), 5);
    assert!((clip(format!("version={number}&seconds=0.44")).await[10] - 70.0).abs() < 1.0);
}

#[tokio::test]
async fn no_clip_shows_a_hidden_value_even_from_before_it_was_hidden() {
    let server = TestServer::start().await;
    let mut seen = Vec::new();
    for mass in [5, 500] {
        let scene = |hide| json!({"masses": [{"x": 99, "y": 99, "mass": mass, "hide_mass": hide}]}).to_string();
        let room = server.room(&scene(false)).await;
        let get = |query: &str, key: &str| {
            let route = format!("/api/v1/rooms/{}/clip.gif?width=200&{query}", room.id);
            server.request(Method::GET, &route).bearer_auth(key)
        };
        let open = bytes(get("to=0", &room.keys.view)).await;
        let hiding = server.request(Method::POST, &format!("/api/v1/rooms/{}/commands", room.id));
        let hide = json!([{"type": "change_masses", "ids": [1], "hide_mass": true}]);
        answer::<Value>(hiding.bearer_auth(&room.keys.host).json(&hide)).await;
        assert_eq!(refusal(get("", &room.keys.view)).await, Code::Locked, "it has not run, so this would be a run");
        let mut hidden = vec![bytes(get("seconds=0.1", &room.keys.host)).await];
        for key in [&room.keys.view, &room.keys.host] {
            hidden.push(bytes(get("to=0", key)).await);
        }
        seen.push((open, hidden));
    }
    assert!(seen[0].0 != seen[1].0, "a mass's size shows its value");
    assert!(seen[0].1 == seen[1].1);
}

#[tokio::test]
async fn a_clip_is_bounded_and_bad_requests_name_their_cause() {
    let mut config = Config { run_work: 3000, ..Config::default() };
    (config.clips.seconds, config.clips.paint, config.clips.bytes) = (20, 1_000_000, 5000);
    let server = TestServer::with(config).await;
    let room = server.room(&rolling(200.0).to_string()).await;
    let get = |query: &str| server.to_room(&room, Method::GET, &format!("clip.gif?{query}"));
    for (query, code, cause) in [
        ("seconds=21", Code::Limit, "--max-clip-seconds"),
        ("from=0&to=21000000", Code::Limit, "--max-clip-seconds"),
        ("seconds=20&width=9", Code::Limit, "--max-run-work"),
        ("seconds=0.04&width=1600", Code::Limit, "--max-clip-bytes"),
        ("seconds=0", Code::BadValue, "above 0"),
        ("seconds=NaN", Code::BadValue, "above 0"),
        ("height=0", Code::BadValue, "`height`"),
        ("crop=face", Code::BadRequest, "subject"),
        ("from=9&to=9", Code::BadRequest, "before"),
        ("from=1&to=9&seconds=1", Code::BadRequest, "only two"),
        ("version=1&to=9", Code::BadRequest, "not both"),
        ("version=1", Code::NotFound, "no version 1"),
    ] {
        let problem: Problem = get(query).send().await.unwrap().json().await.unwrap();
        assert!(problem.code == code && problem.detail.contains(cause), "{query}: {}", problem.detail);
    }
    assert_eq!(events(get("seconds=20&progress=true")).await.pop().unwrap()["code"], "limit");

    let mut coarse = red_track(&bytes(get("seconds=1&width=200&crop=world")).await);
    assert_eq!(coarse.len(), 25, "with little paint it lasts as long");
    coarse.dedup();
    assert!((2..15).contains(&coarse.len()), "but has fewer frames: {coarse:?}");
}

#[tokio::test]
async fn a_clip_whose_caller_has_gone_frees_its_worker() {
    let server = TestServer::with(Config { run_work: u64::MAX, ..Config::default() }).await;
    let mut endless = rolling(200.0);
    endless["settings"]["time_step"] = json!(1e-6);
    endless["settings"]["speed"] = json!(1000);
    let room = server.room(&endless.to_string()).await;
    for _ in 0..std::thread::available_parallelism().unwrap().get() {
        let mut stream = server.to_room(&room, Method::GET, "clip.gif?seconds=30&progress=true").send().await.unwrap();
        while !String::from_utf8_lossy(&stream.chunk().await.unwrap().unwrap()).contains("percent") {}
    }
    assert!(bytes(server.to_room(&room, Method::GET, "clip.gif?seconds=0.04&width=9")).await.starts_with(b"GIF"));
}
