//! A class from its code to its zip of work.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};
use springroom::Config;
use springroom_protocol::{ClassDetails, ClassTable, Code, Glance, Id, NewClass, Place, Role, Scene, Timeline};
use springroom_tests::{PENDULUM, TestServer, answer, refusal, scene};

fn add_mass() -> Value {
    json!({"type": "add_mass", "x": 1, "y": 2})
}

/// A new server with a class of `scene`, whose pupils share rooms in groups of `size`.
pub async fn class_in_groups(scene: &str, size: usize) -> (TestServer, NewClass) {
    let server = TestServer::start().await;
    let class = server.class(scene).await;
    server.set_rules(&class, json!({"group_size": size})).await;
    (server, class)
}

/// The files in a class's zip, each with its text and its date.
pub async fn work_of(server: &TestServer, class: &NewClass, query: &str) -> BTreeMap<String, (String, zip::DateTime)> {
    let zip = server.to_class(class, Method::GET, &format!("/work.zip{query}")).send().await.unwrap();
    let mut zip = zip::ZipArchive::new(Cursor::new(zip.bytes().await.unwrap())).unwrap();
    let count = zip.len();
    let read = |index| {
        let mut file = zip.by_index(index).unwrap();
        let (name, date) = (String::from_utf8(file.name_raw().into()).unwrap(), file.last_modified().unwrap());
        (name, (std::io::read_to_string(&mut file).unwrap(), date))
    };
    (0..count).map(read).collect()
}

/// The pendulum, after `commands`, as a file.
pub async fn pendulum_with(server: &TestServer, commands: Value) -> String {
    let mut room = server.room(PENDULUM).await;
    room.keys.edit = room.keys.host.clone();
    assert_eq!(server.commands(&room, commands).await.0, 200);
    springroom_protocol::xsp::write(&server.download(&room).await)
}

#[tokio::test]
async fn three_hundred_pupils_join_at_once_from_one_address_and_each_gets_a_room() {
    let (server, class) = class_in_groups(PENDULUM, 1).await;
    let pupils = join_all((0..300).map(|_| server.seat(&class, "Sam"))).await;
    assert!(
        pupils
            .iter()
            .all(|(_, client)| client.mirror.scene == scene(PENDULUM) && client.mirror.me().role == Role::Edit)
    );
    let (rooms, names): (BTreeSet<_>, BTreeSet<_>) = pupils.iter().map(|(place, _)| (&place.room, &place.name)).unzip();
    assert_eq!((rooms.len(), names.len()), (300, 300));
}

#[tokio::test]
async fn guessing_is_throttled_and_the_school_still_gets_in() {
    let server = TestServer::with(Config { wrong_codes: 1, ..Config::default() }).await;
    let class = server.class("").await;
    assert_eq!(refusal(server.joining("AAAAAA", "Mal")).await, Code::NotFound);
    assert_eq!(refusal(server.joining("AAAAAE", "Mal")).await, Code::TooFast);
    let sloppy = format!(" {}-{} ", &class.code[..3], &class.code[3..]).to_lowercase();
    answer::<Place>(server.joining(&sloppy, "Ada")).await;
    assert_eq!(refusal(server.joining(&class.code, " ")).await, Code::BadValue);
}

#[tokio::test]
async fn groups_fill_up_and_a_pupil_keeps_their_place_through_a_restart() {
    let (server, class) = class_in_groups(PENDULUM, 2).await;
    let mut places = Vec::new();
    for name in ["Ada", "Ben", "Cy"] {
        places.push(server.enrol(&class, name).await);
    }
    server.set_rules(&class, json!({"group_size": 0})).await;
    places.extend([server.enrol(&class, "Di").await, server.enrol(&class, "Ed").await]);
    server.attend(&places[0].room, &places[0].key).await.command(add_mass()).await.unwrap();
    let details = server.set_rules(&class, json!({"open": false})).await;
    assert!(details.rooms.iter().map(|room| &room.label).eq(["Ada, Ben", "Cy, Di, Ed"]));

    let server = server.restart().await;
    assert_eq!(refusal(server.joining(&class.code, "Flo")).await, Code::Forbidden);
    let again = json!({"code": class.code, "name": "", "key": places[1].key});
    let ben: Place = answer(server.request(Method::POST, "/api/v1/classes/join").json(&again)).await;
    assert_eq!((&ben.room, &ben.key), (&places[1].room, &places[1].key));
    assert_eq!(server.attend(&ben.room, &ben.key).await.mirror.scene.size(), 4);
    assert_eq!(server.greet(&places[2].room, &ben.key).await.closed().await.unwrap().code, Code::Moved);
}

#[tokio::test]
async fn the_teacher_freezes_shows_renames_moves_and_removes() {
    let (server, class) = class_in_groups(PENDULUM, 1).await;
    let (ada_place, mut ada) = server.seat(&class, "Ada").await;
    let ben_place = server.enrol(&class, "Ben").await;
    ada.command(json!({"type": "play"})).await.unwrap();
    let glances: Vec<Glance> = answer(server.to_class(&class, Method::GET, "/rooms")).await;
    assert!(glances.iter().map(|it| (it.running, it.members.len())).eq([(true, 1), (false, 0)]));
    assert!(glances[0].thumbnail.as_ref().unwrap().contains("<circle"));

    server.set_rules(&class, json!({"frozen": true, "hide_names": true, "showing": ben_place.room})).await;
    assert_eq!(ada.command(json!({"type": "play"})).await.unwrap_err().code, Code::Forbidden);
    assert_eq!((ada.mirror.status.running, &*ada.mirror.me_now().name), (false, "Pupil 1"));
    let mut visitor = server.attend(&ben_place.room, &ada_place.key).await;
    assert_eq!(visitor.mirror.me().role, Role::View);
    server.set_rules(&class, json!({"frozen": false, "hide_names": false, "showing": null, "rights": "play"})).await;
    assert_eq!(visitor.closed().await.unwrap().code, Code::Moved);
    ada.command(json!({"type": "play"})).await.unwrap();
    assert_eq!(ada.command(add_mass()).await.unwrap_err().code, Code::Forbidden);

    let change =
        async |patch| answer::<ClassDetails>(server.to_class(&class, Method::PATCH, "/pupils/1").json(&patch)).await;
    change(json!({"name": "Ada L"})).await;
    ada.say(json!({"type": "rename", "name": "Rude"})).await;
    ada.until(|mirror| !mirror.complaints.is_empty()).await;
    assert_eq!(ada.mirror.me_now().name, "Ada L");
    change(json!({"room": ben_place.room})).await;
    assert_eq!(ada.closed().await.unwrap().code, Code::Moved);
    let moved: Place = answer(server.as_pupil(&ada_place, Method::GET, "/place")).await;
    let mut ada = server.attend(&moved.room, &moved.key).await;
    let mut ben = server.attend(&ben_place.room, &ben_place.key).await;
    assert_eq!(ben.mirror.members.len(), 2);

    answer::<ClassDetails>(server.to_class(&class, Method::DELETE, "/pupils/1")).await;
    assert_eq!(ada.closed().await.unwrap().code, Code::BadKey);
    server.to_class(&class, Method::DELETE, "").send().await.unwrap().error_for_status().unwrap();
    assert_eq!(ben.closed().await.unwrap().code, Code::NotFound);
}

#[tokio::test]
async fn a_new_scene_keeps_the_earlier_work_and_the_zip_has_it_all() {
    let (server, class) = class_in_groups(PENDULUM, 1).await;
    let (place, mut pupil) = server.seat(&class, "=../Zoë").await;
    pupil.command(add_mass()).await.unwrap();
    let row = || server.to_table(&place, Method::POST, "");
    answer::<ClassTable>(row().json(&json!({"values": [0.25, -1.5]}))).await;
    assert_eq!(refusal(row().json(&json!({"values": [1]}))).await, Code::BadValue);
    for (dialect, expected) in [("comma", "'=../Zoë,0.25,-1.5"), ("semicolon", "'=../Zoë;0,25;-1,5")] {
        let csv = server.to_class(&class, Method::GET, &format!("/table.csv?dialect={dialect}")).send().await.unwrap();
        assert_eq!(csv.text().await.unwrap().lines().nth(1), Some(expected));
    }

    let details: ClassDetails = answer(server.to_class(&class, Method::PUT, "/scene.xsp?demo=jelly")).await;
    let jelly = scene(&springroom_demos::get("jelly").unwrap());
    pupil.until(|mirror| mirror.scene.size() == jelly.size()).await;
    assert_eq!(server.seat(&class, "Late").await.1.mirror.scene, jelly);

    let work = work_of(&server, &class, "").await;
    let read = |name: &str| work[name].0.as_str();
    assert_eq!([scene(read("01 Zoë.xsp")), scene(read("02 Late.xsp"))], [jelly.clone(), jelly]);
    assert_eq!(scene(read(&format!("01 Zoë/1 Before {}.xsp", details.title))).size(), 4);
    assert!(read("results 1.csv").contains("0.25"));
}

#[tokio::test]
async fn a_hidden_value_is_in_no_reply_to_a_pupil_until_the_teacher_reveals_it() {
    let server = TestServer::start().await;
    let hide = json!([{"type": "change_springs", "ids": [3], "stiffness": 31.4159, "hide_stiffness": true}]);
    let class = server.class(&pendulum_with(&server, hide).await).await;
    let (early, mut ada) = server.seat(&class, "Ada").await;
    let change =
        async |change| answer::<ClassDetails>(server.to_class(&class, Method::POST, "/hidden").json(&change)).await;
    assert_eq!(change(json!({"type": "set", "index": 0, "value": 31.4158})).await.hidden[0].value, Some(31.4158));
    let bad = server.to_class(&class, Method::POST, "/hidden").json(&json!({"type": "set", "index": 0, "value": -1}));
    assert_eq!(refusal(bad).await, Code::BadValue);

    answer::<Value>(server.as_pupil(&early, Method::POST, "/versions").json(&json!({"name": "Mine"}))).await;
    let Timeline { end, .. } = answer(server.as_pupil(&early, Method::GET, "/history")).await;
    for when in [String::new(), "?at=0".into(), format!("?at={end}"), "?version=1".into()] {
        let json: Value = answer(server.as_pupil(&early, Method::GET, &format!("/scene.json{when}"))).await;
        assert!(json["springs"][0]["damping"].is_number() && json["springs"][0].get("stiffness").is_none());
        assert_eq!(refusal(server.as_pupil(&early, Method::GET, &format!("/scene.xsp{when}"))).await, Code::Locked);
        assert_eq!(refusal(server.as_pupil(&early, Method::POST, &format!("/fork{when}"))).await, Code::Locked);
    }
    assert_eq!(refusal(server.as_pupil(&early, Method::POST, "/restore?at=0")).await, Code::Locked);
    assert_eq!(refusal(server.as_pupil(&early, Method::GET, "/share")).await, Code::Forbidden);
    ada.command(json!({"type": "step"})).await.unwrap();
    assert!(!ada.transcript.contains("31.41"));

    change(json!({"type": "draw", "index": 0, "min": 100, "max": 999, "each_room": true})).await;
    let mut places = join_all((0..5).map(|_| server.enrol(&class, "Ben"))).await;
    assert!(change(json!({"type": "reveal"})).await.hidden.is_empty());
    places.extend([early, server.enrol(&class, "Late").await]);
    let mut drawn = BTreeSet::new();
    for place in &places {
        let scene: Scene = answer(server.as_pupil(place, Method::GET, "/scene.json")).await;
        let stiffness = scene.spring(Id(3)).unwrap().stiffness;
        assert!((100.0..=999.0).contains(&stiffness) && stiffness.fract() == 0.0, "{stiffness}");
        drawn.insert(stiffness.to_bits());
    }
    assert!(drawn.len() > 1);
    ada.until(|mirror| mirror.scene.spring(Id(3)).unwrap().stiffness >= 100.0).await;
}

#[tokio::test]
async fn hidden_names_stay_out_of_the_history_even_if_they_look_like_an_alias() {
    let (server, class) = class_in_groups("", 0).await;
    let ada = server.enrol(&class, "Ada").await;
    let smith = server.enrol(&class, "Pupil Smith").await;
    let teacher = Place { key: class.key.clone(), ..ada.clone() };
    let edit =
        async |place| answer::<Value>(server.as_pupil(place, Method::POST, "/commands").json(&[add_mass()])).await;
    let names = async || {
        let history: Value = answer(server.as_pupil(&ada, Method::GET, "/history")).await;
        history["edits"].as_array().unwrap().iter().map(|edit| edit["name"].clone()).collect::<Value>()
    };
    for place in [&ada, &smith, &teacher] {
        edit(place).await;
    }
    assert_eq!(names().await, json!(["Ada", "Pupil Smith", "Teacher"]));

    server.set_rules(&class, json!({"hide_names": true})).await;
    edit(&smith).await;
    assert_eq!(names().await, json!(["Pupil 1", "Pupil 2", "Teacher", "Pupil 2"]));
    answer::<ClassDetails>(server.to_class(&class, Method::DELETE, "/pupils/2")).await;
    assert_eq!(names().await, json!(["Pupil 1", "Pupil 2", "Teacher", "Pupil 2"]));
}

#[tokio::test]
async fn two_pupils_in_one_room_may_pick_the_same_idempotency_key() {
    let (server, class) = class_in_groups("", 0).await;
    for (name, id) in [("Ada", 1), ("Ben", 2)] {
        let place = server.enrol(&class, name).await;
        let add =
            || server.as_pupil(&place, Method::POST, "/commands").header("idempotency-key", 1).json(&[add_mass()]);
        let answers: [Value; 2] = [answer(add()).await, answer(add()).await];
        assert!(answers.iter().all(|answer| answer["results"][0]["id"] == id), "{answers:?}");
    }
}
