//! A class's tables of results, and whose names are on its work.

use std::time::{SystemTime, UNIX_EPOCH};

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};
use springroom_protocol::{ClassDetails, Code, NewClass, Place, ResultsTable, TableRow};
use springroom_tests::{Client, PENDULUM, TestServer, answer, refusal};

use crate::classes::{class_in_groups, pendulum_with, work_of};

async fn table(server: &TestServer, class: &NewClass, query: &str) -> ResultsTable {
    answer(server.to_class(class, Method::GET, &format!("/table{query}"))).await
}

async fn add(server: &TestServer, pupil: &Place, query: &str, x: f64) -> ResultsTable {
    answer(server.to_table(pupil, Method::POST, query).json(&json!({"values": [x, null]}))).await
}

fn groups(table: &ResultsTable) -> Vec<&str> {
    table.rows.iter().map(|row| row.group.as_str()).collect()
}

/// Waits until the server has handled all that the client has said, and the client has what was sent before that.
async fn catch_up(client: &mut Client) {
    let pongs = |client: &Client| client.transcript.matches(r#""pong""#).count();
    let before = pongs(client);
    client.say(json!({"type": "ping"})).await;
    while pongs(client) == before {
        assert!(client.receive().await);
    }
}

/// A class whose pendulum breaks at a load of 30, in a scene of 100 units to the metre.
async fn class_of_load_tests(columns: &str) -> (TestServer, NewClass) {
    let server = TestServer::start().await;
    let loaded = json!([
        {"type": "change_settings", "gravity": false, "scale": 100, "table_columns": columns},
        {"type": "change_masses", "ids": [2], "x": 300, "y": 400, "driver": "load"},
        {"type": "change_springs", "ids": [3], "breaks_at": 30},
    ]);
    let class = server.class(&pendulum_with(&server, loaded).await).await;
    (server, class)
}

async fn run_load_test(pupil: &mut Client) {
    pupil.command(json!({"type": "step", "count": 5000})).await.unwrap();
    pupil.command(json!({"type": "back_to_start"})).await.unwrap();
}

/// Runs a load test, and waits for the table to change.
async fn score(pupil: &mut Client) {
    let before = pupil.mirror.class.clone();
    run_load_test(pupil).await;
    pupil.until(|mirror| mirror.class != before).await;
}

/// The bytes written to the store, sent in answers and sent on sockets when each of `count` pupils adds a row as the
/// browser does, while the teacher's table follows.
async fn cost_of_a_row_from_each(count: usize) -> [usize; 3] {
    // Groups make it quicker to set up, and change nothing of what a row costs.
    let (server, class) = class_in_groups(PENDULUM, 5).await;
    let mut pupils = join_all((0..count).map(async |_| {
        let (place, mut client) = server.seat(&class, "Sam").await;
        client.say(json!({"type": "follow_table", "follow": false})).await;
        (place, client)
    }))
    .await;
    for (_, client) in &mut pupils {
        catch_up(client).await;
        client.transcript.clear();
    }
    let mut teacher = server.attend(&pupils[0].0.room, &class.key).await;
    let mut version = table(&server, &class, "").await.version;
    server
        .sql(
            "CREATE TABLE written (bytes);
             CREATE TRIGGER a AFTER UPDATE OF data ON classes BEGIN INSERT INTO written VALUES (length(new.data)); END;
             CREATE TRIGGER b AFTER UPDATE ON result_tables BEGIN INSERT INTO written VALUES (length(new.data)); END;
             CREATE TRIGGER c AFTER INSERT ON result_rows BEGIN INSERT INTO written VALUES (length(new.data)); END",
        )
        .await;

    let mut answered = 0;
    for (place, _) in &pupils {
        let own: ResultsTable = answer(server.to_table(place, Method::GET, "?own=true")).await;
        let added = add(&server, place, "?own=true&table=1", 1.5).await;
        let followed = table(&server, &class, &format!("?since={version}")).await;
        assert!(followed.rows.len() == 1 && followed.rows.last() == added.rows.last());
        version = followed.version;
        teacher.until(|mirror| mirror.class.as_ref().unwrap().table_version == version).await;
        answered += json!([own, added, followed]).to_string().len();
    }
    let mut sent = teacher.transcript.len();
    for (_, client) in &mut pupils {
        catch_up(client).await;
        assert!(!client.transcript.contains("table_version"));
        sent += client.transcript.len();
    }
    let (_, late) = &mut pupils[0];
    late.say(json!({"type": "follow_table", "follow": true})).await;
    late.until(|mirror| mirror.class.as_ref().unwrap().table_version == version).await;

    assert_eq!(table(&server, &class, "").await.rows.len(), count);
    let written = sqlx::query_scalar("SELECT sum(bytes) FROM written");
    let written: i64 = written.fetch_one(&mut server.database().await).await.unwrap();
    [written as usize, answered, sent]
}

#[tokio::test]
async fn rows_from_ten_times_the_pupils_cost_about_ten_times_the_bytes() {
    let (small, large) = tokio::join!(cost_of_a_row_from_each(30), cost_of_a_row_from_each(300));
    println!("bytes written, answered and sent: {small:?} for 30 pupils, {large:?} for 300");
    assert!(small.iter().zip(large).all(|(small, large)| large < small * 12), "{small:?} {large:?}");
}

#[tokio::test]
async fn a_reader_gets_what_has_changed_or_else_the_whole_table() {
    let (server, class) = class_in_groups("", 1).await;
    let (ada, ben) = (server.enrol(&class, "Ada").await, server.enrol(&class, "Ben").await);
    add(&server, &ada, "", 1.0).await;
    let before = add(&server, &ben, "", 2.0).await;
    assert_eq!((groups(&before), before.since), (vec!["Ada", "Ben"], None));
    let since = format!("?since={}", before.version);
    assert_eq!(add(&server, &ben, &since, 3.0).await.rows.len(), 1);
    answer::<Value>(server.to_table(&ada, Method::DELETE, &format!("/{}", before.rows[0].id))).await;

    let server = server.restart().await;
    let changes = table(&server, &class, &since).await;
    assert_eq!((changes.since, &changes.removed), (Some(before.version), &vec![before.rows[0].id]));
    assert!(changes.rows.iter().map(|row| row.values[0]).eq([Some(3.0)]));
    assert!(answer::<ResultsTable>(server.to_table(&ada, Method::GET, "?own=true")).await.rows.is_empty());
    assert_eq!(table(&server, &class, &format!("?since={}", u64::MAX)).await.rows.len(), 2);
    assert_eq!(refusal(server.to_table(&ada, Method::GET, "?since=soon")).await, Code::BadRequest);

    let mut version = changes.version;
    for (method, route, body, name) in [
        (Method::PATCH, "/pupils/2", json!({"name": "Benjamin"}), "Benjamin"),
        (Method::PUT, "/table", json!({"columns": ["a"]}), "Benjamin"),
        (Method::PATCH, "", json!({"hide_names": true}), "Pupil 2"),
    ] {
        answer::<Value>(server.to_class(&class, method, route).json(&body)).await;
        let whole = table(&server, &class, &format!("?since={version}")).await;
        assert!(whole.since.is_none() && whole.version > version && groups(&whole) == [name; 2], "{whole:?}");
        version = whole.version;
    }
}

#[tokio::test]
async fn an_earlier_lessons_table_can_be_read_and_tidied_but_takes_no_rows() {
    let (server, class) = class_in_groups(&springroom_demos::get("lesson-period").unwrap(), 1).await;
    let ada = server.enrol(&class, "Ada").await;
    let first = add(&server, &ada, "?table=1", 0.5).await;
    for demo in ["lesson-damping", "lesson-bridge"] {
        answer::<ClassDetails>(server.to_class(&class, Method::PUT, &format!("/scene.xsp?demo={demo}"))).await;
    }
    let now = table(&server, &class, &format!("?since={}", first.version)).await;
    let listed = now.tables.iter().map(|table| (table.number, table.title.as_str(), table.in_use));
    assert!(listed.eq([(1, "Lesson: mass and period", false), (3, "Lesson: the strongest bridge", true)]), "{now:?}");
    assert!(now.rows.is_empty() && now.since.is_none());

    assert_eq!(answer::<ResultsTable>(server.to_table(&ada, Method::GET, "?table=1")).await.rows, first.rows);
    let csv = server.to_table(&ada, Method::GET, ".csv?table=1").send().await.unwrap().text().await.unwrap();
    assert_eq!(csv.lines().nth(1), Some("Ada,0.5,"));
    assert_eq!(refusal(server.to_table(&ada, Method::GET, "?table=2")).await, Code::NotFound);
    let late = server.to_table(&ada, Method::POST, "?table=1").json(&json!({"values": [1, 2]}));
    assert_eq!(refusal(late).await, Code::Conflict);
    let row = format!("/{}?table=1", first.rows[0].id);
    assert_eq!(refusal(server.to_table(&ada, Method::DELETE, &row)).await, Code::Forbidden);
    let tidied: ResultsTable = answer(server.to_class(&class, Method::DELETE, &format!("/table{row}"))).await;
    assert!(tidied.number == 1 && tidied.rows.is_empty());
}

#[tokio::test]
async fn rows_and_files_keep_their_makers_names_and_the_zip_has_them_while_they_are_hidden() {
    let (server, class) = class_in_groups(PENDULUM, 1).await;
    let mut places = Vec::new();
    for name in ["Ada", "Ben", "लक्ष्मी"] {
        let place = server.enrol(&class, name).await;
        add(&server, &place, "", 0.5).await;
        places.push(place);
    }
    answer::<Value>(server.as_pupil(&places[1], Method::POST, "/versions").json(&json!({"name": "Mine"}))).await;
    answer::<Value>(server.to_class(&class, Method::DELETE, "/pupils/3")).await;
    answer::<Value>(server.to_class(&class, Method::PATCH, "/pupils/1").json(&json!({"room": places[1].room}))).await;
    add(&server, &places[0], "", 0.5).await;

    let server = server.restart().await;
    assert_eq!(groups(&table(&server, &class, "").await), ["Ada", "Ben", "लक्ष्मी", "Ada, Ben"]);
    server.set_rules(&class, json!({"hide_names": true})).await;
    assert_eq!(groups(&table(&server, &class, "").await), ["Pupil 1", "Pupil 2", "Pupil 3", "Pupil 1, Pupil 2"]);

    let work = work_of(&server, &class, "?dialect=semicolon").await;
    let names: Vec<_> = work.keys().collect();
    assert_eq!(names, ["01 Ada.xsp", "02 Ada Ben.xsp", "02 Ben/1 Mine.xsp", "03 लक्ष्मी.xsp", "results 1.csv"]);
    assert!(work["results 1.csv"].0.lines().skip(1).eq(["Ada;0,5;", "Ben;0,5;", "लक्ष्मी;0,5;", "Ada, Ben;0,5;"]));
    let year = 1970 + SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs() / 31_556_952;
    assert!(work.values().all(|(_, date)| u64::from(date.year()).abs_diff(year) <= 1));

    server.sql("UPDATE versions SET created_at = 1735689600000").await;
    let work = work_of(&server, &class, "?utc_offset=-90").await;
    let (_, (_, date)) = work.iter().find(|(name, _)| name.ends_with("Mine.xsp")).unwrap();
    assert_eq!(date.to_string(), "2024-12-31 22:30:00");
}

#[tokio::test]
async fn the_first_change_to_a_class_of_the_first_release_moves_its_rows_out_whole() {
    for (method, route, body) in
        [(Method::POST, "/table", json!({"values": [7, 8]})), (Method::DELETE, "/pupils/1", json!({}))]
    {
        let (server, class) = class_in_groups("", 1).await;
        let ada = server.enrol(&class, "Ada").await;
        let mut old: Value = server.store.class(&class.id, 0).await.unwrap().unwrap().class.unwrap().decode().unwrap();
        let row = |id, x| json!({"id": id, "room": ada.room, "values": [x, null], "measured": false});
        let sheet = |heading, rows| json!({"columns": [heading, "y"], "rows": rows});
        let sheets = [sheet("Mass (g)", [row(1, 0.1), row(6, 0.2)]), sheet("x", [row(3, 0.3), row(4, 0.4)])];
        old["table"] = json!({"version": 7, "current": 0, "sheets": sheets});
        let store = sqlx::query("UPDATE classes SET data = $1; DELETE FROM result_tables");
        store.bind(old.to_string().into_bytes()).execute(&mut server.database().await).await.unwrap();

        let server = server.restart().await;
        let before = [table(&server, &class, "").await, table(&server, &class, "?table=2").await];
        let ids = before.iter().flat_map(|table| &table.rows).map(|row| (row.id, row.group.as_str()));
        assert!(ids.eq([1, 6, 3, 4].map(|id| (id, "Ada"))) && before[0].version == 7);
        answer::<Value>(server.to_class(&class, method, route).json(&body)).await;

        let server = server.restart().await;
        assert!(table(&server, &class, "").await.rows.starts_with(&before[0].rows));
        assert_eq!(table(&server, &class, "?table=2").await.rows, before[1].rows);
        let new: Value = server.store.class(&class.id, 0).await.unwrap().unwrap().class.unwrap().decode().unwrap();
        assert!(new.get("table").is_none() && server.store.result_rows(&class.id, 0..7).await.unwrap().len() == 4);
    }
}

#[tokio::test]
async fn a_failure_load_goes_in_the_table_once_and_only_the_teacher_can_take_it_out() {
    let (server, class) = class_of_load_tests("Length (m); Failure load (N)").await;
    let (place, mut ada) = server.seat(&class, "Ada").await;
    score(&mut ada).await;
    run_load_test(&mut ada).await;
    // Scores are stored in order, so this one shows that the repeat has been dealt with.
    score(&mut server.seat(&class, "Ben").await.1).await;

    let results = table(&server, &class, "").await;
    assert_eq!(groups(&results), ["Ada", "Ben"]);
    let TableRow { id, values, measured, .. } = &results.rows[0];
    assert!(*measured && values[0] == Some(1.0) && (values[1].unwrap() - 0.3).abs() < 0.003, "{values:?}");
    assert_eq!(refusal(server.to_table(&place, Method::DELETE, &format!("/{id}"))).await, Code::Forbidden);
    assert_eq!(groups(&answer(server.to_class(&class, Method::DELETE, &format!("/table/{id}"))).await), ["Ben"]);
}

#[tokio::test]
async fn a_column_is_filled_by_its_quantity_in_the_unit_of_its_heading() {
    let (server, class) = class_of_load_tests("Mass (kg); Notes").await;
    assert_eq!(json!(table(&server, &class, "").await.quantities), json!(["mass", null]), "from the scene's headings");

    let put = |body| server.to_class(&class, Method::PUT, "/table").json(&body);
    let inferred: Value = answer(put(json!({"columns": ["k", "Period (s)"]}))).await;
    assert_eq!(inferred["quantities"], json!([null, "period"]), "from the request's headings");
    assert_eq!(refusal(put(json!({"columns": ["a", "b"], "quantities": ["mass"]}))).await, Code::BadValue);
    assert_eq!(refusal(put(json!({"columns": ["a"], "quantities": ["luck"]}))).await, Code::BadRequest);
    let columns = ["Bruchlast (mN)", "Failure load", "Länge (cm)"];
    answer::<Value>(put(json!({"columns": columns, "quantities": ["failure_load", null, "length"]}))).await;

    let server = server.restart().await;
    score(&mut server.seat(&class, "Ada").await.1).await;
    let values = &table(&server, &class, "").await.rows[0].values;
    assert!((values[0].unwrap() - 300.0).abs() < 3.0 && values[1..] == [None, Some(100.0)], "{values:?}");
}
