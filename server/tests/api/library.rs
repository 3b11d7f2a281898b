use futures_util::future::join_all;
use reqwest::{Method, RequestBuilder};
use springroom::Config;
use springroom_protocol::http::NewRoom;
use springroom_protocol::{Code, LibraryVersion, SavedScene, Scene, SceneList};
use springroom_tests::{PENDULUM, TestRoom, TestServer, answer, refusal, scene};

fn at(server: &TestServer, method: Method, rest: &str) -> RequestBuilder {
    server.request(method, &format!("/api/v1/scenes{rest}"))
}

fn one_mass(x: usize) -> String {
    format!("mass 1 {x} 100 0 0 1 1\n")
}

#[tokio::test]
async fn a_scene_is_saved_read_changed_and_deleted_with_its_key() {
    let server = TestServer::with(Config { library_versions: 2, ..Config::default() }).await;
    let first = at(&server, Method::PUT, "/Zoë's swing").body(PENDULUM).send().await.unwrap();
    assert_eq!(first.status(), 201);
    assert_eq!(first.headers()["location"], "/api/v1/scenes/Zo%C3%AB's%20swing");
    let SavedScene { scene: first, key: Some(key), .. } = first.json().await.unwrap() else { panic!("no key") };
    assert_eq!((first.name.as_str(), first.version, first.masses, first.springs), ("Zoë's swing", 1, 2, 1));

    let server = server.restart().await;
    let ask = |method, rest: &str| at(&server, method, &format!("/Zoë's swing{rest}"));
    let read = ask(Method::GET, "").send().await.unwrap();
    assert_eq!(read.headers()["etag"], first.etag);
    assert_eq!(scene(&read.text().await.unwrap()), scene(PENDULUM));
    assert_eq!(ask(Method::GET, "").header("if-none-match", &first.etag).send().await.unwrap().status(), 304);
    assert!(ask(Method::GET, "/thumbnail.svg").send().await.unwrap().text().await.unwrap().contains("<circle"));

    assert_eq!(refusal(ask(Method::PUT, "").body(one_mass(1))).await, Code::BadKey);
    assert_eq!(refusal(ask(Method::PUT, "").bearer_auth(&key).body("mass 1")).await, Code::BadFile);
    assert_eq!(refusal(ask(Method::PUT, "").bearer_auth(&key)).await, Code::BadRequest);
    for (x, version) in [(1, 2), (1, 2), (2, 3)] {
        let saved: SavedScene = answer(ask(Method::PUT, "").bearer_auth(&key).body(one_mass(x))).await;
        assert_eq!((saved.scene.version, saved.scene.created, saved.key), (version, first.created, None));
    }
    let versions: Vec<LibraryVersion> = answer(ask(Method::GET, "/versions")).await;
    assert!(versions.iter().map(|it| it.version).eq([3, 2]));
    assert_eq!(answer::<Scene>(ask(Method::GET, "/scene.json?version=2")).await, scene(&one_mass(1)));
    assert_eq!(refusal(ask(Method::GET, "?version=1")).await, Code::NotFound);

    let NewRoom { id, keys, .. } =
        answer(server.request(Method::POST, "/api/v1/rooms?scene=Zoë's swing&version=2")).await;
    let room = TestRoom { id, keys };
    assert_eq!(server.download(&room).await, scene(&one_mass(1)));
    answer::<serde_json::Value>(server.to_room(&room, Method::PUT, "scene.xsp?scene=Zoë's swing")).await;
    assert_eq!(server.download(&room).await, scene(&one_mass(2)));

    assert_eq!(ask(Method::DELETE, "").bearer_auth(&key).send().await.unwrap().status(), 204);
    assert_eq!(refusal(ask(Method::GET, "/versions")).await, Code::NotFound);
    let again: SavedScene = answer(ask(Method::PUT, "").bearer_auth(&key).body(PENDULUM)).await;
    assert!(again.scene.version == 1 && again.key.unwrap() != key);
}

#[tokio::test]
async fn of_saves_at_once_none_overwrites_another_unseen() {
    let server = TestServer::start().await;
    let put = |x| at(&server, Method::PUT, "/one").body(one_mass(x));
    let statuses = async |requests: Vec<RequestBuilder>| {
        let mut answers: Vec<_> =
            join_all(requests.into_iter().map(|it| it.send())).await.into_iter().flatten().collect();
        answers.sort_by_key(reqwest::Response::status);
        (answers.iter().map(|it| it.status().as_u16()).collect::<Vec<_>>(), answers.remove(0))
    };
    let (firsts, winner) = statuses((0..4).map(put).collect()).await;
    assert_eq!(firsts, [201, 401, 401, 401]);
    let SavedScene { scene: first, key: Some(key), .. } = winner.json().await.unwrap() else { panic!("no key") };

    let over_first = |x| put(x).bearer_auth(&key).header("if-match", &first.etag);
    assert_eq!(statuses((4..8).map(over_first).collect()).await.0, [200, 412, 412, 412]);
    assert_eq!(statuses((8..12).map(|x| put(x).bearer_auth(&key)).collect()).await.0, [200; 4]);
    assert_eq!(answer::<Vec<LibraryVersion>>(at(&server, Method::GET, "/one/versions")).await.len(), 6);

    for outdated in [
        put(0).header("if-none-match", "*"),
        at(&server, Method::PUT, "/other").body(PENDULUM).header("if-match", "*"),
        at(&server, Method::DELETE, "/one").bearer_auth(&key).header("if-match", &first.etag),
    ] {
        assert_eq!(refusal(outdated).await, Code::Outdated);
    }
}

#[tokio::test]
async fn pages_cover_the_library_once_and_a_search_is_plain_text() {
    let server = TestServer::start().await;
    let names = ["100%25 steel", "1000 steel", "a_b", "axb", "Straße", "ΟΔΟΣ", "it's!", "plain"];
    for name in names {
        let title = if name == "plain" { "Éclair <b>" } else { "" };
        let body = serde_json::json!({"settings": {"title": title}, "masses": []});
        answer::<SavedScene>(at(&server, Method::PUT, &format!("/{name}")).json(&body)).await;
    }
    let list = async |query: &str| {
        let SceneList { scenes, next } = answer(at(&server, Method::GET, query)).await;
        (scenes.into_iter().map(|scene| scene.name).collect::<Vec<_>>(), next)
    };
    let (mut paged, mut next) = list("?limit=4").await;
    while let Some(after) = next {
        let page = list(&format!("?limit=4&after={after}")).await;
        assert_eq!(page.0.len(), 4);
        (paged, next) = ([paged, page.0].concat(), page.1);
    }
    assert_eq!((paged.len(), paged), (names.len(), list("").await.0));

    for (search, found) in [
        ("0%25", &["100% steel"][..]),
        ("_", &["a_b"]),
        ("STRASSE", &["Straße"]),
        ("οδοσ", &["ΟΔΟΣ"]),
        ("'s!", &["it's!"]),
        ("STEEL+000", &["1000 steel"]),
        ("éCLAIR%00<b>", &["plain"]),
        ("%5C", &[]),
    ] {
        assert_eq!(list(&format!("?search={search}")).await.0, found, "{search}");
    }
    for name in ["a%00b", "a%2Fb", "%20a", "a%0Ab", &"x".repeat(81)] {
        assert_eq!(refusal(at(&server, Method::PUT, &format!("/{name}")).body(PENDULUM)).await, Code::BadValue);
        assert_eq!(refusal(at(&server, Method::GET, &format!("/{name}"))).await, Code::NotFound);
    }
    assert_eq!(refusal(at(&server, Method::GET, "?limit=0")).await, Code::BadValue);
}

#[tokio::test]
async fn an_order_lists_scenes_as_people_would_and_its_search_ignores_accents() {
    let server = TestServer::start().await;
    let sorted = ["9 lives", "apple", "Bridge 2", "bridge 02b", "Bridge 10", "Éclair", "egg", "Zoë's", "zoo"];
    for name in sorted.iter().rev() {
        answer::<SavedScene>(at(&server, Method::PUT, &format!("/{name}")).body(PENDULUM)).await;
    }
    let list = async |query: &str| {
        let (mut all, mut after) = (Vec::new(), Some(String::new()));
        while let Some(cursor) = after {
            let page: SceneList = answer(at(&server, Method::GET, &format!("?limit=2&after={cursor}&{query}"))).await;
            assert!(page.next.is_none() || page.scenes.len() == 2);
            all.extend(page.scenes);
            after = page.next;
        }
        all
    };
    let names = async |query: &str| list(query).await.into_iter().map(|scene| scene.name).collect::<Vec<_>>();
    assert_eq!(names("order=alphabetical").await, sorted);
    let newest = list("order=newest").await;
    assert_eq!(newest.len(), sorted.len());
    assert!(newest.is_sorted_by(|a, b| a.updated >= b.updated));
    assert_eq!(names("order=newest&search=ECLAIR").await, ["Éclair"]);
    assert_eq!(names("order=alphabetical&search=zoes").await, ["Zoë's"]);
    assert_eq!(names("order=alphabetical&search=2+brídge").await, ["Bridge 2", "bridge 02b"]);
    assert_eq!(names("search=eclair").await, [""; 0]);
    assert_eq!(refusal(at(&server, Method::GET, "?order=newest&after=egg")).await, Code::BadValue);
    assert_eq!(refusal(at(&server, Method::GET, "?order=best")).await, Code::BadRequest);
}
