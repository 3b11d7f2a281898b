//! Answers to a lesson's questions: giving, marking and showing them, and who is stuck.

use futures_util::future::join_all;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use springroom::Config;
use springroom_protocol::http::Problem;
use springroom_protocol::{Code, Event, NewClass, Place};
use springroom_tests::{Client, TestServer, answer, refusal};
use sqlx::AssertSqlSafe;

use crate::classes::work_of;

fn lesson() -> Value {
    json!({"title": "Swings", "pages": [
        {"scene": {"masses": [{"mass": 0.5, "hide_mass": true}], "settings": {"scale": 100}}, "questions": [
            {"id": "period", "type": "number", "prompt": "How long?", "answer": 1.73, "tolerance": 0.02, "unit": "s"},
            {"id": "heavier", "type": "choice", "prompt": "And then?", "options": ["Faster", "=Slower"], "answer": 1},
            {"id": "why", "type": "text", "prompt": "Why?", "points": 3}]},
        {"questions": [
            {"id": "mass", "type": "number", "prompt": "How heavy?", "hidden": 0, "tolerance": 0.1, "unit": "g"},
            {"id": "guess", "type": "choice", "prompt": "What next?", "options": ["Up", "Down"]}]}]})
}

struct Lab {
    server: TestServer,
    class: NewClass,
    ada: Place,
    ben: Place,
}

impl Lab {
    async fn new(lesson: Value, group_size: usize) -> Self {
        Self::on(TestServer::start().await, lesson, group_size).await
    }

    async fn on(server: TestServer, lesson: Value, group_size: usize) -> Self {
        let class = server.class(&lesson.to_string()).await;
        server.set_rules(&class, json!({"group_size": group_size})).await;
        let (ada, ben) = (server.enrol(&class, "Ada").await, server.enrol(&class, "Ben").await);
        Self { server, class, ada, ben }
    }

    fn request(&self, key: &str, method: Method, route: &str) -> RequestBuilder {
        self.server.request(method, &format!("/api/v1/classes/{}{route}", self.class.id)).bearer_auth(key)
    }

    fn giving(&self, pupil: &Place, question: &str, value: Value) -> RequestBuilder {
        self.request(&pupil.key, Method::PUT, &format!("/answers/{question}")).json(&json!({"value": value}))
    }

    async fn give(&self, pupil: &Place, question: &str, value: Value) -> Value {
        answer(self.giving(pupil, question, value)).await
    }

    fn putting(&self, route: &str, body: Value) -> RequestBuilder {
        self.request(&self.class.key, Method::PUT, route).json(&body)
    }

    async fn put(&self, route: &str, body: Value) -> Value {
        answer(self.putting(route, body)).await
    }

    async fn change_hidden(&self, change: Value) {
        answer::<Value>(self.request(&self.class.key, Method::POST, "/hidden").json(&change)).await;
    }

    async fn get(&self, key: &str, route: &str) -> Value {
        answer(self.request(key, Method::GET, route)).await
    }

    async fn text(&self, key: &str, route: &str) -> String {
        let response = self.request(key, Method::GET, route).send().await.unwrap().error_for_status().unwrap();
        String::from_utf8(response.bytes().await.unwrap().into()).unwrap()
    }

    /// These fields of each answer that the teacher gets.
    async fn all(&self, fields: &str) -> Value {
        each(&self.get(&self.class.key, "/answers").await["answers"], fields)
    }
}

fn pick(object: &Value, fields: &str) -> Value {
    fields.split(' ').map(|field| object[field].clone()).collect()
}

fn each(list: &Value, fields: &str) -> Value {
    list.as_array().unwrap().iter().map(|object| pick(object, fields)).collect()
}

fn news(events: &[Event]) -> Vec<Value> {
    let events = events.iter().filter(|event| matches!(event, Event::Answers(_)));
    events.map(|event| pick(&json!(event), "shown help")).collect()
}

/// Waits until the client has had `count` events of the type `answers`, and returns them all.
async fn until_news(client: &mut Client, count: usize) -> Value {
    client.until(|mirror| news(&mirror.events).len() >= count).await;
    news(&client.mirror.events).into()
}

#[tokio::test]
async fn answers_are_marked_private_and_kept_and_have_a_twin_in_csv() {
    let mut lab = Lab::new(lesson(), 2).await;
    assert_eq!(lab.ada.room, lab.ben.room);
    lab.give(&lab.ben, "why", json!("=1+1, \"I\" think\nso")).await;
    lab.give(&lab.ben, "period", json!(-2.5)).await;
    lab.give(&lab.ada, "heavier", json!(1)).await;
    lab.give(&lab.ada, "guess", json!(0)).await;
    let given = lab.give(&lab.ada, "period", json!("1,74 s")).await;
    assert_eq!(
        pick(&given, "name pupil question value right comment tries points"),
        json!(["Ada", 1, "period", 1.74, true, "", 1, 1])
    );

    lab.server = lab.server.restart().await;
    let expected = json!([
        ["Ada", "period", 1.74, true],
        ["Ada", "heavier", 1, true],
        ["Ada", "guess", 0, null],
        ["Ben", "period", -2.5, false],
        ["Ben", "why", "=1+1, \"I\" think\nso", null]
    ]);
    assert_eq!(lab.all("name question value right").await, expected);
    let own = lab.get(&lab.ben.key, "/answers").await;
    assert_eq!(each(&own["answers"], "name question"), json!([["Ben", "period"], ["Ben", "why"]]));
    assert!(!own.to_string().contains("1.7"));

    let headings = "\u{feff}name,question,value,right,points,tries,comment,option,pupil\r\n";
    let adas = "Ada,period,1.74,true,1,1,,,1\r\nAda,heavier,1,true,1,1,,'=Slower,1\r\nAda,guess,0,,,1,,Up,1\r\n";
    let bens = "Ben,period,-2.5,false,0,1,,,2\r\nBen,why,\"'=1+1, \"\"I\"\" think\nso\",,,1,,,2\r\n";
    assert_eq!(lab.text(&lab.class.key, "/answers.csv").await, [headings, adas, bens].concat());
    assert_eq!(lab.text(&lab.ben.key, "/answers.csv").await, [headings, bens].concat());
    assert!(lab.text(&lab.ada.key, "/answers.csv?dialect=semicolon").await.contains("Ada;period;1,74;true"));

    // A removed pupil's answers stay under their name. Records have names even while those are hidden.
    lab.server.enrol(&lab.class, "+Cy").await;
    answer::<Value>(lab.request(&lab.class.key, Method::DELETE, "/pupils/2")).await;
    assert_eq!(lab.all("name").await[4], json!(["Ben"]));
    assert_eq!(refusal(lab.giving(&lab.ben, "why", json!("Late"))).await, Code::BadKey);
    lab.server.set_rules(&lab.class, json!({"hide_names": true})).await;
    assert_eq!(lab.all("name").await[4], json!(["Pupil 2"]));
    let gradebook = |rows: &str| format!("\u{feff}name,period,heavier,why,mass,guess,total,out of\r\n{rows}");
    let unmarked = gradebook("Ada,1,1,0,0,,2,6\r\nBen,0,0,,0,,0,6\r\n'+Cy,0,0,0,0,,0,6\r\n");
    assert_eq!(lab.text(&lab.class.key, "/gradebook.csv").await, unmarked);
    lab.put("/marks/2/why", json!({"points": 2})).await;
    lab.put("/marks/1/guess", json!({"right": true})).await;
    let files = work_of(&lab.server, &lab.class, "").await;
    assert_eq!(files["gradebook.csv"].0, gradebook("Ada,1,1,0,0,1,3,7\r\nBen,0,0,2,0,0,2,7\r\n'+Cy,0,0,0,0,0,0,7\r\n"));
    assert_eq!(files["answers.csv"].0, lab.text(&lab.class.key, "/answers.csv").await);
    let again = lab.server.class(&files["lesson.json"].0).await;
    let copy: Value = answer(lab.server.to_class(&again, Method::GET, "/lesson")).await;
    assert_eq!(copy, lab.get(&lab.class.key, "/lesson").await);

    lab.put("/shown", json!({"question": "why"})).await;
    lab.request(&lab.class.key, Method::DELETE, "").send().await.unwrap().error_for_status().unwrap();
    let tables = ["answers", "answer_versions", "pupil_states", "shown_answers"];
    let count = format!("SELECT {}", tables.map(|table| format!("(SELECT count(*) FROM {table})")).join(" + "));
    let left = sqlx::query_scalar::<_, i64>(AssertSqlSafe(count));
    assert_eq!(left.fetch_one(&mut lab.server.database().await).await.unwrap(), 0);
}

#[tokio::test]
async fn a_tolerance_is_a_share_of_the_answer_and_includes_its_edges() {
    let cases = [
        (1.73, 0.02, [1.6954, 1.7646], [1.695_399, 1.764_601]),
        (0.3, 0.1, [0.27, 0.33], [0.269_999, 0.330_001]),
        (-9.8, 0.05, [-10.29, -9.31], [9.8, -9.309]),
        (0.0, 0.5, [0.0, -0.0], [1e-9, -0.1]),
        (6.7e-11, 0.0, [6.7e-11, 0.67e-10], [6.8e-11, 0.0]),
    ];
    let question = |(id, &(answer, tolerance, ..)): (usize, &(f64, f64, _, _))| json!({"id": format!("q{id}"), "type": "number", "prompt": "?", "answer": answer, "tolerance": tolerance});
    let lab =
        Lab::new(json!({"pages": [{"questions": Value::from_iter(cases.iter().enumerate().map(question))}]}), 1).await;
    for (id, (.., inside, outside)) in cases.into_iter().enumerate() {
        for value in inside.into_iter().chain(outside) {
            let given = lab.give(&lab.ada, &format!("q{id}"), json!(value)).await;
            assert_eq!(given["right"], inside.contains(&value), "{given}");
        }
    }
}

#[tokio::test]
async fn a_refusal_names_its_cause_and_leaves_the_answer_as_it_was() {
    let lab = Lab::on(TestServer::with(Config { answer_rate: 40, ..Config::default() }).await, lesson(), 1).await;
    lab.give(&lab.ada, "period", json!(1)).await;
    // Python writes each of these as twelve bytes.
    let longest = format!(r#"{{"value": "{}"}}"#, r"\ud83d\ude00".repeat(2000));
    answer::<Value>(lab.request(&lab.ada.key, Method::PUT, "/answers/why").body(longest)).await;
    lab.put("/pace", json!({"open": {"first": 0, "last": 0}})).await;
    let before = lab.all("value tries").await;
    let check = async |request: RequestBuilder, code, cause: &str| {
        let problem: Problem = request.send().await.unwrap().json().await.unwrap();
        assert!(problem.code == code && problem.detail.contains(cause), "{problem:?} is not about {cause}");
    };
    for (question, value, code, cause) in [
        ("period", json!("soon"), Code::BadValue, "`soon` is not a number"),
        ("period", json!("2 kg"), Code::BadValue, "is not in s"),
        ("period", json!([1]), Code::BadValue, "takes a number"),
        ("heavier", json!(2), Code::BadValue, "from 0 to 1"),
        ("heavier", json!(0.5), Code::BadValue, "from 0 to 1"),
        ("heavier", json!("Faster"), Code::BadValue, "from 0 to 1"),
        ("why", json!(true), Code::BadValue, "takes words"),
        ("why", json!("é".repeat(2001)), Code::Limit, "at most 2000 characters"),
        ("why", json!("a".repeat(30_000)), Code::Limit, "at most 2000 characters"),
        ("colour", json!(1), Code::NotFound, "no question `colour`"),
        ("guess", json!(1), Code::Forbidden, "not opened page 2"),
    ] {
        check(lab.giving(&lab.ada, question, value), code, cause).await;
    }
    check(lab.request(&lab.ada.key, Method::PUT, "/answers/period").body("{}"), Code::BadRequest, "`value`").await;
    check(lab.putting("/marks/3/why", json!({"right": true})), Code::NotFound, "no pupil 3").await;
    check(lab.putting("/marks/1/why", json!({"points": 4})), Code::BadValue, "from 0 to 3").await;
    check(lab.putting("/marks/1/why", json!({"comment": "a".repeat(1001)})), Code::Limit, "at most 1000").await;
    let others = json!({"wanted": true, "pupil": 2});
    check(lab.request(&lab.ada.key, Method::PUT, "/help").json(&others), Code::Forbidden, "another pupil").await;
    lab.server.set_rules(&lab.class, json!({"frozen": true})).await;
    check(lab.giving(&lab.ada, "period", json!(2)), Code::Forbidden, "frozen").await;
    assert_eq!(lab.all("value tries").await, before);

    lab.server.set_rules(&lab.class, json!({"frozen": false})).await;
    while lab.giving(&lab.ada, "period", json!(1)).send().await.unwrap().status().is_success() {}
    lab.give(&lab.ben, "period", json!(1)).await;
    let flood = join_all((0..10).map(|_| lab.giving(&lab.ada, "period", json!(1)).send())).await;
    assert!(flood.into_iter().any(|response| response.unwrap().status() == Code::TooFast.status()));
}

#[tokio::test]
async fn a_hidden_value_marks_each_room_by_its_own_and_cannot_be_copied_once_revealed() {
    let lab = Lab::new(lesson(), 1).await;
    let cy = lab.server.enrol(&lab.class, "Cy").await;
    let by_hand = json!([{"type": "change_masses", "ids": [1], "mass": 0.875}]);
    let bens_room = lab.server.request(Method::POST, &format!("/api/v1/rooms/{}/commands", lab.ben.room));
    answer::<Value>(bens_room.bearer_auth(&lab.class.key).json(&by_hand)).await;
    assert_eq!(lab.give(&lab.ada, "mass", json!("0,52 kg")).await["right"], true);
    let wrong = lab.give(&lab.ben, "mass", json!(520)).await;
    assert_eq!(wrong["right"], false);
    let told =
        [wrong.to_string(), lab.text(&lab.ben.key, "/answers").await, lab.text(&lab.ben.key, "/answers.csv").await];
    assert!(!told.concat().contains("875"));
    assert_eq!(lab.all("value expected").await, json!([[520, 500.0], [520, 875.0]]));

    // Neither another room nor a new value takes an earned mark away, even if the answer is sent again.
    answer::<Value>(lab.request(&lab.class.key, Method::PATCH, "/pupils/1").json(&json!({"room": lab.ben.room}))).await;
    lab.change_hidden(json!({"type": "set", "index": 0, "value": 2})).await;
    assert_eq!(pick(&lab.give(&lab.ada, "mass", json!(520)).await, "right tries"), json!([true, 1]));
    assert_eq!(lab.give(&lab.ben, "mass", json!(875)).await["right"], false);

    lab.change_hidden(json!({"type": "reveal"})).await;
    for (pupil, value) in [(&lab.ada, json!(2000)), (&lab.ben, json!(2000)), (&lab.ben, Value::Null)] {
        assert_eq!(refusal(lab.giving(pupil, "mass", value)).await, Code::Forbidden);
    }
    lab.give(&cy, "mass", json!(1999)).await;
    lab.give(&cy, "mass", json!(2000)).await;
    assert_eq!(lab.all("right late").await, json!([[true, false], [false, false], [null, true]]));
}

#[tokio::test]
async fn the_teachers_mark_overrides_until_the_answer_changes_and_readers_fetch_only_changes() {
    let lab = Lab::new(lesson(), 2).await;
    let mut ada = lab.server.attend(&lab.ada.room, &lab.ada.key).await;
    let mut ben = lab.server.attend(&lab.ben.room, &lab.ben.key).await;
    until_news(&mut ada, 1).await;
    let keyed = |key, value| lab.giving(&lab.ada, "period", json!(value)).header("idempotency-key", key);
    answer::<Value>(keyed("one", 1.0)).await;
    answer::<Value>(keyed("two", 2.0)).await;
    let read: Value = answer(keyed("one", 1.0)).await;
    assert_eq!(pick(&read, "value tries right"), json!([2, 2, false]), "a late repeat undoes nothing");
    lab.give(&lab.ben, "period", json!(2)).await;

    let mut version = lab.get(&lab.class.key, "/answers").await["version"].clone();
    let mut changes = async |fields| {
        let list = lab.get(&lab.class.key, &format!("/answers?since={version}")).await;
        assert!(list["version"].as_u64() >= version.as_u64());
        version = list["version"].clone();
        json!([list.get("since").is_some(), each(&list["answers"], fields)])
    };
    assert_eq!(changes("name").await, json!([true, []]));
    let mark = json!({"right": true, "comment": " Near enough ", "revision": read["revision"]});
    lab.put("/marks/1/period", mark.clone()).await;
    assert_eq!(changes("right points by_teacher comment").await, json!([true, [[true, 1, true, "Near enough"]]]));
    until_news(&mut ada, 2).await;

    lab.give(&lab.ada, "period", json!(3)).await;
    assert_eq!(changes("right by_teacher revised comment").await, json!([true, [[false, false, true, "Near enough"]]]));
    assert_eq!(refusal(lab.putting("/marks/1/period", mark)).await, Code::Conflict);

    let mut corrected = lesson();
    corrected["pages"][0]["questions"][0]["answer"] = json!(2);
    lab.put("/lesson", corrected).await;
    assert_eq!(changes("right").await, json!([false, [[false], [true]]]));
    answer::<Value>(lab.request(&lab.class.key, Method::PATCH, "/pupils/1").json(&json!({"name": "Eve"}))).await;
    assert_eq!(changes("name").await, json!([false, [["Eve"], ["Ben"]]]));
    lab.give(&lab.ben, "period", Value::Null).await;
    assert_eq!(changes("value right").await, json!([true, [[null, null]]]));
    assert_eq!(lab.all("name").await, json!([["Eve"]]));

    lab.put("/shown", json!({"question": "period"})).await;
    ben.until(|mirror| news(&mirror.events).last().is_some_and(|last| last[0] == "period")).await;
    assert_eq!(until_news(&mut ben, 2).await, json!([[null, false], ["period", false]]), "nothing else woke him");
}

#[tokio::test]
async fn the_class_is_shown_only_what_the_teacher_has_read_and_chosen() {
    let lab = Lab::new(lesson(), 1).await;
    let (cy, di) = (lab.server.enrol(&lab.class, "Cy").await, lab.server.enrol(&lab.class, "Di").await);
    for (pupil, words) in [(&lab.ada, "Weight"), (&lab.ben, "Inertia"), (&cy, "Rude"), (&di, "Polite")] {
        lab.give(pupil, "why", json!(words)).await;
    }
    assert_eq!(lab.get(&cy.key, "/shown").await, json!({"question": null, "values": []}));
    let version = lab.get(&lab.class.key, "/answers").await["version"].clone();
    lab.give(&di, "why", json!("Rude too")).await;
    lab.put("/shown", json!({"question": "why", "leave_out": [3], "version": version})).await;
    lab.give(&lab.ada, "why", json!("Rude now")).await;
    let question = json!({"id": "why", "type": "text", "prompt": "Why?", "points": 3});
    assert_eq!(lab.get(&cy.key, "/shown").await, json!({"question": question, "values": ["Inertia", "Weight"]}));

    let mut pupil = lab.server.attend(&cy.room, &cy.key).await;
    until_news(&mut pupil, 1).await;
    assert!(!lab.put("/shown", json!({"question": "period"})).await.to_string().contains("1.73"));
    until_news(&mut pupil, 2).await;
    lab.put("/shown", json!({"question": null})).await;
    assert_eq!(until_news(&mut pupil, 3).await, json!([["why", false], ["period", false], [null, false]]));
    assert!(matches!(pupil.mirror.events[0], Event::Welcome(_)));
}

#[tokio::test]
async fn progress_says_who_is_stuck_and_why() {
    let lab = Lab::new(lesson(), 1).await;
    let progress = async |query| {
        each(&lab.get(&lab.class.key, &format!("/progress{query}")).await["pupils"], "page stuck why question")
    };
    let fine = |page| json!([page, null, null, null]);
    let mut ada = lab.server.attend(&lab.ada.room, &lab.ada.key).await;
    until_news(&mut ada, 1).await;
    answer::<Value>(lab.request(&lab.ben.key, Method::PUT, "/page").json(&json!({"page": 1}))).await;
    for value in [1, 2, 2] {
        lab.give(&lab.ada, "period", json!(value)).await;
    }
    assert_eq!(progress("").await, json!([fine(0), fine(1)]));
    let idle = progress("?idle_after=0").await;
    assert_eq!([&idle[0][1], &idle[0][3], &idle[1]], [&json!("idle"), &json!("heavier"), &fine(1)], "Ben is offline");

    lab.give(&lab.ada, "period", json!(3)).await;
    let wrong = json!([0, "wrong", "question 1 is still wrong after 3 tries", "period"]);
    assert_eq!(progress("").await[0], wrong);
    answer::<Value>(lab.request(&lab.ada.key, Method::PUT, "/help").json(&json!({"wanted": true}))).await;
    assert_eq!(progress("").await[0][1], "asked");
    until_news(&mut ada, 2).await;
    lab.put("/help", json!({"wanted": false, "pupil": 1})).await;
    assert_eq!(until_news(&mut ada, 3).await, json!([[null, false], [null, true], [null, false]]));
    assert_eq!(progress("").await[0], wrong);

    for (question, value) in [("period", json!(1.73)), ("heavier", json!(0)), ("why", json!("So"))] {
        lab.give(&lab.ada, question, value).await;
    }
    assert_eq!(progress("?idle_after=0").await[0], fine(0));

    // The time that a class spends frozen makes nobody idle.
    let _ben = lab.server.attend(&lab.ben.room, &lab.ben.key).await;
    let long_ago = "UPDATE pupil_states SET connected_at = 1; UPDATE rooms SET turned_at = 1";
    while progress("").await[1][1] != "idle" {
        lab.server.sql(long_ago).await;
    }
    for frozen in [true, false] {
        lab.server.set_rules(&lab.class, json!({"frozen": frozen})).await;
        lab.server.sql(long_ago).await;
        assert_eq!(progress("").await[1], fine(1));
    }
}

#[tokio::test]
async fn three_hundred_answers_write_and_send_ten_times_what_thirty_do() {
    let lab = Lab::new(lesson(), 0).await;
    let mut database = lab.server.database().await;
    let tables = sqlx::query_scalar("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB '*sql*'");
    let tables: Vec<String> = tables.fetch_all(&mut database).await.unwrap();
    let mut script = String::from("BEGIN; CREATE TABLE written (name TEXT, bytes INTEGER);");
    // A room's own tables are left out, as it writes those when it likes.
    for table in tables.iter().filter(|table| !["rooms", "checkpoints", "journal"].contains(&table.as_str())) {
        let has_data = sqlx::query("SELECT 1 FROM pragma_table_info($1) WHERE name = 'data'").bind(table);
        let bytes =
            if has_data.fetch_optional(&mut database).await.unwrap().is_some() { "length(new.data)" } else { "0" };
        for verb in ["INSERT", "UPDATE"] {
            let note = format!("INSERT INTO written VALUES ('{table}', {bytes})");
            script += &format!("CREATE TRIGGER {verb}_{table} AFTER {verb} ON {table} BEGIN {note}; END;");
        }
    }
    sqlx::raw_sql(AssertSqlSafe(script + "COMMIT")).execute(&mut database).await.unwrap();

    let mut pupils = vec![lab.ada.clone(), lab.ben.clone()];
    let mut costs = Vec::new();
    for (size, question) in [(30, "period"), (300, "heavier")] {
        while pupils.len() < size {
            pupils.push(lab.server.enrol(&lab.class, &format!("No. {}", pupils.len())).await);
        }
        let version = lab.get(&lab.class.key, "/answers").await["version"].clone();
        lab.server.sql("DELETE FROM written").await;
        let give = |pupil| answer::<Value>(lab.giving(pupil, question, json!(1)).header("idempotency-key", 1));
        join_all(pupils.iter().map(give)).await;
        let written = sqlx::query_as("SELECT count(*), sum(bytes), sum(name = 'classes') FROM written");
        let (rows, bytes, of_class): (i64, i64, i64) = written.fetch_one(&mut database).await.unwrap();
        assert_eq!((rows, of_class), (3 * size as i64, 0), "the answer, its version and its receipt");
        let changes = lab.get(&lab.class.key, &format!("/answers?since={version}")).await;
        assert_eq!(changes["answers"].as_array().unwrap().len(), size);
        costs.push([bytes as usize, changes.to_string().len()]);
    }
    assert!((0..2).all(|kind| costs[1][kind] < 11 * costs[0][kind]), "{costs:?}");
}

#[tokio::test]
async fn answers_that_are_large_enough_to_wait_in_the_read_queue_come_whole() {
    let server = TestServer::start().await;
    let questions = Vec::from_iter((0..10).map(|id| json!({"id": id.to_string(), "type": "text", "prompt": "Why?"})));
    let class = server.class(&json!({"pages": [{"questions": questions}]}).to_string()).await;
    let ada = NewClass { key: server.enrol(&class, "Ada").await.key, ..class.clone() };
    // Characters that do not compress.
    let scramble = |index: u32| char::from_u32(0x4e00 + index.pow(2).wrapping_mul(2_654_435_761) % 20_000).unwrap();
    let words = json!({"value": String::from_iter((0..2000).map(scramble))});
    for id in 0..10 {
        answer::<Value>(server.to_class(&ada, Method::PUT, &format!("/answers/{id}")).json(&words)).await;
    }
    let copies = "INSERT INTO answers SELECT class, column1, question, version, format, data
                  FROM answers, (VALUES (2), (3), (4), (5))";
    server.sql(copies).await;
    let stored = sqlx::query_scalar::<_, i64>("SELECT sum(length(data)) FROM answers");
    assert!(stored.fetch_one(&mut server.database().await).await.unwrap() > 128 << 10);

    let lists = join_all((0..3).map(|_| answer::<Value>(server.to_class(&class, Method::GET, "/answers")))).await;
    for list in lists {
        let values = list["answers"].as_array().unwrap().iter().map(|answer| &answer["value"]);
        assert_eq!(values.filter(|&value| *value == words["value"]).count(), 50);
    }
    let csv = server.to_class(&class, Method::GET, "/answers.csv").send().await.unwrap().text().await.unwrap();
    assert_eq!(csv.lines().count(), 51);
}
