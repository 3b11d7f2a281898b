//! Several nodes behave as one server. Leases are long here, so nothing can rest on one running out.

use reqwest::Method;
use serde_json::{Value, json};
use springroom_protocol::http::NewRoom;
use springroom_protocol::{ClassDetails, ClassTable, Code, Glance, NewClass, Place, Role, Scene, Timeline, Version};
use springroom_tests::{Client, PENDULUM, Postgres, answer, refusal, scattered};

use crate::harness::{BINARY, Node, TestCluster, until};

async fn a_write_sent_to_every_node_at_once_happens_once(nodes: &[Node]) {
    let everywhere = async |method: Method, route: &str, key: &str, body: Value| {
        let send = async |node: &Node| {
            let request = node.request(method.clone(), route).bearer_auth(key).header("idempotency-key", "thrice");
            let response = request.json(&body).send().await.unwrap();
            assert!(response.status().is_success(), "{route}: {}", response.text().await.unwrap());
            response.json::<Value>().await.unwrap_or_default()
        };
        let mut answers = futures_util::future::join_all(nodes.iter().map(send)).await;
        // A link names the node that gave it.
        answers.iter_mut().filter_map(Value::as_object_mut).for_each(|answer| _ = answer.remove("url"));
        assert!(answers.iter().all(|answer| *answer == answers[0]), "{route}: {answers:?}");
        answers.remove(0)
    };
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let empty = json!({"masses": []});
    let class = everywhere(Method::POST, "/classes", "", empty.clone()).await;
    everywhere(Method::POST, "/classes/join", "", json!({"code": class["code"], "name": "Ada"})).await;
    let scene = everywhere(Method::PUT, "/scenes/thrice", "", empty.clone()).await;
    everywhere(Method::DELETE, "/scenes/thrice", &text(&scene["key"]), Value::Null).await;
    let room = everywhere(Method::POST, "/rooms", "", empty).await;
    let route = format!("/rooms/{}", text(&room["id"]));
    let host = text(&room["keys"]["host"]);
    let keys = everywhere(Method::POST, &format!("{route}/keys"), &host, json!({"roles": ["host"]})).await;
    everywhere(Method::DELETE, &route, &text(&keys["host"]), Value::Null).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn any_node_serves_any_room_and_a_class_spread_over_them_is_one() {
    let mut cluster = TestCluster::new(600).await;
    let nodes = &cluster.nodes;
    let class: NewClass = answer(nodes[0].request(Method::POST, "/classes").body(PENDULUM)).await;
    let join = async |n: usize| {
        let joining = json!({"code": class.code, "name": format!("Pupil {n}")});
        answer::<Place>(nodes[n % 3].request(Method::POST, "/classes/join").json(&joining)).await
    };
    let places = futures_util::future::join_all((0..9).map(join)).await;
    let mut pupils = Vec::new();
    let mut owners = [0; 3];
    for place in &places {
        pupils.push(nodes[0].join(&place.room, &place.key).await);
        owners[cluster.owner(&place.room).await.unwrap()] += 1;
    }
    assert_eq!(owners, [3; 3], "each new room went to the lightest node");
    for pupil in &mut pupils {
        pupil.command(json!({"type": "play"})).await.unwrap();
    }

    let as_teacher = |n: usize, method, route| {
        nodes[n].request(method, &format!("/classes/{}{route}", class.id)).bearer_auth(&class.key)
    };
    let glances: Vec<Glance> = answer(as_teacher(1, Method::GET, "/rooms")).await;
    assert!(glances.len() == 9 && glances.iter().all(|glance| glance.running && glance.members.len() == 1));
    answer::<ClassDetails>(as_teacher(2, Method::PATCH, "").json(&json!({"frozen": true}))).await;
    for pupil in &mut pupils {
        assert_eq!(pupil.command(json!({"type": "play"})).await.unwrap_err().code, Code::Forbidden);
        assert!(!pupil.mirror.status.running);
    }
    answer::<ClassDetails>(as_teacher(1, Method::PATCH, "").json(&json!({"frozen": false}))).await;
    answer::<ClassDetails>(as_teacher(0, Method::PUT, "/scene.xsp").body("mass 1 5 5 0 0 1 1")).await;
    let add_row =
        |n: usize| answer::<Value>(as_teacher(n % 3, Method::POST, "/table").json(&json!({"values": [n, 2]})));
    let added = futures_util::future::join_all((0..9).map(add_row)).await;
    let row = format!("/classes/{}/table/{}", class.id, added[0]["rows"][0]["id"]);
    let ClassTable { version, rows, .. } = answer(nodes[2].request(Method::DELETE, &row).bearer_auth(&class.key)).await;
    assert_eq!(rows.len(), 8);
    for n in 0..2 {
        assert_eq!(answer::<ClassTable>(as_teacher(n, Method::GET, "/table")).await.rows, rows);
    }
    for pupil in &mut pupils {
        pupil.until(|it| it.me_now().role == Role::Edit && it.scene.size() == 1).await;
        pupil.until(|it| it.class.as_ref().is_some_and(|class| class.table_version == version)).await;
    }
    assert!(as_teacher(1, Method::GET, "/work.zip").send().await.unwrap().status().is_success());

    a_write_sent_to_every_node_at_once_happens_once(nodes).await;

    // The fallback connection, with its event stream, its POSTs and the room on three different nodes.
    let place = &places[0];
    let owner = cluster.owner(&places[0].room).await.unwrap();
    let to_room = |n: usize, route| nodes[n % 3].request(Method::POST, &format!("/rooms/{}/{route}", place.room));
    let hello = json!({"type": "hello", "protocol": 1, "key": place.key, "frames": "none"});
    let mut events = to_room(owner + 1, "events").json(&hello).send().await.unwrap();
    let mut text = String::new();
    while !text.contains("welcome") {
        text += str::from_utf8(&events.chunk().await.unwrap().unwrap()).unwrap();
    }
    let secret = text.lines().nth(1).unwrap().strip_prefix("data: ").unwrap();
    let edit = json!([{"type": "command", "seq": 1, "command": {"type": "add_mass", "x": 1, "y": 1}}]);
    assert_eq!(to_room(owner + 2, "messages").bearer_auth(secret).json(&edit).send().await.unwrap().status(), 204);
    pupils[0].until(|mirror| mirror.scene.size() == 2).await;

    // A compact event in several pieces, through a node that relays.
    let large: NewRoom = answer(nodes[0].request(Method::POST, "/rooms").body(scattered(2500))).await;
    let released = nodes[0].join(&large.id, &large.keys.view).await;
    let relay = &nodes[(cluster.owner(&large.id).await.unwrap() + 1) % 3];
    let mut compact = Client::connect(&format!("ws://{}/api/v1/rooms/{}/ws", relay.address, large.id)).await;
    compact.say(json!({"type": "hello", "protocol": 1, "key": large.keys.view, "compact": true})).await;
    compact.until(|mirror| mirror.frames > 0).await;
    assert!(compact.mirror.compact && compact.mirror.scene == released.mirror.scene);

    // A visitor's copy is in no table, and its line is found from any node all the same.
    let hello = json!({"type": "hello", "protocol": 1, "key": "", "frames": "none"});
    let opened = nodes[0].request(Method::POST, "/play/events?demo=jelly&poll=true").json(&hello).send().await.unwrap();
    let mut text = opened.text().await.unwrap();
    let secret = text.lines().nth(1).unwrap().strip_prefix("data: ").unwrap().to_owned();
    let step = json!([{"type": "command", "seq": 1, "command": {"type": "step"}}]);
    let sent = nodes[1].request(Method::POST, "/play/messages").bearer_auth(&secret).json(&step).send().await.unwrap();
    assert_eq!(sent.status(), 204);
    while !text.contains("\"ack\"") {
        let polled = nodes[2].request(Method::GET, "/play/events").bearer_auth(&secret).send().await.unwrap();
        text += &polled.error_for_status().unwrap().text().await.unwrap();
    }
    let of_a_lost_node = nodes[1].request(Method::GET, "/play/events").bearer_auth("gone.secret");
    assert_eq!(refusal(of_a_lost_node).await, Code::NotFound);

    for route in ["/node/greet".to_owned(), format!("/node/rooms/{}", place.room)] {
        let forged =
            reqwest::Client::builder().no_proxy().build().unwrap().post(format!("http://{}{route}", nodes[0].address));
        assert_eq!(
            refusal(forged.header("springroom-node", "a 127.0.0.1:1 b").json(&"present")).await,
            Code::Forbidden
        );
    }

    cluster.nodes[owner].terminate().await;
    let successor = cluster.nodes[(owner + 1) % 3].join(&place.room, &place.key).await;
    assert_eq!(successor.mirror.scene.size(), 2, "handed over without waiting for the lease");
    let delete = cluster.nodes[(owner + 2) % 3].request(Method::DELETE, &format!("/classes/{}", class.id));
    assert_eq!(delete.bearer_auth(&class.key).send().await.unwrap().status(), 204);
    assert_eq!({ successor }.closed().await.unwrap().code, Code::NotFound);
    cluster.audit().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_request_looks_its_rooms_owner_up_once_and_is_counted_once() {
    let postgres = Postgres::new().await;
    sqlx::raw_sql("ALTER ROLE test SET log_statement = 'all'").execute(&mut postgres.connect().await).await.unwrap();
    let nodes = [(); 2].map(|()| Node::start(&["--database", &postgres.url(), "--lease", "600"]));
    let NewRoom { id, keys, .. } = answer(nodes[0].request(Method::POST, "/rooms").body(PENDULUM)).await;
    // This gives the room an owner, and keeps it loaded there.
    let _member = nodes[0].join(&id, &keys.edit).await;

    let lookups = || postgres.log().matches("SELECT node.id, node.url FROM rooms").count();
    let escaped = format!("%{:02x}{}", id.as_bytes()[0], &id[1..]);
    // One node is the owner, and the other relays.
    for node in &nodes {
        for (method, route) in [
            (Method::POST, format!("/rooms/{id}/commands")),
            (Method::POST, format!("/rooms/{escaped}/commands")),
            (Method::GET, format!("/rooms/{id}/scene.json?_=1")),
            (Method::POST, format!("/rooms/{id}/modes?count=1")),
        ] {
            let before = lookups();
            let request = node.request(method, &route).bearer_auth(&keys.edit);
            answer::<Value>(request.json(&json!([{"type": "add_mass", "x": 100, "y": 100}]))).await;
            assert_eq!(lookups() - before, 1, "{route}");
        }
    }

    let mut counted = Vec::new();
    for node in &nodes {
        let http = reqwest::Client::builder().no_proxy().build().unwrap();
        let page = http.get(format!("http://{}/metrics", node.address)).send().await.unwrap().text().await.unwrap();
        let totals = page.lines().filter(|line| line.starts_with("springroom_http_requests_total"));
        counted.extend(
            totals
                .filter(|line| line.contains("/commands"))
                .filter_map(|line| line.rsplit(' ').next()?.parse::<u32>().ok()),
        );
    }
    assert_eq!(counted, [4], "only the owner counts them");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_data_folder_is_copied_whole_and_an_unused_room_is_let_go() {
    let postgres = Postgres::new().await;
    let folder = tempfile::tempdir().unwrap();
    let url = postgres.url();
    let folder = folder.path().to_str().unwrap();
    let mut alone = Node::start(&["--data", folder]);
    let NewRoom { id, keys, .. } = answer(alone.request(Method::POST, "/rooms").body(PENDULUM)).await;
    let to_room =
        |node: &Node, method, route| node.request(method, &format!("/rooms/{id}/{route}")).bearer_auth(&keys.edit);
    answer::<Value>(to_room(&alone, Method::POST, "commands").json(&json!([{"type": "delete", "ids": [2]}]))).await;
    answer::<Version>(to_room(&alone, Method::POST, "versions?at=0").json(&json!({"name": "Whole"}))).await;
    let class: NewClass = answer(alone.request(Method::POST, "/classes").body(PENDULUM)).await;
    let join =
        |node: &Node| node.request(Method::POST, "/classes/join").json(&json!({"code": class.code, "name": "Ada"}));
    answer::<Place>(join(&alone)).await;

    answer::<Value>(alone.request(Method::PUT, "/scenes/swing").body(PENDULUM)).await;

    let copy = || {
        let ran =
            std::process::Command::new(BINARY).args(["copy", "--data", folder, "--database", &url]).output().unwrap();
        (ran.status.success(), String::from_utf8([ran.stdout, ran.stderr].concat()).unwrap())
    };
    assert!(matches!(copy(), (false, said) if said.contains("another Springroom is using")));
    alone.terminate().await;
    assert!(matches!(copy(), (true, said) if said.contains("rooms: 2\n")));
    assert!(matches!(copy(), (false, said) if said.contains("nothing was copied")));

    let node = Node::start(&["--database", &url, "--unload-after", "0"]);
    let Timeline { edits, versions, .. } = answer(to_room(&node, Method::GET, "history")).await;
    assert_eq!((&*edits[0].label, &*versions[0].name), ("delete", "Whole"));
    let size = async |route| answer::<Scene>(to_room(&node, Method::GET, route)).await.size();
    assert_eq!([size("scene.json").await, size("scene.json?version=1").await], [1, 3]);
    assert_eq!(answer::<Place>(join(&node)).await.name, "Ada 2");
    let saved = node.request(Method::GET, "/scenes/swing").send().await.unwrap().text().await.unwrap();
    assert_eq!(springroom_tests::scene(&saved).size(), 3);

    let mut database = postgres.connect().await;
    let owned = || sqlx::query_scalar::<_, String>("SELECT id FROM rooms WHERE owner IS NOT NULL");
    until("the room to be let go", async || owned().fetch_all(&mut database).await.unwrap().is_empty().then_some(()))
        .await;
}
