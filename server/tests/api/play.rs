//! Visitors' copies of scenes, and the pages that show them.

use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};
use springroom::Config;
use springroom_protocol::{Code, Role};
use springroom_tests::{Client, TestServer, answer};

const ADMIN: &str = "sixteen-or-more-characters";

fn two_masses(title: &str) -> Value {
    json!({
        "settings": {"title": title, "description": "Two & no more"},
        "masses": [
            {"x": 100, "y": 300, "vx": 5, "mass": 7.654321, "hide_mass": true},
            {"x": 200, "y": 300, "fixed": true, "locked": true},
        ],
    })
}

async fn save(server: &TestServer, name: &str, scene: &Value) {
    let request = server.request(Method::PUT, &format!("/api/v1/scenes/{name}")).bearer_auth(ADMIN);
    answer::<Value>(request.json(scene)).await;
}

/// Says hello, and waits for the first frame or the refusal.
async fn visit(server: &TestServer, route: &str, key: &str) -> Client {
    let mut client = Client::connect(&format!("ws://{}/api/v1{route}", server.address)).await;
    client.say(json!({"type": "hello", "protocol": 1, "key": key})).await;
    client.until(|mirror| mirror.frames > 0 || !mirror.complaints.is_empty()).await;
    client
}

/// The code and the words with which a visitor is turned away.
async fn turned_away(server: &TestServer, route: &str, key: &str) -> (Code, String) {
    let refusal = visit(server, route, key).await.mirror.complaints.pop().expect("the visitor was let in");
    (refusal.code, refusal.message)
}

async fn until_copies(server: &TestServer, count: usize) {
    let line = format!("springroom_copies {count}");
    let metrics = async || server.request(Method::GET, "/metrics").send().await.unwrap().text().await.unwrap();
    let waiting = async { while !metrics().await.lines().any(|it| it == line) {} };
    // The limit is only there so that a test that would hang fails instead.
    tokio::time::timeout(Duration::from_secs(120), waiting).await.expect(&line);
}

#[tokio::test]
async fn each_visitor_has_a_copy_that_is_not_stored_and_goes_with_them() {
    let server =
        TestServer::with(Config { admin_key: ADMIN.parse().ok(), admin_only: true, ..Config::default() }).await;
    save(&server, "two", &two_masses("Two")).await;
    let mut database = server.database().await;
    let mut version =
        async || -> i64 { sqlx::query_scalar("PRAGMA data_version").fetch_one(&mut database).await.unwrap() };
    let before = version().await;

    let mut ada = visit(&server, "/play/ws?scene=two", "").await;
    let mut ben = visit(&server, "/play/ws?scene=two", "").await;
    until_copies(&server, 2).await;
    let start = ben.mirror.scene.clone();
    assert_eq!(ada.mirror.welcome.as_ref().unwrap().you.role, Role::Play);
    ada.command(json!({"type": "play"})).await.unwrap();
    ada.until(|mirror| mirror.frames > 3).await;
    ada.command(json!({"type": "pause"})).await.unwrap();
    assert_ne!(ada.mirror.scene, start);

    let [free, nail] = [0, 1].map(|index| start.masses().nth(index).unwrap().id);
    assert!(ben.command(json!({"type": "grab", "ids": [nail], "x": 0, "y": 0})).await.is_err());
    assert_eq!(ben.command(json!({"type": "delete", "ids": [free]})).await.unwrap_err().code, Code::Forbidden);
    assert_eq!((&ben.mirror.scene, ben.mirror.members.len(), ben.mirror.status.running), (&start, 1, false));
    ada.command(json!({"type": "back_to_start"})).await.unwrap();
    assert_eq!(ada.mirror.scene, start);
    assert!(!ada.transcript.contains("7.654321"));

    // One leaves while theirs is running.
    ben.command(json!({"type": "play"})).await.unwrap();
    drop((ada, ben));
    until_copies(&server, 0).await;
    assert_eq!(version().await, before, "something was written");
}

#[tokio::test]
async fn a_key_to_a_room_gives_a_copy_of_its_start_but_a_pupils_does_not() {
    let server = TestServer::start().await;
    let room = server.room(&two_masses("Two").to_string()).await;
    let mut builder = server.join(&room, "Ada").await;
    let start = builder.mirror.scene.clone();
    builder.command(json!({"type": "step"})).await.unwrap();
    let stepped = builder.mirror.scene.clone();
    assert_ne!(stepped, start);

    let route = format!("/rooms/{}/ws?copy=true", room.id);
    let mut visitor = visit(&server, &route, &room.keys.view).await;
    assert_eq!(visitor.mirror.scene, start);
    visitor.command(json!({"type": "play"})).await.unwrap();
    assert!(!visitor.transcript.contains("7.654321"));
    let latecomer = server.join(&room, "Ben").await.mirror;
    assert_eq!((latecomer.scene, latecomer.members.len(), latecomer.status.running), (stepped, 2, false));
    assert_eq!(turned_away(&server, &route, "wrong").await.0, Code::BadKey);

    let place = server.enrol(&server.class(&two_masses("Two").to_string()).await, "Cy").await;
    let route = format!("/rooms/{}/ws?copy=true", place.room);
    assert_eq!(turned_away(&server, &route, &place.key).await.0, Code::Forbidden);
}

#[tokio::test]
async fn a_visitor_may_leave_food_in_food_mode_up_to_the_copys_size() {
    let mut config = Config::default();
    config.copies.objects = 2;
    let server = TestServer::with(config).await;
    let food = json!({"type": "add_mass", "x": 50, "y": 50, "fixed": true, "food": true});
    for food_mode in [false, true] {
        let name = format!("food-{food_mode}");
        save(&server, &name, &json!({"settings": {"food_mode": food_mode}, "masses": [{"x": 9, "y": 9}]})).await;
        let mut visitor = visit(&server, &format!("/play/ws?scene={name}"), "").await;
        let mut refusal_of = async |command: &Value| visitor.command(command.clone()).await.err().map(|why| why.code);
        assert_eq!(refusal_of(&json!({"type": "add_mass", "x": 50, "y": 50})).await, Some(Code::Forbidden));
        let expected = if food_mode { [None, Some(Code::Limit)] } else { [Some(Code::Forbidden); 2] };
        assert_eq!([refusal_of(&food).await, refusal_of(&food).await], expected);
    }
}

#[tokio::test]
async fn each_limit_on_copies_is_named_and_a_place_is_given_back() {
    let limited = async |limit: fn(&mut Config)| {
        let mut config = Config::default();
        limit(&mut config);
        let server = TestServer::with(config).await;
        save(&server, "two", &two_masses("Two")).await;
        server
    };
    let route = "/play/ws?scene=two";
    let limits: [(fn(&mut Config), _); 3] = [
        (|config| config.copies.total = 1, "(--max-copies)"),
        (|config| config.copies.per_address = 1, "(--max-copies-per-address)"),
        (|config| config.copies.total_objects = 3, "(--max-copied-objects)"),
    ];
    for (limit, flag) in limits {
        let server = limited(limit).await;
        assert_eq!(turned_away(&server, "/play/ws?scene=none", "").await.0, Code::NotFound);
        let first = visit(&server, route, "").await;
        let (code, message) = turned_away(&server, route, "").await;
        assert!(code == Code::Unavailable && message.contains(flag), "{message}");
        drop(first);
        until_copies(&server, 0).await;
        assert!(visit(&server, route, "").await.mirror.welcome.is_some(), "{flag}");
    }
    let server = limited(|config| config.copies.objects = 1).await;
    for route in [route, "/play/ws?demo=jelly"] {
        let (code, message) = turned_away(&server, route, "").await;
        assert!(code == Code::Limit && message.contains("(--max-copy-objects)"), "{message}");
    }
}

#[tokio::test]
async fn a_play_page_has_escaped_tags_and_a_picture() {
    let server = TestServer::start().await;
    save(&server, "a%20%22b%22%3F", &two_masses(r#""><script>"#)).await;
    let origin = format!("http://{}", server.address);
    let mut pages = Vec::new();
    for path in ["/play/a%20%22b%22%3F", "/play?demo=jelly"] {
        // Sites add their own parameters to links.
        let request = server
            .request(Method::GET, &format!("{path}{}utm_source=chat", if path.contains('?') { '&' } else { '?' }));
        let page = request.send().await.unwrap().text().await.unwrap();
        let tag = |name: &str| page.split_once(&format!("\"{name}\" content=\"")).unwrap().1.split('"').next().unwrap();
        assert_eq!(tag("og:url"), format!("{origin}{path}"));
        let picture = tag("og:image").strip_prefix(&origin).unwrap().replace("&amp;", "&");
        let png = server.request(Method::GET, &picture).send().await.unwrap().bytes().await.unwrap();
        let size = [16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap()).to_string());
        assert_eq!(size, [tag("og:image:width"), tag("og:image:height")]);
        assert!(page.contains("/assets/play.js") && !page.contains("<script>"), "{page}");
        pages.push([tag("og:title"), tag("og:description")].map(String::from));
    }
    assert_eq!(pages[0], ["&quot;&gt;&lt;script&gt;", "Two &amp; no more"]);
    for path in ["/play/none", "/play?demo=none", "/play", "/play/%00"] {
        assert_eq!(server.request(Method::GET, path).send().await.unwrap().status(), 404, "{path}");
    }
}

#[tokio::test]
async fn other_sites_may_frame_only_public_play_pages() {
    let listed = vec!["https://school.example".parse().unwrap()];
    for (embedders, allowed) in
        [(None, None), (Some(listed), Some("'self' https://school.example")), (Some(Vec::new()), Some("'self'"))]
    {
        let server = TestServer::with(Config { embedders, ..Config::default() }).await;
        let ancestors = async |path: &str| {
            let response = server.request(Method::GET, path).send().await.unwrap();
            let policy = response.headers()["content-security-policy"].to_str().unwrap();
            assert!(policy.starts_with("default-src 'self'"));
            policy.split("; ").find_map(|part| part.strip_prefix("frame-ancestors ")).map(String::from)
        };
        for path in ["/play?demo=jelly", "/play/gone"] {
            assert_eq!(ancestors(path).await.as_deref(), allowed, "{path}");
        }
        for path in ["/", "/r/a", "/r/a/play", "/c/a", "/join", "/write", "/assets/room.html", "/play/a/b"] {
            assert_eq!(ancestors(path).await.as_deref(), Some("'self'"), "{path}");
        }
    }
}
