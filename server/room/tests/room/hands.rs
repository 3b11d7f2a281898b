use serde_json::{Value, json};
use springroom_protocol::{ClassNews, Code, Id, Role, Rules};
use springroom_room::{Input, Membership, Person};
use springroom_room_testing::{Harness, PENDULUM, scene};

fn grab() -> Value {
    json!({"type": "grab", "ids": [2], "x": 402, "y": 501})
}

fn drag(x: f64, y: f64) -> Value {
    json!({"type": "drag", "x": x + 2.0, "y": y + 1.0})
}

#[test]
fn a_mass_has_one_holder_and_is_let_go_when_they_leave() {
    let mut harness = Harness::new(PENDULUM);
    let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
    harness.command(ada, grab());
    assert_eq!(harness[ben].holdings[&harness[ada].me().id], [Id(2)]);
    for command in [
        json!({"type": "grab", "ids": [1, 2], "x": 0, "y": 0}),
        json!({"type": "tug", "id": 2, "x": 0, "y": 0}),
        json!({"type": "move", "ids": [2], "dx": 1, "dy": 1}),
        json!({"type": "change_masses", "ids": [2], "vx": 1}),
    ] {
        assert_eq!(harness.attempt(ben, command).unwrap_err(), Code::Held.because("Ada is holding mass 2"));
    }

    harness.say(ada, drag(350.0, 300.0));
    harness.turn([Input::Leave(ada)]);
    assert!(harness[ben].holdings.is_empty());
    assert_eq!((harness[ben].mass(2).x, harness[ben].mass(2).y), (350.0, 300.0));
    harness.command(ben, grab());
}

#[test]
fn drags_are_merged_for_each_tick_and_shown_in_frames() {
    let mut harness = Harness::new(PENDULUM);
    let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
    harness.command(ada, grab());
    let (events, entries) = (harness[ben].events.len(), harness.stored.entries.len());
    (0..50).for_each(|n| harness.say(ada, drag(301.0 + f64::from(n), 300.0)));
    harness.ticks(120);
    assert_eq!(harness[ben].shown(2), Some([350.0, 300.0]));
    assert_eq!((harness[ben].events.len(), harness.stored.entries.len()), (events, entries + 1));
    assert!(!harness.ticking, "a hand that is still costs no ticks");
}

#[test]
fn a_held_mass_stays_put_while_the_room_runs_and_flies_when_thrown() {
    let mut harness = Harness::new("mass 1 0 0 0 0 -1 1\nmass 2 400 500 -3 0 1 1");
    let ada = harness.join("Ada");
    harness.command(ada, grab());
    harness.simple_command(ada, "play");
    harness.ticks(30);
    assert_eq!(harness[ada].shown(2), Some([400.0, 500.0]));
    harness.simple_command(ada, "release");
    assert_eq!(harness[ada].mass(2).vx, -3.0);

    harness.command(ada, grab());
    harness.say(ada, drag(100.0, 100.0));
    harness.command(ada, json!({"type": "throw", "vx": 40, "vy": 20}));
    harness.command(ada, json!({"type": "step", "count": 40}));
    let mass = harness[ada].mass(2);
    assert!((mass.x - 140.0).abs() < 1e-9 && (mass.y - 120.0).abs() < 1e-9, "{mass:?}");
}

#[test]
fn a_carry_puts_its_first_mass_at_the_pointer_wherever_that_was_caught() {
    let mut harness = Harness::new("mass 1 100 100 7 0 1 1\nmass 2 100 150 7 0 1 1");
    let ada = harness.join("Ada");
    harness.simple_command(ada, "play");
    harness.ticks(30);
    harness.command(ada, json!({"type": "carry", "ids": [2, 1]}));
    harness.say(ada, json!({"type": "drag", "x": 300, "y": 400}));
    harness.simple_command(ada, "pause");
    harness.simple_command(ada, "release");
    for (id, y) in [(1, 350.0), (2, 400.0)] {
        let mass = harness[ada].mass(id);
        assert!((mass.x - 300.0).abs() < 1e-9 && (mass.y - y).abs() < 1e-9, "{mass:?}");
    }
    assert_eq!(harness.attempt(ada, json!({"type": "carry", "ids": []})).unwrap_err().code, Code::BadRequest);
}

#[test]
fn a_tug_pulls_even_the_lightest_mass_to_the_pointer() {
    let mut harness = Harness::new("kspr 1e6\nvisc 2\nmass 1 100 100 0 0 0.01 1");
    let ada = harness.join("Ada");
    harness.command(ada, json!({"type": "tug", "id": 1, "x": 100, "y": 100}));
    harness.simple_command(ada, "play");
    harness.say(ada, json!({"type": "drag", "x": 300, "y": 200}));
    harness.ticks(120);
    assert_eq!((harness[ada].shown(1), harness[ada].status.running), (Some([300.0, 200.0]), true));
}

#[test]
fn deleting_a_held_mass_takes_it_out_of_the_hand() {
    let mut harness = Harness::new(PENDULUM);
    let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
    harness.command(ada, json!({"type": "grab", "ids": [1, 2], "x": 0, "y": 0}));
    harness.command(ben, json!({"type": "delete", "ids": [2]}));
    assert_eq!(harness[ada].holdings[&harness[ada].me().id], [Id(1)]);
    harness.say(ada, json!({"type": "drag", "x": 5, "y": 0}));
    harness.simple_command(ada, "release");
    assert_eq!(harness[ben].mass(1).x, 305.0);
}

#[test]
fn a_room_that_closes_stores_a_drag_and_does_not_say_that_it_is_over() {
    let mut harness = Harness::new(PENDULUM);
    let ada = harness.join("Ada");
    harness.command(ada, grab());
    harness.say(ada, drag(350.0, 300.0));
    harness.ticks(1);
    harness.turn([Input::Close]);
    assert_eq!((harness[ada].holdings.len(), harness.after_crash().scene().mass(Id(2)).unwrap().x), (1, 350.0));
}

#[test]
fn a_drag_past_the_finite_numbers_is_passed_over() {
    let mut harness = Harness::new(PENDULUM);
    let ada = harness.join("Ada");
    harness.command(ada, json!({"type": "grab", "ids": [2], "x": -1.7e308, "y": 0}));
    harness.say(ada, json!({"type": "drag", "x": 1.7e308, "y": 0}));
    harness.simple_command(ada, "release");
    assert_eq!(harness[ada].mass(2).x, 400.0);
}

#[test]
fn a_hand_loses_what_it_could_no_longer_take() {
    let mut harness = Harness::new(PENDULUM);
    let (teacher, pupil) = (harness.join_in(Role::Host, "Teacher"), harness.join("Pupil"));
    harness.command(pupil, grab());
    harness.command(teacher, json!({"type": "change_masses", "ids": [2], "locked": true}));
    assert!(harness[teacher].holdings.is_empty(), "a mass that is locked");

    harness.command(pupil, json!({"type": "grab", "ids": [1], "x": 0, "y": 0}));
    let news = ClassNews { id: "c".into(), rules: Rules::default(), home: None, label: "1".into(), table_version: 0 };
    harness.turn([Input::Membership(
        pupil,
        Membership { person: Person::Pupil(1), role: Role::Play, name: None, news, lesson: None },
    )]);
    assert!(harness[teacher].holdings.is_empty(), "a nail, once the pupil may only play");
    harness.say(pupil, drag(9.0, 9.0));
    harness.ticks(3);
    assert!(harness.scene().masses().map(|mass| mass.x).eq(scene(PENDULUM).masses().map(|mass| mass.x)));
}
