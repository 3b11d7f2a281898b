//! A class that runs a lesson: its pages, its pace, and the hidden values and tables of its scenes.

use std::io::{Cursor, Read};
use std::time::Duration;

use futures_util::future::join_all;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use springroom_protocol::{
    ClassReport, Code, Event, GlanceReport, LessonNews, NewClass, Place, ResultsTable, Scene, Timeline,
};
use springroom_tests::{Mirror, PENDULUM, TestServer, answer, refusal, scene};

/// Pages 1 and 3 keep the scenes before them.
fn lesson() -> Value {
    let mystery = |name: &str, mass: f64, columns: &str| json!({"settings": {"table_columns": columns}, "masses": [{"name": name, "mass": mass, "hide_mass": true}]});
    json!({"title": "Springs", "guide": "Tell nobody", "pages": [
        {"title": "Swing", "scene": PENDULUM},
        {"title": "Think", "questions": [{"id": "t", "type": "number", "prompt": "Period?", "answer": 1.73}]},
        {"title": "Weigh", "scene": mystery("Red", 777.5, "Red")},
        {"title": "Say", "questions": [{"id": "m", "type": "number", "prompt": "Mass?", "hidden": 0}]},
        {"title": "Again", "scene": mystery("Blue", 40.0, "Blue; Error"), "draw": "room"},
    ]})
}

/// A class, on a server that can be restarted.
struct Taught {
    server: TestServer,
    class: NewClass,
}

impl Taught {
    async fn new(body: &str) -> Self {
        let server = TestServer::start().await;
        Self { class: server.class(body).await, server }
    }

    async fn restart(self) -> Self {
        Self { server: self.server.restart().await, class: self.class }
    }

    async fn enrol(&self, name: &str) -> Place {
        self.server.enrol(&self.class, name).await
    }

    fn teacher(&self, method: Method, route: &str) -> RequestBuilder {
        self.server.to_class(&self.class, method, route)
    }

    fn pupil(&self, place: &Place, method: Method, route: &str) -> RequestBuilder {
        self.server.to_class(&NewClass { key: place.key.clone(), ..self.class.clone() }, method, route)
    }

    fn turning(&self, place: &Place, page: usize) -> RequestBuilder {
        self.pupil(place, Method::PUT, "/page").json(&json!({"page": page}))
    }

    async fn turn(&self, place: &Place, page: usize) {
        assert_eq!(answer::<LessonNews>(self.turning(place, page)).await.page, Some(page));
    }

    async fn page(&self, place: &Place) -> Option<usize> {
        answer::<LessonNews>(self.pupil(place, Method::GET, "/page")).await.page
    }

    async fn pace(&self, open: Value) -> ClassReport {
        answer(self.teacher(Method::PUT, "/pace").json(&json!({"open": open}))).await
    }

    async fn report(&self) -> ClassReport {
        answer(self.teacher(Method::GET, "")).await
    }

    /// As the teacher sees it.
    async fn scene(&self, place: &Place) -> Scene {
        let teacher = Place { key: self.class.key.clone(), ..place.clone() };
        answer(self.server.as_pupil(&teacher, Method::GET, "/scene.json")).await
    }

    async fn build(&self, place: &Place) -> Scene {
        let commands = json!([{"type": "add_mass", "x": 9, "y": 9}, {"type": "step", "count": 5}]);
        answer::<Value>(self.server.as_pupil(place, Method::POST, "/commands").json(&commands)).await;
        self.scene(place).await
    }
}

fn last_news(mirror: &Mirror) -> Option<LessonNews> {
    mirror.events.iter().rev().find_map(|event| if let Event::Lesson(news) = event { Some(*news) } else { None })
}

#[tokio::test]
async fn a_room_turns_by_itself_and_keeps_each_pages_work_through_a_restart_and_in_the_zip() {
    let taught = Taught::new(&lesson().to_string()).await;
    let (ada, ben) = (taught.enrol("Ada").await, taught.enrol("Ben").await);
    let mut client = taught.server.attend(&ada.room, &ada.key).await;
    let first = taught.build(&ada).await;
    let version = taught.server.store.class_version(&taught.class.id).await.unwrap();
    taught.turn(&ada, 3).await;
    client.until(|it| last_news(it).is_some_and(|news| news.page == Some(3)) && it.scene.hides_anything()).await;
    assert!(!client.transcript.contains("777.5"));
    assert_eq!(taught.server.store.class_version(&taught.class.id).await.unwrap(), version);
    let third = taught.build(&ada).await;
    assert_eq!((third.secrets()[0].value, third.size(), taught.page(&ben).await), (777.5, 2, Some(0)));
    drop(client);

    let taught = taught.restart().await;
    taught.server.set_rules(&taught.class, json!({"rights": "view"})).await;
    let glances: Vec<GlanceReport> = answer(taught.teacher(Method::GET, "/rooms")).await;
    assert_eq!(glances.iter().map(|it| it.page).collect::<Vec<_>>(), [Some(3), Some(0)]);
    join_all([0, 2, 4, 1, 3].map(|page| taught.turn(&ada, page))).await;
    for (page, work) in [(2, &third), (1, &first)] {
        taught.turn(&ada, page).await;
        assert_eq!(&taught.scene(&ada).await, work);
    }

    let zip = taught.teacher(Method::GET, "/work.zip").send().await.unwrap().bytes().await.unwrap();
    let mut zip = zip::ZipArchive::new(Cursor::new(zip)).unwrap();
    let pages: Vec<_> = zip.file_names().map(Result::unwrap).filter(|name| name.contains("/page ")).collect();
    let adas = ["01 Ada/page 01 Swing.xsp", "01 Ada/page 03 Weigh.xsp", "01 Ada/page 05 Again.xsp"];
    assert_eq!(pages, [&adas[..], &["02 Ben/page 01 Swing.xsp"]].concat());
    let mut text = String::new();
    zip.by_name(adas[1]).unwrap().read_to_string(&mut text).unwrap();
    assert_eq!(scene(&text).size(), 2);

    assert_eq!(refusal(taught.turning(&ada, 5)).await, Code::BadValue);
    let for_ben = json!({"page": 2, "room": ben.room});
    assert_eq!(refusal(taught.pupil(&ada, Method::PUT, "/page").json(&for_ben)).await, Code::Forbidden);
    taught.server.set_rules(&taught.class, json!({"frozen": true})).await;
    assert_eq!(refusal(taught.turning(&ada, 2)).await, Code::Forbidden);
    answer::<Value>(taught.teacher(Method::PUT, "/page").json(&for_ben)).await;
    answer::<Value>(taught.teacher(Method::PATCH, "/pupils/1").json(&json!({"room": ben.room}))).await;
    assert_eq!(taught.page(&ada).await, Some(2));

    assert!(taught.teacher(Method::DELETE, "").send().await.unwrap().status().is_success());
    let left = "SELECT count(*) FROM (SELECT 1 FROM class_lessons UNION SELECT 2 FROM class_scenes
                UNION SELECT 3 FROM room_pages)";
    assert_eq!(sqlx::query_scalar::<_, i64>(left).fetch_one(&mut taught.server.database().await).await.unwrap(), 0);
}

#[tokio::test]
async fn the_pace_holds_rooms_and_late_joiners_to_the_open_pages_and_resumes_after_a_restart() {
    let taught = Taught::new(&lesson().to_string()).await;
    let (ada, ben) = (taught.enrol("Ada").await, taught.enrol("Ben").await);
    taught.turn(&ben, 4).await;
    let mut client = taught.server.attend(&ada.room, &ada.key).await;
    let revision = taught.pace(json!({"first": 1, "last": 2})).await.lesson.unwrap().revision;
    client.until(|it| last_news(it).is_some_and(|news| (news.page, news.revision) == (Some(1), revision))).await;
    assert!(revision > 1);
    assert_eq!([taught.page(&ben).await, taught.page(&taught.enrol("Cy").await).await], [Some(2), Some(1)]);
    assert_eq!(refusal(taught.turning(&ada, 3)).await, Code::Forbidden);
    let outline: Value = answer(taught.pupil(&ada, Method::GET, "/lesson")).await;
    assert_eq!((outline["pages"].as_array().unwrap().len(), &outline["page_count"]), (3, &json!(5)));
    assert!(!["1.73", "777", "nobody", "masses"].iter().any(|secret| outline.to_string().contains(secret)));
    for open in [json!({"first": 2, "last": 1}), json!({"first": 0, "last": 5})] {
        assert_eq!(refusal(taught.teacher(Method::PUT, "/pace").json(&json!({"open": open}))).await, Code::BadValue);
    }

    taught.server.sql("CREATE TRIGGER fail BEFORE INSERT ON room_pages BEGIN SELECT RAISE(FAIL, 'no'); END").await;
    let last = json!({"open": {"first": 4, "last": 4}});
    assert_eq!(refusal(taught.teacher(Method::PUT, "/pace").json(&last)).await, Code::Unavailable);
    drop(client);
    let taught = taught.restart().await;
    assert_eq!(taught.page(&ada).await, Some(1));
    taught.server.sql("DROP TRIGGER fail").await;
    let mut tries = tokio::time::interval(Duration::from_millis(50));
    while !taught.report().await.waiting.is_empty() {
        tries.tick().await;
    }
    assert_eq!([taught.page(&ada).await, taught.page(&ben).await], [Some(4); 2]);
}

#[tokio::test]
async fn hidden_values_reach_scenes_that_are_open_put_aside_or_still_to_come() {
    let taught = Taught::new(&lesson().to_string()).await;
    let hidden = taught.report().await.details.hidden;
    let listed: Vec<_> = hidden.iter().map(|it| (it.label.as_str(), it.value)).collect();
    assert_eq!(listed, [("Mass of Red (page 3)", Some(777.5)), ("Mass of Blue (page 5)", None)]);
    let places = join_all(["Open", "Aside", "Later"].map(|name| taught.enrol(name))).await;
    for (place, page) in [(0, 2), (1, 2), (1, 4)] {
        taught.turn(&places[place], page).await;
    }
    let drawn = taught.scene(&places[1]).await.secrets()[0].value;
    assert!((20.0..=60.0).contains(&drawn));
    let change = async |change| answer::<Value>(taught.teacher(Method::POST, "/hidden").json(&change)).await;
    change(json!({"type": "set", "index": 0, "value": 37})).await;
    assert_eq!(taught.scene(&places[1]).await.secrets()[0].value, drawn);
    for place in &places {
        taught.turn(place, 3).await;
        assert_eq!(taught.scene(place).await.secrets()[0].value, 37.0);
    }
    let in_room = Place { key: taught.class.key.clone(), ..places[0].clone() };
    let red = taught.scene(&in_room).await.secrets()[0].object;
    let by_hand = json!([{"type": "change_masses", "ids": [red], "mass": 90}]);
    answer::<Value>(taught.server.as_pupil(&in_room, Method::POST, "/commands").json(&by_hand)).await;
    taught.turn(&places[0], 4).await;
    let late = taught.enrol("Late").await;
    for (place, value, right) in [(&places[0], 37, false), (&places[0], 90, true), (&late, 37, true)] {
        let marked: Value = answer(taught.pupil(place, Method::PUT, "/answers/m").json(&json!({"value": value}))).await;
        assert_eq!(marked["right"], right, "{} answers {value}", place.name);
    }
    let missing = json!({"type": "set", "index": 2, "value": 1});
    assert_eq!(refusal(taught.teacher(Method::POST, "/hidden").json(&missing)).await, Code::NotFound);

    change(json!({"type": "reveal"})).await;
    for (place, page, mass) in [(1, 3, Some(37.0)), (1, 4, Some(drawn)), (2, 4, None)] {
        taught.turn(&places[place], page).await;
        let scene = taught.scene(&places[place]).await;
        assert!(!scene.hides_anything() && mass.is_none_or(|mass| scene.masses().all(|it| it.mass == mass)));
    }
}

#[tokio::test]
async fn each_scene_has_its_own_table_and_a_hand_out_sets_the_lesson_aside_with_all_work_kept() {
    let taught = Taught::new(&lesson().to_string()).await;
    let (ada, ben) = (taught.enrol("Ada").await, taught.enrol("Ben").await);
    let add = async |place: &Place, values: Value| {
        let table = taught.pupil(place, Method::POST, "/table").json(&json!({"values": values}));
        let ResultsTable { columns, rows, .. } = answer(table).await;
        (columns.join(" "), rows.len())
    };
    taught.turn(&ada, 3).await;
    taught.turn(&ben, 4).await;
    assert_eq!(add(&ada, json!([1])).await, ("Red".into(), 1));
    assert_eq!(add(&ben, json!([1, 2])).await, ("Blue Error".into(), 1));

    let work = taught.build(&ada).await;
    let report: ClassReport = answer(taught.teacher(Method::PUT, "/scene.xsp").body(PENDULUM)).await;
    assert!(report.lesson.unwrap().set_aside && report.details.hidden.is_empty());
    let cy = taught.enrol("Cy").await;
    assert_eq!([taught.page(&ada).await, taught.page(&cy).await], [None; 2]);
    assert_eq!(refusal(taught.turning(&ada, 0)).await, Code::Conflict);
    assert_eq!(add(&ada, json!([1, 2])).await, ("x y".into(), 1));
    let aside = taught.build(&ada).await;

    let report = taught.pace(Value::Null).await;
    assert_eq!((report.details.title.as_str(), report.details.hidden.len()), ("Springs", 2));
    assert_eq!([taught.page(&ada).await, taught.page(&cy).await], [Some(3), Some(0)]);
    assert_eq!(taught.scene(&ada).await, work);
    assert_eq!(add(&ada, json!([2])).await, ("Red".into(), 2));
    let Timeline { versions, .. } = answer(taught.server.as_pupil(&ada, Method::GET, "/history")).await;
    assert_eq!(
        versions.iter().map(|it| it.name.as_str()).collect::<Vec<_>>(),
        ["Before a new scene", "Before Springs"]
    );
    let teacher = Place { key: taught.class.key.clone(), ..ada };
    assert_eq!(answer::<Scene>(taught.server.as_pupil(&teacher, Method::GET, "/scene.json?version=2")).await, aside);
}

#[tokio::test]
async fn a_class_can_be_given_a_lesson_and_the_teacher_can_correct_only_what_rooms_and_answers_allow() {
    let taught = Taught::new("").await;
    let ada = taught.enrol("Ada").await;
    assert_eq!(refusal(taught.pupil(&ada, Method::GET, "/lesson")).await, Code::NotFound);
    let mut client = taught.server.attend(&ada.room, &ada.key).await;
    let put = |lesson: &Value| taught.teacher(Method::PUT, "/lesson").json(lesson);
    answer::<Value>(put(&lesson())).await;
    client.until(|it| last_news(it).is_some_and(|news| news.page == Some(0)) && it.scene.size() == 3).await;

    let mut corrected: Value = answer(taught.teacher(Method::GET, "/lesson")).await;
    corrected["pages"][1]["questions"][0]["prompt"] = json!("How long?");
    answer::<Value>(put(&corrected)).await;
    client.until(|it| last_news(it).is_some_and(|news| news.revision == 2)).await;
    let breaks = [
        ("/pages/2/scene/masses/0/mass", json!(2)),
        ("/pages/1/questions", json!([])),
        ("/pages", json!([{"title": "One"}])),
    ];
    for (part, value) in breaks {
        let mut broken = corrected.clone();
        *broken.pointer_mut(part).unwrap() = value;
        assert_eq!(refusal(put(&broken)).await, Code::Conflict, "{part}");
    }
    drop(client);
    let taught = taught.restart().await;
    assert_eq!(answer::<Value>(taught.teacher(Method::GET, "/lesson")).await, corrected);
}

#[tokio::test]
async fn a_class_has_a_name_and_a_trial_deletes_itself_even_after_one_that_is_damaged() {
    let taught = Taught::new("").await;
    let start = |query: &str| taught.server.request(Method::POST, &format!("/api/v1/classes?{query}"));
    assert_eq!(refusal(start(&format!("name={}", "x".repeat(61)))).await, Code::BadValue);
    answer::<NewClass>(start("trial=true")).await;
    taught.server.sql("UPDATE classes SET format = 99, expires_at = 1 WHERE expires_at IS NOT NULL").await;
    let trial: NewClass = answer(start("name=Try&trial=true").json(&lesson())).await;
    let report: ClassReport = answer(taught.server.to_class(&trial, Method::GET, "")).await;
    assert_eq!((report.name.as_str(), report.trial), ("Try", true));
    answer::<Value>(taught.teacher(Method::PUT, "/name").json(&json!({"name": " 9B\nphysics "}))).await;

    taught.server.sql("UPDATE classes SET expires_at = expires_at - 7 * 3600000").await;
    let taught = taught.restart().await;
    let mut tries = tokio::time::interval(Duration::from_millis(20));
    while taught.server.store.class_version(&trial.id).await.unwrap().is_some() {
        tries.tick().await;
    }
    assert_eq!(taught.report().await.name, "9B physics");
}

#[tokio::test]
async fn a_class_from_a_gallery_scene_has_that_scenes_values_and_table_until_its_lesson_is_paced() {
    let server = TestServer::start().await;
    let class = answer(server.request(Method::POST, "/api/v1/classes?demo=lesson-period")).await;
    let taught = Taught { server, class };
    let ada = taught.enrol("Ada").await;
    assert_eq!(taught.report().await.details.hidden.len(), 1);
    let draw = json!({"type": "draw", "index": 0, "min": 30, "max": 90, "each_room": true});
    answer::<Value>(taught.teacher(Method::POST, "/hidden").json(&draw)).await;
    let drawn = taught.scene(&ada).await.secrets()[0].value;
    let table: ResultsTable = answer(taught.teacher(Method::GET, "/table")).await;
    let row = json!({"values": vec![1; table.columns.len()]});
    answer::<Value>(taught.pupil(&ada, Method::POST, "/table").json(&row)).await;

    for demo in ["lesson-bridge", "lesson-period"] {
        answer::<Value>(taught.teacher(Method::PUT, &format!("/scene.xsp?demo={demo}"))).await;
    }
    let table: ResultsTable = answer(taught.pupil(&ada, Method::GET, "/table")).await;
    assert_eq!((table.rows.len(), taught.scene(&ada).await.secrets()[0].value), (1, drawn));
    assert!(taught.pace(Value::Null).await.details.hidden.len() > 1);

    let class = answer(taught.server.request(Method::POST, "/api/v1/classes?demo=lesson-period")).await;
    let taught = Taught { class, ..taught };
    let change = |change: Value| taught.teacher(Method::POST, "/hidden").json(&change);
    assert_eq!(refusal(change(json!({"type": "set", "index": 1, "value": 1}))).await, Code::NotFound);
    assert!(answer::<ClassReport>(change(json!({"type": "reveal"}))).await.details.hidden.is_empty());
    assert_eq!(taught.pace(Value::Null).await.details.hidden.len(), 1, "what was not listed was not revealed");
}

#[tokio::test]
async fn neither_a_reveal_nor_the_tables_tell_of_a_page_that_is_not_open_yet() {
    let taught = Taught::new(&lesson().to_string()).await;
    let ada = taught.enrol("Ada").await;
    taught.pace(json!({"first": 0, "last": 3})).await;
    let table: Value = answer(taught.pupil(&ada, Method::GET, "/table")).await;
    assert!(table.to_string().contains("Red") && !table.to_string().contains("Blue"), "{table}");
    for route in ["/table?table=2", "/table.csv?table=2"] {
        assert_eq!(refusal(taught.pupil(&ada, Method::GET, route)).await, Code::NotFound);
        assert!(taught.teacher(Method::GET, route).send().await.unwrap().status().is_success());
    }

    let by_hand = json!([{"type": "change_settings", "hide_gravity": true}]);
    let teacher = Place { key: taught.class.key.clone(), ..ada.clone() };
    answer::<Value>(taught.server.as_pupil(&teacher, Method::POST, "/commands").json(&by_hand)).await;
    let reveal = || taught.teacher(Method::POST, "/hidden").json(&json!({"type": "reveal"}));
    assert_eq!(answer::<ClassReport>(reveal()).await.details.hidden.len(), 1);
    taught.pace(Value::Null).await;
    for (page, is_hidden) in [(0, false), (2, false), (4, true)] {
        taught.turn(&ada, page).await;
        assert_eq!(taught.scene(&ada).await.hides_anything(), is_hidden, "{page}");
    }
    let changes = taught.pupil(&ada, Method::GET, &format!("/table?since={}", table["version"]));
    assert_eq!(answer::<ResultsTable>(changes).await.tables.len(), 2);
    answer::<Value>(reveal()).await;
    assert!(!taught.scene(&ada).await.hides_anything());
}
