//! Using a scene's controls: what they set and move, and what they may pass.

use serde_json::{Value, json};
use springroom_protocol::{Code, Id, Role};
use springroom_room::ConnectionId;
use springroom_room_testing::{Harness, LAB};

use crate::locks::{allows, lesson, refuses};

/// The controls of [`LAB`].
const LENGTH: u64 = 8;
const ANGLE: u64 = 9;
const MASS: u64 = 10;
const GRAVITY: u64 = 11;
const KICK: u64 = 12;

fn set(id: u64, value: impl Into<Value>) -> Value {
    json!({"type": "set_control", "id": id, "value": value.into()})
}

fn room(text: &str) -> (Harness, ConnectionId, ConnectionId) {
    let mut harness = Harness::new(text);
    let (teacher, player) = (harness.join_in(Role::Host, "Teacher"), harness.join_in(Role::Play, "Pia"));
    (harness, teacher, player)
}

#[track_caller]
fn assert_at(harness: &Harness, id: u64, [x, y]: [f64; 2]) {
    let mass = harness.scene().mass(Id(id)).unwrap();
    assert!((mass.x - x).hypot(mass.y - y) < 1e-6, "mass {id} is at {}, {}", mass.x, mass.y);
}

fn step() -> Value {
    json!({"type": "step", "count": 40})
}

fn back() -> Value {
    json!({"type": "back_to_start"})
}

#[test]
fn a_player_works_every_style_under_every_lock_and_the_values_survive_going_back() {
    let locks = "+scene lock_settings 1\n+scene locked_properties \"x y mass\"\n+mass 2 locked 1\n+spng 1 locked 1";
    let (mut harness, _, pia) = room(&format!("{LAB}{locks}"));
    allows(&mut harness, pia, json!([step(), set(LENGTH, 2), step(), set(MASS, true), set(GRAVITY, 1), set(KICK, ())]));
    assert_eq!(harness.scene().mass(Id(2)).unwrap().vx, 200.0);
    harness.command(pia, back());
    let (scene, bob) = (harness.scene(), harness.scene().mass(Id(2)).unwrap());
    assert_eq!(
        [scene.spring(Id(4)).unwrap().rest_length, bob.mass, bob.vx, scene.settings().gravity_strength],
        [200.0, 4.0, 0.0, 162.0]
    );
    assert_at(&harness, 2, [420.0, 340.0]);
    assert_eq!((&harness[pia].scene, harness.after_crash().scene()), (scene, scene));

    let vic = harness.join_in(Role::View, "Vic");
    refuses(&mut harness, vic, Code::Forbidden, json!([set(MASS, false)]));
    refuses(
        &mut harness,
        pia,
        Code::Forbidden,
        json!([{"type": "undo"}, {"type": "change_controls", "ids": [LENGTH], "max": 9}]),
    );
}

#[test]
fn a_value_that_a_control_does_not_offer_is_refused_with_those_that_it_does() {
    let (mut harness, _, pia) = room(LAB);
    harness.command(pia, step());
    let before = harness.scene().clone();
    for (command, message) in [
        (set(LENGTH, 2.25), "\"Length\": it takes a number from 0.5 to 2, not 2.25"),
        (set(LENGTH, 0.6), "\"Length\": it goes from 0.5 to 2 in steps of 0.25, and misses 0.6"),
        (set(LENGTH, true), "\"Length\": it takes a number from 0.5 to 2"),
        (set(MASS, 4), "control 10: it takes true or false"),
        (set(GRAVITY, 2), "control 11: it takes the number of an option, from 0 to 1"),
        (set(GRAVITY, 0.5), "control 11: it takes the number of an option, from 0 to 1"),
        (set(KICK, 1), "control 12: it is a button, and takes no value"),
        (set(2, 1), "there is no control 2"),
    ] {
        assert_eq!(harness.attempt(pia, command).unwrap_err().message, message);
    }
    assert_eq!(harness.scene(), &before);
    harness.command(pia, set(LENGTH, 0.1 * 7.5 + 1e-12));
}

#[test]
fn an_ill_formed_control_or_readout_is_refused_with_the_cause() {
    let (mut harness, teacher, _) = room(LAB);
    let choice = |options: &str| json!({"masses": [2], "property": "mass", "style": "choice", "options": options});
    for (mut command, cause) in [
        (json!({}), "needs the `property`"),
        (json!({"masses": [2], "property": "weight"}), "a mass has no property `weight`"),
        (json!({"property": "mass"}), "there is no setting `mass`"),
        (json!({"masses": [4], "property": "x"}), "there is no mass 4"),
        (json!({"masses": [2, 2], "property": "x"}), "id 2 is used twice"),
        (json!({"springs": [5], "hinges": [6], "property": "stiffness"}), "means different things"),
        (json!({"masses": [2], "property": "hide_mass", "style": "switch"}), "only a host can set `hide_mass`"),
        (json!({"property": "title"}), "`title` is none of those"),
        (json!({"masses": [2], "property": "fixed"}), "needs a switch, a choice or a button"),
        (json!({"masses": [2], "property": "x", "min": 3, "max": 2}), "min must be below its max"),
        (json!({"masses": [2], "property": "x", "step": 2}), "longer than its range"),
        (json!({"masses": [2], "property": "x", "factor": 0}), "factor cannot be 0"),
        (json!({"masses": [2], "property": "mass"}), "min: mass must be a number above 0, not 0"),
        (json!({"masses": [2], "property": "radius", "max": 101}), "max: radius must be a number from 0 to 10000"),
        (choice(""), "a choice needs 1 to 20 `options`"),
        (choice("Light=1;Heavy"), "option `Heavy`: it must be a label, `=` and a value"),
        (choice("Light=1;Heavy=lots"), "not `lots`"),
        (json!({"type": "change_controls", "ids": [LENGTH], "min": 5}), "min must be below its max"),
        (json!({"type": "add_readout", "masses": [2], "quantity": "area"}), "a readout of `area` needs `skins`"),
        (json!({"type": "change_settings", "overlays": "graph"}), "overlays names `graph`"),
    ] {
        command.as_object_mut().unwrap().entry("type").or_insert("add_control".into());
        let refusal = harness.attempt(teacher, command).unwrap_err();
        assert!(refusal.message.contains(cause), "{refusal}");
    }
}

#[test]
fn a_hidden_values_control_is_neither_used_nor_told_of_until_it_is_revealed() {
    let (mut harness, teacher, pupil) = lesson(json!([{"type": "change_masses", "ids": [2], "mass": 777.5}]));
    let hide = |on: bool| json!({"type": "change_masses", "ids": [2], "hide_mass": on});
    let add =
        json!({"type": "add_control", "masses": [1, 2], "property": "mass", "style": "choice", "options": "A=777.5"});
    allows(&mut harness, teacher, json!([add, hide(true)]));
    harness.ticks(3);
    let open = harness.moment(harness.room.past().1.last().unwrap().before);
    assert_eq!((open.scene.controls().len(), harness[pupil].scene.controls().len()), (1, 0));
    assert_eq!(harness.room.past_redaction().mask(&open).unwrap().controls().len(), 0);

    let late = harness.join("Late");
    let edits =
        json!([{"type": "change_controls", "ids": [4], "options": "A=777.5;B=1"}, {"type": "duplicate", "ids": [4]}]);
    allows(&mut harness, teacher, edits.clone());
    refuses(&mut harness, teacher, Code::BadValue, json!([add]));
    refuses(&mut harness, teacher, Code::Locked, json!([set(4, 1)]));
    refuses(&mut harness, late, Code::Locked, edits);
    refuses(
        &mut harness,
        late,
        Code::Locked,
        json!([set(4, 0), set(4, 9), add, {"type": "change_controls", "ids": [4], "property": "x"}]),
    );
    allows(&mut harness, late, json!([{"type": "delete", "ids": [1]}, {"type": "undo"}]));
    harness.ticks(3);
    assert!(!harness.client(late).transcript.contains("777."));

    harness.command(teacher, hide(false));
    harness.ticks(3);
    assert_eq!(harness[late].scene.controls().len(), 2);
    harness.command(late, set(4, 1));
}

#[test]
fn a_pupil_who_builds_gets_round_neither_locks_nor_the_budget() {
    let slider = |property: &str| json!({"type": "add_control", "springs": [3], "property": property, "max": 500});
    let (mut harness, teacher, pupil) = lesson(json!([
        {"type": "change_settings", "locked_properties": "stiffness", "budget": 150, "lock_settings": true}, slider("stiffness"),
    ]));
    allows(&mut harness, pupil, json!([slider("damping"), slider("rest_length"), set(4, 30), set(5, 2), set(6, 150)]));
    let forbidden = json!([
        slider("stiffness"), {"type": "add_control", "property": "viscosity"}, {"type": "duplicate", "ids": [4]},
        {"type": "change_controls", "ids": [4], "max": 9000}, {"type": "change_controls", "ids": [4], "property": "damping"},
        {"type": "change_controls", "ids": [5], "property": "stiffness"},
    ]);
    refuses(&mut harness, pupil, Code::Locked, forbidden);
    refuses(&mut harness, pupil, Code::OverBudget, json!([set(6, 151)]));

    // They can take back what they did with the teacher's control, and to it.
    allows(
        &mut harness,
        pupil,
        json!([set(4, 40), {"type": "delete", "ids": [4]}, {"type": "undo"}, {"type": "undo"}]),
    );
    assert_eq!(harness.scene().spring(Id(3)).unwrap().stiffness, 30.0);

    // Their own control does not pass a later lock, until the teacher adopts it.
    harness.command(teacher, json!({"type": "change_springs", "ids": [3], "locked": true}));
    let mut harness = harness.after_crash();
    let (teacher, pupil) = (harness.join_in(Role::Host, "Teacher"), harness.join("Pupil"));
    refuses(&mut harness, pupil, Code::Locked, json!([set(5, 3)]));
    harness.command(teacher, json!({"type": "change_controls", "ids": [5], "locked": true}));
    allows(&mut harness, pupil, json!([set(5, 3), set(4, 50)]));
}

#[test]
fn a_sliders_movement_is_one_undo_step_and_journals_what_the_inspector_would() {
    let journalled = |command: &dyn Fn(u32) -> Value| {
        let (mut harness, teacher, _) =
            room(&format!("{LAB}+control 6 springs 2 property stiffness max 99 restarts 1"));
        let before = json!(harness.stored.entries).to_string().len();
        (1..=30).for_each(|value| _ = harness.send(teacher, command(value), Some(1)));
        assert_eq!(harness.scene().spring(Id(5)).unwrap().stiffness, 30.0);
        json!(harness.stored.entries).to_string().len() - before
    };
    let by_hand = journalled(&|value| json!({"type": "change_springs", "ids": [5], "stiffness": value}));
    assert_eq!(journalled(&|value| set(13, value)), by_hand);

    let (mut harness, teacher, pia) = room(LAB);
    let before = harness.scene().clone();
    harness.command(teacher, step());
    for length in [1.25, 1.5, 2.0] {
        harness.send(teacher, set(LENGTH, length), Some(1));
    }
    harness.simple_command(teacher, "undo");
    assert_eq!(
        (harness.scene().spring(Id(4)), harness.scene().mass(Id(2))),
        (before.spring(Id(4)), before.mass(Id(2)))
    );
    refuses(&mut harness, teacher, Code::NothingToDo, json!([{"type": "undo"}]));

    // A player cannot undo, but a host can revert what they did.
    allows(&mut harness, pia, json!([set(ANGLE, 90), step(), set(LENGTH, 2), step(), set(ANGLE, 10), set(MASS, true)]));
    let member = harness[pia].me().id.clone();
    allows(&mut harness, teacher, json!([{"type": "revert", "member": member}, back()]));
    assert_eq!(
        (harness.scene().spring(Id(4)), harness.scene().mass(Id(2))),
        (before.spring(Id(4)), before.mass(Id(2)))
    );
}

#[test]
fn a_rod_or_rope_takes_its_free_end_and_what_hangs_from_that() {
    // Rope 6 is drawn from its free end. Mass 3 hangs from that by a spring, and mass 5 is coupled to it.
    let text = "mass 1 100 500 0 0 -1 1\nmass 2 100 400 0 0 1 1\nmass 3 100 350 0 0 1 1\nmass 4 200 500 0 0 -1 1\nmass 5 200 400 0 0 1 1\n\
        spng 1 2 1 900 1 100\n+spng 1 kind rope\nspng 2 2 3 9 1 50\nspng 3 4 5 1 0 100\n+spng 3 kind rod\n\
        +control 1 springs 1 property rest_length max 400\n+control 2 masses 4 property x max 400";
    let (mut harness, teacher, pia) = room(text);
    allows(&mut harness, pia, json!([set(9, 150), set(10, 250)]));
    [(2, [100.0, 350.0]), (3, [100.0, 300.0]), (5, [250.0, 400.0])]
        .into_iter()
        .for_each(|(id, at)| assert_at(&harness, id, at));

    harness.command(teacher, json!({"type": "add_spring", "a": 2, "b": 5}));
    allows(&mut harness, pia, json!([step(), set(9, 120), set(10, 210), step(), back()]));
    [(2, [100.0, 380.0]), (4, [210.0, 500.0]), (5, [210.0, 400.0])]
        .into_iter()
        .for_each(|(id, at)| assert_at(&harness, id, at));

    harness.command(teacher, json!({"type": "grab", "ids": [2], "x": 100, "y": 380}));
    refuses(&mut harness, pia, Code::Held, json!([set(9, 100)]));
}

#[test]
fn a_hinge_sets_a_pendulums_release_and_tilts_a_ramp_with_its_block() {
    let (mut harness, _, pia) = room(LAB);
    allows(&mut harness, pia, json!([step(), set(ANGLE, -90), back()]));
    assert_at(&harness, 2, [200.0, 500.0]);

    let ramp = "frce 0 1 10 0\n+scene contacts solid\nmass 1 100 100 0 0 -1 1\nmass 2 500 100 0 0 -1 1\nmass 3 550 100 0 0 -1 1\n\
        mass 4 300 112 0 0 1 0\n+mass 4 radius 10\nspng 1 1 2 1 0 400\n+spng 1 kind rod solid 1\n+hinge 1 a 3 pivot 1 b 2\n\
        +control 1 hinges 1 property rest_angle max 60";
    let (mut harness, _, pia) = room(ramp);
    let tilted = |degrees: f64| {
        let (sin, cos) = degrees.to_radians().sin_cos();
        [100.0 + 200.0 * cos - 12.0 * sin, 100.0 + 200.0 * sin + 12.0 * cos]
    };
    // Its friction of 0.5 holds it up to 26.6°.
    for degrees in [10.0, 26.0] {
        allows(&mut harness, pia, json!([set(7, degrees), step()]));
        let (block, [x, y]) = (harness.scene().mass(Id(4)).unwrap(), tilted(degrees));
        assert!((block.x - x).hypot(block.y - y) < 0.1, "{degrees}: {block:?}");
    }
    allows(&mut harness, pia, json!([set(7, 30), step(), step(), step()]));
    assert!(harness.scene().mass(Id(4)).unwrap().x < tilted(30.0)[0] - 0.5);
    harness.command(pia, back());
    assert_at(&harness, 4, tilted(30.0));
    assert_at(&harness, 2, [100.0 + 400.0 * 0.75_f64.sqrt(), 300.0]);

    // Locks keep nobody from taking a tilt back.
    let (mut harness, ..) = room(&format!("{ramp}\n+mass 2 locked 1\n+mass 4 locked 1\n+hinge 1 locked 1"));
    let (ben, level) = (harness.join("Ben"), harness.scene().clone());
    for take_back in ["undo", "restore_state"] {
        allows(&mut harness, ben, json!([{"type": "save_state"}, set(7, 20), {"type": take_back}]));
        assert_eq!(harness.scene(), &level, "{take_back}");
    }
}

#[test]
fn a_strings_tension_takes_the_step_with_it_and_its_end_is_clamped_where_it_starts() {
    let masses = (1..=61).map(|id| format!("mass {id} {} 300 0 {} 1 1\n", id * 10, u8::from(id == 61) * 9));
    let links = (1..=60).map(|id| format!("spng {id} {id} {} 10 0 5\n+control 1 springs {id}\n", id + 1));
    let controls = "+control 1 property stiffness min 1 max 1e5\n+control 2 masses 61 property fixed style switch\n\
        +control 3 masses 30 property vy max 9\n+control 4 property wave_phase\n+control 5 masses 1 property vy style button min 3";
    let (mut harness, _, pia) = room(&(masses.chain(links).collect::<String>() + controls));
    allows(&mut harness, pia, json!([set(126, ()), step()]));
    let slow = harness.scene().settings().time_step;
    allows(&mut harness, pia, json!([set(123, true), set(124, 7), set(125, 0.25)]));
    assert_at(&harness, 61, [610.0, 300.0]);

    harness.command(pia, set(122, 1e5));
    assert_eq!(harness.command(pia, step()).blow_up, None);
    assert!(
        harness.scene().springs().all(|link| link.stiffness == 1e5)
            && harness.scene().settings().time_step < slow / 10.0
    );
    harness.command(pia, back());
    let (scene, vy) = (harness.scene(), |id| harness.scene().mass(Id(id)).unwrap().vy);
    assert_eq!([vy(1), vy(30), vy(61), scene.settings().wave_phase], [0.0, 7.0, 0.0, 0.25]);
}
