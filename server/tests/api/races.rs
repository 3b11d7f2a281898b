use reqwest::Method;
use serde_json::{Value, json};
use springroom_protocol::{ClassRace, Code, Outcome, Race, RacePhase};
use springroom_tests::{PENDULUM, TRACK, TestRoom, TestServer, answer, cart, refusal};

#[tokio::test]
async fn a_class_races_its_machines_and_those_without_one_are_listed() {
    let server = TestServer::start().await;
    let class = server.class(PENDULUM).await;
    for (name, speed) in [("=Ada", Some(60.0)), ("Ben", None), ("Cy", Some(90.0))] {
        let place = server.enrol(&class, name).await;
        if let Some(speed) = speed {
            // It is taken as it was built, however far it has run since.
            let commands = json!([{"type": "replace", "xsp": cart(speed, true)}, {"type": "step", "count": 50}]);
            answer::<Value>(server.as_pupil(&place, Method::POST, "/commands").json(&commands)).await;
        }
    }
    let collect = |track: &str| server.to_class(&class, Method::POST, "/race").body(track.to_owned());
    assert_eq!(refusal(collect(PENDULUM)).await, Code::BadValue);
    let track = format!("{}mass 9 5 99 0 0 1 1\n+entrant 1 masses 9\n", TRACK.replace("countdown 1", "countdown 0"));
    let collected: ClassRace = answer(collect(&track)).await;
    assert_eq!(collected.entered, ["=Ada", "Cy"]);
    assert!(matches!(&collected.left_out[..], [it] if it.name == "Ben" && it.reason.contains("no machine")));

    let room = TestRoom { id: collected.room.id, keys: collected.room.keys };
    let mut projector = server.join(&room, "Projector").await;
    projector.command(json!({"type": "play"})).await.unwrap();
    projector.until(|mirror| mirror.race.as_ref().is_some_and(|race| race.phase == RacePhase::Finished)).await;
    let race: Race = answer(server.to_room(&room, Method::GET, "race")).await;
    assert_eq!(projector.mirror.race.as_ref(), Some(&race));
    let [first, second] = [0, 1].map(|place| race.standings[place].time.unwrap().to_string().replace('.', ","));
    let csv = server.to_room(&room, Method::GET, "race.csv?dialect=semicolon").send().await.unwrap();
    assert_eq!(
        csv.text().await.unwrap().trim_start_matches('\u{feff}'),
        format!(
            "place;name;driver;time;distance;status\r\n1;Cy;;{first};150,0;finished\r\n2;'=Ada;;{second};150,0;finished\r\n"
        )
    );

    let enter = |query: &str| server.to_room(&room, Method::POST, &format!("entrants?{query}"));
    assert_eq!(refusal(enter("demo=walker&colour=red")).await, Code::BadRequest);
    let id = answer::<Outcome>(enter("demo=walker&colour=00ff00")).await.id.unwrap();
    projector.until(|mirror| mirror.scene.entrant(id).is_some_and(|entrant| entrant.name == "Walker")).await;

    let for_small: ClassRace = answer(collect(&TRACK.replace("countdown 1", "most_masses 13"))).await;
    assert!(for_small.left_out[0].reason.starts_with("the machine has 14 masses"), "{:?}", for_small.left_out);

    server.set_rules(&class, json!({"hide_names": true})).await;
    let hidden: ClassRace = answer(collect(&track)).await;
    assert!(!json!([hidden.entered, hidden.left_out]).to_string().contains("Ada"));
}
