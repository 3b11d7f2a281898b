use serde_json::{Value, json};
use springroom_protocol::{ClassNews, Code, Id, Role, Rules};
use springroom_room::{Input, Standing};
use springroom_tests::{PENDULUM, Table, scene};

fn grab() -> Value {
    json!({"type": "grab", "ids": [2], "x": 402, "y": 501})
}

fn drag(x: f64, y: f64) -> Value {
    json!({"type": "drag", "x": x + 2.0, "y": y + 1.0})
}

#[test]
fn a_mass_has_one_holder_and_is_let_go_when_they_leave() {
    let mut table = Table::new(PENDULUM);
    let (ada, ben) = (table.join("Ada"), table.join("Ben"));
    table.command(ada, grab());
    assert_eq!(table[ben].holdings[&table[ada].me().id], [Id(2)]);
    for command in [
        json!({"type": "grab", "ids": [1, 2], "x": 0, "y": 0}),
        json!({"type": "tug", "id": 2, "x": 0, "y": 0}),
        json!({"type": "move", "ids": [2], "dx": 1, "dy": 1}),
        json!({"type": "change_masses", "ids": [2], "vx": 1}),
    ] {
        assert_eq!(table.attempt(ben, command).unwrap_err(), Code::Held.because("Ada is holding mass 2"));
    }

    table.say(ada, drag(350.0, 300.0));
    table.turn([Input::Leave(ada)]);
    assert!(table[ben].holdings.is_empty());
    assert_eq!((table[ben].mass(2).x, table[ben].mass(2).y), (350.0, 300.0));
    table.command(ben, grab());
}

#[test]
fn drags_are_merged_for_each_tick_and_shown_in_frames() {
    let mut table = Table::new(PENDULUM);
    let (ada, ben) = (table.join("Ada"), table.join("Ben"));
    table.command(ada, grab());
    let (events, entries) = (table[ben].events.len(), table.stored.entries.len());
    (0..50).for_each(|n| table.say(ada, drag(301.0 + f64::from(n), 300.0)));
    table.ticks(120);
    assert_eq!(table[ben].shown(2), Some([350.0, 300.0]));
    assert_eq!((table[ben].events.len(), table.stored.entries.len()), (events, entries + 1));
    assert!(!table.ticking, "a hand that is still costs no ticks");
}

#[test]
fn a_held_mass_stays_put_while_the_room_runs_and_flies_when_thrown() {
    let mut table = Table::new("mass 1 0 0 0 0 -1 1\nmass 2 400 500 -3 0 1 1");
    let ada = table.join("Ada");
    table.command(ada, grab());
    table.order(ada, "play");
    table.ticks(30);
    assert_eq!(table[ada].shown(2), Some([400.0, 500.0]));
    table.order(ada, "release");
    assert_eq!(table[ada].mass(2).vx, -3.0);

    table.command(ada, grab());
    table.say(ada, drag(100.0, 100.0));
    table.command(ada, json!({"type": "throw", "vx": 40, "vy": 20}));
    table.command(ada, json!({"type": "step", "count": 40}));
    let mass = table[ada].mass(2);
    assert!((mass.x - 140.0).abs() < 1e-9 && (mass.y - 120.0).abs() < 1e-9, "{mass:?}");
}

#[test]
fn a_tug_pulls_even_the_lightest_mass_to_the_pointer() {
    let mut table = Table::new("kspr 1e6\nvisc 2\nmass 1 100 100 0 0 0.01 1");
    let ada = table.join("Ada");
    table.command(ada, json!({"type": "tug", "id": 1, "x": 100, "y": 100}));
    table.order(ada, "play");
    table.say(ada, json!({"type": "drag", "x": 300, "y": 200}));
    table.ticks(120);
    assert_eq!((table[ada].shown(1), table[ada].status.running), (Some([300.0, 200.0]), true));
}

#[test]
fn deleting_a_held_mass_takes_it_out_of_the_hand() {
    let mut table = Table::new(PENDULUM);
    let (ada, ben) = (table.join("Ada"), table.join("Ben"));
    table.command(ada, json!({"type": "grab", "ids": [1, 2], "x": 0, "y": 0}));
    table.command(ben, json!({"type": "delete", "ids": [2]}));
    assert_eq!(table[ada].holdings[&table[ada].me().id], [Id(1)]);
    table.say(ada, json!({"type": "drag", "x": 5, "y": 0}));
    table.order(ada, "release");
    assert_eq!(table[ben].mass(1).x, 305.0);
}

#[test]
fn a_drag_past_the_finite_numbers_is_passed_over() {
    let mut table = Table::new(PENDULUM);
    let ada = table.join("Ada");
    table.command(ada, json!({"type": "grab", "ids": [2], "x": -1.7e308, "y": 0}));
    table.say(ada, json!({"type": "drag", "x": 1.7e308, "y": 0}));
    table.order(ada, "release");
    assert_eq!(table[ada].mass(2).x, 400.0);
}

#[test]
fn a_hand_loses_what_it_could_no_longer_take() {
    let mut table = Table::new(PENDULUM);
    let (teacher, pupil) = (table.join_in(Role::Host, "Teacher"), table.join("Pupil"));
    table.command(pupil, grab());
    table.command(teacher, json!({"type": "change_masses", "ids": [2], "locked": true}));
    assert!(table[teacher].holdings.is_empty(), "a mass that is locked");

    table.command(pupil, json!({"type": "grab", "ids": [1], "x": 0, "y": 0}));
    let news = ClassNews { id: "c".into(), rules: Rules::default(), home: None, label: "1".into(), table_version: 0 };
    table.turn([Input::Standing(pupil, Standing { role: Role::Play, name: None, news })]);
    assert!(table[teacher].holdings.is_empty(), "a nail, once the pupil may only play");
    table.say(pupil, drag(9.0, 9.0));
    table.ticks(3);
    assert!(table.scene().masses().map(|mass| mass.x).eq(scene(PENDULUM).masses().map(|mass| mass.x)));
}
