use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use springroom::Config;
use springroom_protocol::http::{Demo, NewRoom, Problem, Sharing};
use springroom_protocol::{Code, Id, Limits, Scene, xsp};
use springroom_tests::{PENDULUM, TestRoom, TestServer, refused_samples, samples, scene};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

async fn problem(request: RequestBuilder) -> Problem {
    let response = request.send().await.unwrap();
    let status = response.status().as_u16();
    assert_eq!(response.headers()["content-type"], "application/problem+json", "status {status}");
    let problem: Problem = response.json().await.unwrap();
    assert_eq!(problem.status, status);
    problem
}

async fn create(request: RequestBuilder) -> (TestRoom, NewRoom) {
    let response = request.send().await.unwrap();
    assert_eq!(response.status(), 201);
    let place = response.headers()["location"].clone();
    let new: NewRoom = response.json().await.unwrap();
    assert_eq!(place, format!("/api/v1/rooms/{}", new.id));
    (TestRoom { id: new.id.clone(), keys: new.keys.clone() }, new)
}

#[tokio::test]
async fn a_room_is_made_paused_from_a_body_a_demo_or_nothing() {
    let server = TestServer::start().await;
    let jelly = scene(&springroom_demos::get("jelly").unwrap());
    for (query, body, expected) in
        [("", PENDULUM, scene(PENDULUM)), ("?demo=jelly", "", jelly), ("", "", Scene::default())]
    {
        let request =
            server.request(Method::POST, &format!("/api/v1/rooms{query}")).header("content-type", "application/json");
        let (room, new) = create(request.body(body)).await;
        assert_eq!(new.url, format!("http://{}/r/{}#{}", server.address, room.id, room.keys.host));
        assert_eq!(server.download(&room).await, expected);
        assert!(!server.join(&room, "Ada").await.mirror.status.running);
    }
}

#[tokio::test]
async fn untidy_files_give_the_scene_that_the_reader_gives() {
    let server = TestServer::start().await;
    let replaced = server.room("").await;
    for (name, path) in samples("untidy") {
        let bytes = std::fs::read(path).unwrap();
        let file = xsp::read(&bytes, &Limits::DEFAULT).unwrap();
        let (made, new) = create(server.request(Method::POST, "/api/v1/rooms").body(bytes.clone())).await;
        let put: Value =
            server.to_room(&replaced, Method::PUT, "scene.xsp").body(bytes).send().await.unwrap().json().await.unwrap();
        assert_eq!((&new.warnings, &put["warnings"]), (&file.warnings, &json!(file.warnings)), "{name}");
        assert_eq!(
            [server.download(&made).await, server.download(&replaced).await],
            [file.scene.clone(), file.scene],
            "{name}"
        );
    }
}

#[tokio::test]
async fn a_refused_file_leaves_the_room_as_it_was() {
    let server = TestServer::start().await;
    let room = server.room(PENDULUM).await;
    for (bytes, reason) in refused_samples() {
        let mut requests =
            vec![server.to_room(&room, Method::PUT, "scene.xsp"), server.to_room(&room, Method::POST, "scene.xsp")];
        requests.extend((!bytes.is_empty()).then(|| server.request(Method::POST, "/api/v1/rooms")));
        for request in requests {
            let problem = problem(request.body(bytes.clone())).await;
            assert!(
                (problem.status, problem.code) == (422, Code::BadFile) && problem.detail.contains(&reason),
                "{problem:?}"
            );
        }
    }
    assert_eq!(server.download(&room).await, scene(PENDULUM));
}

#[tokio::test]
async fn commands_are_applied_all_or_none_and_members_see_them() {
    let server = TestServer::start().await;
    let room = server.room("").await;
    let mut ada = server.join(&room, "Ada").await;
    let mut commands = vec![
        json!({"type": "add_mass", "ref": "a", "x": 0, "y": 0}),
        json!({"type": "add_mass", "ref": "b", "x": 3, "y": 4}),
        json!({"type": "add_spring", "a": "a", "b": "c"}),
    ];
    let (status, body) = server.commands(&room, json!(commands)).await;
    assert_eq!(
        (status, &body["detail"]),
        (422, &json!("command 3: no earlier command has the ref \"c\", and no mass has that name"))
    );
    assert_eq!(server.download(&room).await.size(), 0);

    commands[2]["b"] = json!("b");
    commands.push(json!({"type": "play"}));
    assert_eq!(
        server.commands(&room, json!(commands)).await,
        (200, json!({"results": [{"id": 1}, {"id": 2}, {"id": 3}, {}]}))
    );
    ada.until(|mirror| mirror.status.running).await;
    assert_eq!(ada.mirror.scene.spring(Id(3)).unwrap().rest_length, 5.0);
    assert_eq!(server.commands(&room, json!([])).await, (200, json!({"results": []})));
}

#[tokio::test]
async fn every_error_is_a_problem_that_names_its_cause() {
    let limits = Limits { scene_bytes: 2000, ..Limits::DEFAULT };
    let server = TestServer::with(Config { limits, ..Config::default() }).await;
    let room = server.room(PENDULUM).await;
    let commands = |body: &str| server.to_room(&room, Method::POST, "commands").body(body.to_owned());
    for (request, status, holds) in [
        (server.request(Method::GET, "/api/v1/nothing"), 404, "/api/v1/nothing"),
        (server.request(Method::GET, "/assets/..%2FCargo.toml"), 404, "no file"),
        (server.request(Method::DELETE, "/api/v1/rooms"), 405, "DELETE"),
        (server.request(Method::POST, "/api/v1/rooms?demo=nope"), 404, "no demo `nope`"),
        (server.request(Method::POST, "/api/v1/rooms?demo=jelly").body(PENDULUM), 400, "not both"),
        (server.request(Method::POST, "/api/v1/rooms").body(" ".repeat(2001)), 413, "--max-scene-bytes"),
        (server.request(Method::GET, "/api/v1/rooms/nope/scene.xsp").bearer_auth("key"), 404, "no such room"),
        (server.request(Method::GET, "/api/v1/rooms/%FF/scene.xsp").bearer_auth("key"), 400, "UTF-8"),
        (server.to_room(&room, Method::GET, "ws"), 400, "upgrade"),
        (server.to_room(&room, Method::GET, "share?origin=javascript:1"), 400, "http://"),
        (commands(r#"{"type": "play"}"#), 400, "JSON array"),
        (commands(r#"[{"type": "play"}, {"type": "add_mass", "x": 1, "y": null}]"#), 400, "command 2: y must be"),
        (commands(r#"[{"type": "add_mass", "x": 1e999, "y": 1}]"#), 400, "out of range"),
        (commands(r#"[{"type": "grab", "ids": [2], "x": 0, "y": 0}]"#), 400, "socket"),
        (commands(r#"[{"type": "undo"}]"#), 409, "nothing to undo"),
        (commands(r#"[{"type": "throw", "vx": 1, "vy": 1}]"#), 400, "socket"),
    ] {
        let problem = problem(request).await;
        assert!(problem.status == status && problem.detail.contains(holds), "{holds}: {problem:?}");
    }
}

#[tokio::test]
async fn a_request_with_an_idempotency_key_takes_effect_once_even_across_a_restart() {
    let mut server = TestServer::start().await;
    let mut seen = Vec::new();
    for _ in 0..2 {
        let making = |text| server.request(Method::POST, "/api/v1/rooms").header("idempotency-key", "one").body(text);
        let ((room, _), (other, _)) = (create(making(PENDULUM)).await, create(making("visc 1")).await);
        assert_ne!(room.id, other.id);
        let inserting =
            |text| server.to_room(&room, Method::POST, "scene.xsp").header("idempotency-key", "two").body(text);
        let outcome: Value = inserting(PENDULUM).send().await.unwrap().json().await.unwrap();
        assert_eq!(outcome, json!({"ids": [4, 5, 6], "warnings": []}));
        assert_eq!(problem(inserting("visc 1")).await.code, Code::Stale);
        seen.push((room.id.clone(), server.download(&room).await.size()));
        server = server.restart().await;
    }
    assert_eq!((&seen[0], seen[1].1), (&seen[1], 6));
}

#[tokio::test]
async fn an_upload_in_a_members_name_is_theirs_to_undo() {
    let server = TestServer::start().await;
    let room = server.room(PENDULUM).await;
    let mut ada = server.join(&room, "Ada").await;
    let upload = server.to_room(&room, Method::PUT, "scene.xsp").header("springroom-member", ada.mirror.token());
    upload.body("visc 1").send().await.unwrap().error_for_status().unwrap();
    ada.command(json!({"type": "undo"})).await.unwrap();
    assert_eq!(ada.mirror.scene, scene(PENDULUM));
}

#[tokio::test]
async fn a_title_stays_text_in_the_downloads_name() {
    let server = TestServer::start().await;
    let room = server.room("visc 0\n+scene title \"../My \\\"Bridge\\\"; x=é\"").await;
    for (ending, how) in [("xsp", "attachment"), ("json", "inline"), ("svg", "inline"), ("png", "inline")] {
        let response = server.to_room(&room, Method::GET, &format!("scene.{ending}")).send().await.unwrap();
        let names = format!("filename=\"my-bridge-x.{ending}\"; filename*=UTF-8''my-bridge-x-%C3%A9.{ending}");
        assert_eq!(response.headers()["content-disposition"], format!("{how}; {names}"));
    }
    for (title, stem) in
        [("स्प्रिंग Ü", "स्प्रिंग-ü".into()), ("a\u{202e}b — c", "a-b-c".into()), (&"桥".repeat(80), "桥".repeat(66))]
    {
        let room = server.room(&json!({"settings": {"title": title}}).to_string()).await;
        let response = server.to_room(&room, Method::GET, "scene.xsp").send().await.unwrap();
        let name = response.headers()["content-disposition"].to_str().unwrap().split_once("UTF-8''").unwrap().1;
        assert_eq!(percent_encoding::percent_decode_str(name).decode_utf8().unwrap(), stem + ".xsp");
    }
}

#[tokio::test]
async fn sharing_gives_no_stronger_key_and_says_whether_others_can_reach_it() {
    let share = async |server: &TestServer, room: &TestRoom, key: &str, query: &str| {
        let request = server.request(Method::GET, &format!("/api/v1/rooms/{}/share{query}", room.id)).bearer_auth(key);
        let sharing: Sharing = request.send().await.unwrap().json().await.unwrap();
        assert!(
            sharing.links.iter().all(|link| link.qr[0].starts_with("11111110") && link.qr.len() == link.qr[0].len())
        );
        (sharing.reachable, sharing.links.into_iter().map(|link| link.url).collect::<Vec<_>>())
    };
    let server = TestServer::start().await;
    let room = server.room("").await;
    let link = |origin: &str, key: &str| format!("{origin}/r/{}#{key}", room.id);
    let (here, school, keys) = (format!("http://{}", server.address), "http://school.example:81", &room.keys);
    assert_eq!(
        share(&server, &room, &keys.host, "").await,
        (false, vec![link(&here, &keys.edit), link(&here, &keys.view)])
    );
    assert_eq!(
        share(&server, &room, &keys.view, &format!("?origin={school}")).await,
        (true, vec![link(school, &keys.view)])
    );

    let server =
        TestServer::with(Config { public_url: "https://springs.example/".parse().ok(), ..Config::default() }).await;
    let room = server.room("").await;
    let expected = format!("https://springs.example/r/{}#{}", room.id, room.keys.view);
    assert_eq!(share(&server, &room, &room.keys.view, "?origin=http://localhost").await, (true, vec![expected]));
}

#[tokio::test]
async fn the_client_and_the_gallery_are_served() {
    let server = TestServer::start().await;
    let get = async |path: &str| server.request(Method::GET, path).send().await.unwrap().error_for_status().unwrap();
    assert_eq!(get("/healthz").await.text().await.unwrap(), "ok\n");
    for (path, kind) in [("/", "text/html"), ("/r/any", "text/html"), ("/assets/protocol/tables.js", "text/javascript")]
    {
        let headers = get(path).await.headers().clone();
        assert_eq!(headers["content-type"], format!("{kind}; charset=utf-8"));
        assert!(headers["content-security-policy"].to_str().unwrap().starts_with("default-src 'self'"));
        let again = server.request(Method::GET, path).header("if-none-match", &headers["etag"]);
        assert_eq!(again.send().await.unwrap().status(), 304);
    }
    let demos: Vec<Demo> = get("/api/v1/demos").await.json().await.unwrap();
    assert_eq!(demos.len(), springroom_demos::all().count());
    let picture = get("/api/v1/demos/jelly/thumbnail.svg").await.text().await.unwrap();
    assert_eq!(picture.matches("<circle").count(), scene(&springroom_demos::get("jelly").unwrap()).masses().len());
}

#[tokio::test]
async fn a_file_of_the_client_is_gzipped_for_those_who_accept_that() {
    let server = TestServer::start().await;
    let get = async |codings: &str| {
        let request = server.request(Method::GET, "/assets/protocol/tables.js").header("accept-encoding", codings);
        request.send().await.unwrap()
    };
    let plain = get("identity").await.text().await.unwrap();
    assert!(plain.contains("export const PROTOCOL"));
    assert_eq!(get("gzip;q=0").await.text().await.unwrap(), plain);
    // Only the stored form has its length known beforehand.
    for (codings, is_stored) in [("gzip, deflate, br", true), ("br, gzip", true), ("gzip;q=0.5", false)] {
        let response = get(codings).await;
        assert_eq!(response.headers()["content-encoding"], "gzip");
        assert!(response.headers().get_all("vary").iter().any(|name| name == "accept-encoding"));
        assert_eq!(response.content_length().is_some(), is_stored, "{codings}");
        let zipped = response.bytes().await.unwrap();
        assert_eq!(std::io::read_to_string(flate2::read::GzDecoder::new(&zipped[..])).unwrap(), plain);
    }
}

#[tokio::test]
async fn what_is_misspelt_is_refused_and_not_passed_over() {
    let server = TestServer::start().await;
    let room = server.room(PENDULUM).await;
    let commands = |body: Value| server.to_room(&room, Method::POST, "commands").json(&body);
    for (request, detail) in [
        (server.request(Method::POST, "/api/v1/rooms?dmo=jelly"), "`dmo`; this route takes demo, scene, version"),
        (server.to_room(&room, Method::POST, "run?time=1&probe=x:2"), "no query parameter `probe`"),
        (server.to_room(&room, Method::GET, "scene.xsp?width=9"), "no query parameter `width`"),
        (commands(json!([{"type": "play", "speed": 2}])), "unknown field `speed`"),
    ] {
        let problem = problem(request).await;
        assert!(problem.status == 400 && problem.detail.contains(detail), "{problem:?}");
    }
    let past_a_cache = server.to_room(&room, Method::HEAD, "scene.png?width=9&_=1").send().await.unwrap();
    assert_eq!(past_a_cache.status(), 200);

    let natural =
        json!([{"type": "move", "ids": [2], "dx": 5}, {"type": "change_masses", "ids": [2], "colour": "#FF8800"}]);
    assert_eq!(server.commands(&room, natural).await.0, 200);
    let (before, after) = (scene(PENDULUM), server.download(&room).await);
    let [before, after] = [&before, &after].map(|scene| scene.mass(Id(2)).unwrap());
    assert_eq!((after.x, after.y), (before.x + 5.0, before.y));
    assert_eq!(after.parts.colour.unwrap().rgb(), 0xff8800);
}

#[tokio::test]
async fn a_download_that_is_longer_than_the_default_limit_on_a_body_can_be_uploaded_again() {
    let server = TestServer::start().await;
    let room = server.room(&json!({"masses": vec![json!({}); 1000]}).to_string()).await;
    let download = server.to_room(&room, Method::GET, "scene.json").send().await.unwrap().text().await.unwrap();
    // Spaces stand in for the rest of a room that would take this test too long to build.
    let long = download + &" ".repeat(Limits::DEFAULT.scene_bytes);
    let created = server.request(Method::POST, "/api/v1/rooms").body(long).send().await.unwrap();
    assert_eq!(created.status(), 201);

    // Anything else that is so long is refused from its start.
    let mut stream = tokio::net::TcpStream::connect(server.address).await.unwrap();
    let head = format!("POST /api/v1/rooms HTTP/1.0\r\nContent-Length: {}\r\n\r\n", Limits::DEFAULT.scene_bytes + 1);
    stream.write_all((head + &" ".repeat(springroom_protocol::xsp::length::START)).as_bytes()).await.unwrap();
    let mut refusal = String::new();
    stream.read_to_string(&mut refusal).await.unwrap();
    assert!(refusal.starts_with("HTTP/1.0 413") && refusal.contains("--max-scene-bytes"), "{refusal}");
}
