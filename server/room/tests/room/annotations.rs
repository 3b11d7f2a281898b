//! Notes, controls and readouts as objects: editing, undo, copying, and what they cost the physics.

use serde_json::{Value, json};
use springroom_protocol::{Code, Event, Id, Role, xsp};
use springroom_room_testing::{Harness, LAB, PENDULUM};

use crate::locks::{allows, lesson, refuses};

fn counts(harness: &Harness) -> [usize; 3] {
    let scene = harness.scene();
    [scene.notes().len(), scene.controls().len(), scene.readouts().len()]
}

fn corner(harness: &Harness, note: u64) -> [f64; 2] {
    harness.scene().note(Id(note)).map(|note| [note.x, note.y]).unwrap()
}

#[test]
fn what_refers_to_a_link_goes_with_the_links_mass_and_comes_back_with_it() {
    let mut harness = Harness::new(LAB);
    let (ada, before) = (harness.join("Ada"), harness.scene().clone());
    harness.command(ada, json!({"type": "delete", "ids": [1]}));
    assert_eq!(counts(&harness), [1, 3, 1]);
    assert_eq!((&harness[ada].scene, harness.after_crash().scene()), (harness.scene(), harness.scene()));
    harness.simple_command(ada, "undo");
    assert_eq!((harness.scene(), &harness[ada].scene), (&before, &before));

    allows(&mut harness, ada, json!([{"type": "save_state"}, {"type": "reset"}]));
    assert_eq!(harness.scene().size(), 0);
    harness.simple_command(ada, "restore_state");
    assert_eq!(harness.scene(), &before);
}

#[test]
fn undo_leaves_what_someone_elses_control_needs() {
    let mut harness = Harness::new(PENDULUM);
    let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
    let build = json!([{"type": "add_mass", "ref": "m", "x": 1, "y": 1}, {"type": "add_spring", "a": 1, "b": "m"}]);
    harness.command(ada, json!({"type": "batch", "commands": build}));
    harness.command(ben, json!({"type": "add_control", "springs": [5], "property": "stiffness", "max": 10}));
    refuses(&mut harness, ada, Code::Conflict, json!([{"type": "undo"}]));

    // Her old `max` would be below his new `min`.
    harness.command(ada, json!({"type": "change_controls", "ids": [6], "max": 100}));
    harness.command(ben, json!({"type": "change_controls", "ids": [6], "min": 50}));
    refuses(&mut harness, ada, Code::Conflict, json!([{"type": "undo"}]));
    allows(&mut harness, ben, json!([{"type": "undo"}, {"type": "redo"}]));
    assert_eq!(harness.scene().control(Id(6)).map(|it| [it.min, it.max]), Some([50.0, 100.0]));
}

#[test]
fn copies_refer_to_copies_and_notes_move_with_the_masses() {
    let mut harness = Harness::new(LAB);
    let ada = harness.join("Ada");
    harness.command(ada, json!({"type": "duplicate", "ids": [4, 8, 10]}));
    let control = |harness: &Harness, id| harness.scene().control(Id(id)).unwrap().clone();
    assert_eq!((control(&harness, 16).springs, control(&harness, 17).masses), (vec![Id(15)], vec![Id(2)]));

    harness.command(ada, json!({"type": "insert", "xsp": LAB, "at": {"x": 340, "y": 310}}));
    assert_eq!((corner(&harness, 24), control(&harness, 25).springs), ([30.0, 550.0], vec![Id(21)]));
    let alone = format!("{}\n+note 1 x 5 y 5 text Hello", xsp::HEADER);
    harness.command(ada, json!({"type": "insert", "xsp": alone, "at": {"x": 70, "y": 80}}));
    assert_eq!(corner(&harness, 32), [70.0, 80.0]);

    harness.command(ada, json!({"type": "move", "ids": [7], "dx": 180, "dy": -40}));
    harness.command(ada, json!({"type": "transform", "ids": [1, 7], "rotate": 90}));
    assert_eq!(corner(&harness, 7), [300.0, 400.0]);
    allows(&mut harness, ada, json!([{"type": "step", "count": 5}, {"type": "back_to_start"}]));
    assert_eq!(corner(&harness, 7), [300.0, 400.0]);
    allows(&mut harness, ada, json!([{"type": "undo"}, {"type": "undo"}, {"type": "undo"}]));
    assert_eq!(corner(&harness, 7), [20.0, 540.0]);
}

#[test]
fn a_readout_does_not_join_its_masses() {
    let start_after = |extra: Value| {
        let mut harness = Harness::new(PENDULUM);
        let ada = harness.join("Ada");
        allows(&mut harness, ada, json!([{"type": "step", "count": 50}, {"type": "add_mass", "x": 50, "y": 60}]));
        allows(&mut harness, ada, json!([{"type": "keep_design", "command": extra}, {"type": "back_to_start"}]));
        harness.scene().mass(Id(4)).map(|mass| [mass.x, mass.y]).unwrap()
    };
    assert_eq!(start_after(json!({"type": "add_readout", "masses": [2, 4], "quantity": "momentum"})), [50.0, 60.0]);
    assert_ne!(start_after(json!({"type": "add_spring", "a": 2, "b": 4})), [50.0, 60.0]);
}

#[test]
fn locks_and_limits_hold_for_them() {
    let (mut harness, teacher, pupil) = lesson(json!([
        {"type": "add_note", "x": 1, "y": 2, "name": "Rules", "locked": true},
        {"type": "add_readout", "springs": [3], "quantity": "extension", "locked": true},
    ]));
    let forbidden = json!([
        {"type": "move", "ids": [4], "dx": 1}, {"type": "change_notes", "ids": [4], "text": "Mine"},
        {"type": "change_readouts", "ids": [5], "unit": "cm"}, {"type": "delete", "ids": [2]},
    ]);
    refuses(&mut harness, pupil, Code::Locked, forbidden);
    let refusal = harness.attempt(pupil, json!({"type": "delete", "ids": [4]})).unwrap_err();
    assert!(refusal.message.starts_with("\"Rules\" is locked"), "{refusal}");

    let note = json!({"type": "add_note", "x": 1, "y": 1});
    harness.command(pupil, json!({"type": "batch", "commands": vec![&note; 199]}));
    assert_eq!(harness.attempt(teacher, note).unwrap_err().message, "a scene may hold at most 200 notes");
}

#[test]
fn a_probe_takes_a_name_in_place_of_an_id() {
    let mut harness = Harness::new(LAB);
    let (ada, vic) = (harness.join("Ada"), harness.join_in(Role::View, "Vic"));
    let probes =
        json!([{"quantity": "x", "id": "Bob"}, {"quantity": "length", "name": "Rod"}, {"quantity": "y", "id": 1}]);
    let measure = json!({"type": "measure", "probes": probes, "arrows": ["Bob"]});
    harness.say(vic, measure.clone());
    harness.ticks(3);
    let mut events = harness[vic].events.iter();
    let readings = events.find_map(|event| if let Event::Readings(it) = event { Some(it) } else { None }).unwrap();
    assert_eq!(readings.now.values, [360.0, 100.0, 500.0].map(Some));
    assert_eq!((readings.probes[1].id, readings.arrows[0].id), (Some(Id(4)), Id(2)));

    harness.command(ada, json!({"type": "change_masses", "ids": [1], "name": "Bob"}));
    harness.say(vic, measure);
    harness.say(vic, json!({"type": "measure", "probes": [{"quantity": "x", "id": "Rod"}]}));
    let complaints: Vec<_> = harness[vic].complaints.iter().map(|it| it.message.as_str()).collect();
    assert_eq!(
        complaints,
        ["2 masses are named `Bob`; give one of their ids (1, 2)", "the scene has no mass named `Rod`"]
    );
}
