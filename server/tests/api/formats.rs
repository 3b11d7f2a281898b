//! Scenes as JSON and as pictures, and runs as samples.

use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use springroom::Config;
use springroom_protocol::http::{Problem, Samples};
use springroom_protocol::{Code, Scene};
use springroom_tests::{PENDULUM, TestServer, answer, refusal, scene};
use tiny_skia::Pixmap;

const FALLING: &str = "frce 0 1 10 0\nmass 1 50 50 0 0 -1 1\nmass 2 300 500 0 0 2 1\n";

pub async fn bytes(request: RequestBuilder) -> Vec<u8> {
    request.send().await.unwrap().error_for_status().unwrap().bytes().await.unwrap().into()
}

async fn text(request: RequestBuilder) -> String {
    String::from_utf8(bytes(request).await).unwrap()
}

#[tokio::test]
async fn json_goes_wherever_a_file_does() {
    let server = TestServer::start().await;
    let jelly = text(server.request(Method::GET, "/api/v1/demos/jelly/scene.json")).await;
    let expected = scene(&springroom_demos::get("jelly").unwrap());
    assert_eq!(answer::<Scene>(server.to_room(&server.room(&jelly).await, Method::GET, "scene.json")).await, expected);

    let room = server.room(PENDULUM).await;
    answer::<Value>(server.to_room(&room, Method::PUT, "scene.json").body(jelly.clone())).await;
    assert_eq!(server.download(&room).await, expected);
    let inserted: Value = answer(server.to_room(&room, Method::POST, "scene.xsp").body(jelly)).await;
    assert_eq!(inserted["ids"].as_array().unwrap().len(), expected.size());
}

#[tokio::test]
async fn both_pictures_show_the_scene_and_its_title_stays_text() {
    let server = TestServer::start().await;
    let scene = json!({
        "settings": {"width": 400, "height": 200, "title": "</title><script>&\u{ffff}"},
        "masses": [{"x": 100, "y": 150, "radius": 20, "colour": "ff0000"}, {"x": 1e300, "y": 150}],
        "springs": [{"a": 1, "b": 2, "colour": "00ff00"}],
    });
    let room = server.room(&scene.to_string()).await;
    let get = |route| server.to_room(&room, Method::GET, route);
    let svg = text(get("scene.svg?width=800")).await;
    assert!(svg.contains(r#"width="800" height="400""#) && svg.len() < 30_000, "{svg}");
    assert!(svg.contains("<title>&lt;/title&gt;&lt;script&gt;&amp;\u{fffd}</title>"), "{svg}");
    assert!(svg.contains(r##"<circle cx="100.00" cy="50.00" r="20.00" fill="#ff0000"/>"##), "{svg}");

    let png = Pixmap::decode_png(&bytes(get("scene.png?width=800")).await).unwrap();
    let colour = |x, y| png.pixel(x, y).map(|it| [it.red(), it.green(), it.blue()]).unwrap();
    assert_eq!(
        (png.width(), png.height(), colour(200, 100), colour(200, 300)),
        (800, 400, [255, 0, 0], [0xed, 0xf3, 0xff])
    );
    assert!(colour(400, 99)[0] < 100 && colour(400, 99)[1] == 255, "the link runs level, to the far mass");
    assert_eq!(refusal(get("scene.png?width=2049")).await, Code::BadValue);

    server.commands(&room, json!([{"type": "change_settings", "width": 10, "height": 1e6}])).await;
    let tall = Pixmap::decode_png(&bytes(get("scene.png")).await).unwrap();
    assert_eq!((tall.width(), tall.height()), (1, 2048));
    assert_eq!(text(get("scene.svg?width=800&at=0")).await, svg);
}

#[tokio::test]
async fn pictures_show_ground_skins_and_hinges_in_the_browsers_colours() {
    let server = TestServer::start().await;
    let nail = |x, y| json!({"x": x, "y": y, "fixed": true});
    let scene = json!({
        "settings": {"width": 400, "height": 400, "contacts": "solid"},
        "masses": [nail(0, 100), nail(400, 100), {"x": 100, "y": 200}, {"x": 300, "y": 200}, {"x": 200, "y": 350}],
        "springs": [
            {"a": 1, "b": 2, "kind": "rod", "solid": true, "style": "ground", "thickness": 6},
            {"a": 3, "b": 4}, {"a": 4, "b": 5}, {"a": 5, "b": 3},
        ],
        "hinges": [{"a": 3, "pivot": 5, "b": 4}],
        "skins": [{"masses": [3, 4, 5], "colour": "ff0000"}],
    });
    let room = server.room(&scene.to_string()).await;
    let get = |route| server.to_room(&room, Method::GET, route);
    let colours = async |places: &[[u32; 2]]| {
        let png = Pixmap::decode_png(&bytes(get("scene.png?width=400")).await).unwrap();
        let pixels = places.iter().map(|&[x, y]| png.pixel(x, 400 - y).unwrap());
        pixels.map(|it| u32::from_be_bytes([0, it.red(), it.green(), it.blue()])).collect::<Vec<_>>()
    };
    let [earth, grass, sky, inside] = [[200, 50], [200, 100], [200, 167], [200, 233]];
    assert_eq!(colours(&[earth, grass, sky, inside]).await, [0xe3c9a0, 0x4caf50, 0xedf3ff, 0xfc3133]);
    assert!(text(get("scene.svg")).await.contains(r##"stroke="#0c8599""##), "the hinge has an arc");

    let side = server.download(&room).await.springs().last().unwrap().id;
    server.commands(&room, json!([{"type": "change_springs", "ids": [side], "broken": true}])).await;
    assert_eq!(colours(&[inside]).await, [0xedf3ff], "a skin that has burst is not filled");

    let thumbnail = text(server.request(Method::GET, "/api/v1/demos/hill-cart/thumbnail.svg")).await;
    assert!(thumbnail.contains(r##"fill="#e3c9a0""##) && thumbnail.contains(r##"stroke="#4caf50""##));
}

#[tokio::test]
async fn a_picture_has_a_landscape_and_filled_bodies_and_can_be_cropped_to_any_shape() {
    let server = TestServer::start().await;
    let scene = json!({
        "settings": {"width": 4000, "height": 400, "gravity": true},
        "masses": [{"x": 3000, "y": 10}, {"x": 3200, "y": 10}, {"x": 3100, "y": 160}],
        "springs": [{"a": 1, "b": 2, "colour": "ff0000"}, {"a": 2, "b": 3}, {"a": 3, "b": 1}],
    });
    let room = server.room(&scene.to_string()).await;
    let png = bytes(server.to_room(&room, Method::GET, "scene.png?width=240&height=126&crop=subject")).await;
    let png = Pixmap::decode_png(&png).unwrap();
    let colour = |x, y| png.pixel(x, y).map(|it| [it.red(), it.green(), it.blue()]).unwrap();
    assert_eq!((png.width(), png.height(), colour(120, 70)), (240, 126, [255, 107, 107]));
    let [sky, turf] = [colour(5, 5), colour(5, 110)];
    assert!(sky[2] > sky[0] + 15 && turf == [0x7c, 0xcb, 0x62], "{sky:?} {turf:?}");

    let is_filled = async || text(server.to_room(&room, Method::GET, "scene.svg")).await.contains("#ff6b6b");
    assert!(is_filled().await);
    server.commands(&room, json!([{"type": "change_springs", "ids": [5], "broken": true}])).await;
    assert!(!is_filled().await, "a face goes when one of its edges snaps");
}

#[tokio::test]
async fn pictures_show_lab_kit_with_its_names_and_notes_as_text() {
    let server = TestServer::start().await;
    let scene = |hidden_mass: f64| {
        let scene = json!({
            "settings": {"width": 400, "height": 400, "backdrop": "lab"},
            "masses": [
                {"x": 100, "y": 200, "radius": 50, "shape": "cart", "rail": "horizontal", "name": "A & B"},
                {"x": 300, "y": 300, "radius": 50, "shape": "weight", "mass": hidden_mass, "hide_mass": true},
            ],
            "notes": [{"x": 20, "y": 380, "text": "<script>"}],
        });
        scene.to_string()
    };
    let [light, heavy] = [server.room(&scene(0.1)).await, server.room(&scene(0.9)).await];
    let png = bytes(server.to_room(&light, Method::GET, "scene.png?width=400")).await;
    let png = Pixmap::decode_png(&png).unwrap();
    let [wall, bench, track, cart, weight] = [[250, 200], [200, 8], [250, 146], [100, 195], [325, 270]];
    let pixels = [wall, bench, track, cart, weight].map(|[x, y]| png.pixel(x, 400 - y).unwrap());
    let colours = pixels.map(|it| u32::from_be_bytes([0, it.red(), it.green(), it.blue()]));
    assert_eq!(colours, [0xf1f5f7, 0xe6cba2, 0x9aa5b4, 0x3f78d8, 0xd9a93c]);

    let svg = text(server.to_room(&light, Method::GET, "scene.svg")).await;
    assert!(svg.contains(">A &amp; B</text>") && svg.contains(">&lt;script&gt;</text>"), "{svg}");
    assert_eq!(text(server.to_room(&heavy, Method::GET, "scene.svg")).await, svg);
}

#[tokio::test]
async fn neither_a_picture_nor_a_run_gives_a_hidden_value_away() {
    let server = TestServer::start().await;
    let mut seen = Vec::new();
    for mass in [5, 500] {
        let room =
            server.room(&json!({"masses": [{"x": 99, "y": 99, "mass": mass, "hide_mass": true}]}).to_string()).await;
        let get = |route| bytes(server.to_room(&room, Method::GET, route));
        seen.push([get("scene.svg").await, get("scene.png?width=300").await]);
        assert_eq!(refusal(server.to_room(&room, Method::POST, "run?time=1")).await, Code::Locked);
        let run = server.request(Method::POST, &format!("/api/v1/rooms/{}/run?time=1", room.id));
        answer::<Samples>(run.bearer_auth(&room.keys.host)).await;
    }
    assert!(seen[0] == seen[1]);
}

#[tokio::test]
async fn a_run_samples_the_motion_from_its_start_to_its_end() {
    let server = TestServer::start().await;
    let run = |query: &str| server.request(Method::POST, &format!("/api/v1/run?{query}")).body(FALLING);
    let Samples { columns, rows } = answer(run("time=1.01&every=0.3&probes=y:2,kinetic")).await;
    assert_eq!(columns, ["time", "y:2", "kinetic"]);
    assert!(rows.iter().map(|row| row[0].unwrap()).eq([0.0, 0.3, 0.6, 0.9, 1.01]), "{rows:?}");
    for row in rows {
        let [time, y, kinetic] = [0, 1, 2].map(|column| row[column].unwrap());
        assert!((y - (500.0 - 5.0 * time * time)).abs() < 1e-8 && (kinetic - 100.0 * time * time).abs() < 1e-8);
    }
    assert_eq!(text(run("time=0&format=csv&dialect=semicolon")).await, "time;x:2;y:2\r\n0,0;300,0;500,0\r\n");

    let named = format!("{FALLING}+mass 1 name \"Top, left\"\n+mass 2 name \"Big bob\"\n");
    let by_name = run(r#"time=0&format=csv&probes=y: Big bob,vx:"Top, left",x:2"#).body(named);
    assert_eq!(text(by_name).await, "time,y:Big bob,\"vx:Top, left\",x:2\r\n0.0,500.0,0.0,300.0\r\n");

    let room = server.room(FALLING).await;
    assert_eq!(text(server.to_room(&room, Method::POST, "run?time=2")).await, text(run("time=2")).await);
    assert_eq!(server.download(&room).await, scene(FALLING));
}

#[tokio::test]
async fn a_run_that_is_too_much_or_makes_no_sense_is_refused() {
    let server = TestServer::with(Config { run_work: 1_000_000, run_values: 1000, ..Config::default() }).await;
    let stiff = format!("{FALLING}step 0.025\nspng 1 1 2 1e6 0 10\n");
    for (query, body, status, holds) in [
        ("time=1e300", FALLING, 413, "--max-run-work"),
        ("time=1", &format!("{FALLING}step 1e-9\n"), 413, "--max-run-work"),
        ("time=1e9&every=1e9", &format!("{PENDULUM}adpt 1\n"), 413, "--max-run-work"),
        ("time=100", FALLING, 413, "--max-run-values"),
        ("time=NaN", FALLING, 422, "`time` must be"),
        ("time=1&every=0", FALLING, 422, "`every` must be"),
        ("every=1", FALLING, 400, "it needs `time`"),
        ("time=1&probes=speed:2", FALLING, 400, "unknown variant `speed`, expected one of `x`"),
        ("time=1&probes=x", FALLING, 400, "needs the id"),
        ("time=1&probes=length:2", FALLING, 422, "no spring 2"),
        ("time=1&probes=x:Bob", FALLING, 422, "the probe `x:Bob`: the scene has no mass named `Bob`"),
        ("time=1&probes=x:A", &format!("{FALLING}+mass 1 name A\n+mass 2 name A\n"), 400, "2 masses are named `A`"),
        ("time=10", &stiff, 422, "blew up"),
        ("time=1", "", 400, "give a scene"),
    ] {
        let request = server.request(Method::POST, &format!("/api/v1/run?{query}")).body(body.to_owned());
        let problem: Problem = request.send().await.unwrap().json().await.unwrap();
        assert!(problem.status == status && problem.detail.contains(holds), "{query}: {problem:?}");
    }
}

#[tokio::test]
async fn runs_beyond_the_queue_are_refused_and_one_whose_caller_has_gone_stops() {
    let server = TestServer::with(Config { run_work: u64::MAX, ..Config::default() }).await;
    let run = |time: &str| server.request(Method::POST, &format!("/api/v1/run?every=1e15&time={time}")).body(FALLING);
    let more_than_fit = 33 * std::thread::available_parallelism().unwrap().get().div_ceil(2) + 1;
    let endless = (0..more_than_fit).map(|_| Box::pin(refusal(run("1e15"))));
    assert_eq!(futures_util::future::select_all(endless).await.0, Code::TooFast);
    while !run("1").send().await.unwrap().status().is_success() {}
}
