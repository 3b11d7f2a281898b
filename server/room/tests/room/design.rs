//! `keep_design`: whatever is done to a scene that has run, `back_to_start` finds the design whole.

use serde_json::{Value, json};
use springroom_protocol::{Code, Event, Id, Role};
use springroom_room::{ConnectionId, Input};
use springroom_room_testing::{Harness, PENDULUM, scene};

/// A triangle that spins as it falls, and a nail that has nothing to do with it.
const JELLY: &str = "frce 0 1 10 0\nstep 0.01\n\
    mass 1 200 400 0 -9 1 0.2\nmass 2 260 400 0 9 1 0.2\nmass 3 230 450 -9 0 1 0.2\nmass 4 500 300 0 0 -1 1\n\
    spng 1 1 2 900 5 60\nspng 2 2 3 900 5 58.31\nspng 3 3 1 900 5 58.31\n";

fn kept(command: Value) -> Value {
    json!({"type": "keep_design", "command": command})
}

fn batch(commands: Value) -> Value {
    kept(json!({"type": "batch", "commands": commands}))
}

fn after_a_run(text: &str) -> (Harness, ConnectionId, ConnectionId) {
    let mut harness = Harness::new(text);
    let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
    harness.command(ada, json!({"type": "step", "count": 600}));
    (harness, ada, ben)
}

fn pick_up(harness: &mut Harness, who: ConnectionId, ids: &[u64]) {
    harness.command(who, kept(json!({"type": "grab", "ids": ids, "x": 0, "y": 0})));
    harness.say(who, json!({"type": "drag", "x": 7, "y": 200}));
    harness.ticks(2);
}

fn place(harness: &Harness, id: u64) -> [f64; 2] {
    harness.scene().mass(Id(id)).map(|mass| [mass.x, mass.y]).unwrap()
}

fn gap(harness: &Harness, a: u64, b: u64) -> f64 {
    harness.scene().mass(Id(a)).unwrap().distance(harness.scene().mass(Id(b)).unwrap())
}

fn id_of(harness: &mut Harness, who: ConnectionId, command: Value) -> u64 {
    harness.command(who, command).results.unwrap()[0].id.unwrap().0
}

#[test]
fn once_masses_have_run_no_way_of_moving_them_changes_the_design() {
    for ids in [&[1][..], &[1, 2, 3], &[4], &[1, 2, 3, 4]] {
        let (mut harness, ada, ben) = after_a_run(JELLY);
        let before = place(&harness, ids[0]);
        pick_up(&mut harness, ada, ids);
        harness.command(ada, json!({"type": "throw", "vx": 3, "vy": 4}));
        assert_eq!(place(&harness, ids[0]), [before[0] + 7.0, before[1] + 200.0]);
        harness.command(ada, kept(json!({"type": "move", "ids": ids, "dy": 90})));
        harness.command(
            ada,
            batch(json!([{"type": "transform", "ids": ids, "rotate": 30}, {"type": "move", "ids": ids, "dx": 1}])),
        );
        harness.simple_command(ada, "undo");
        assert_eq!([ada, ben].map(|who| harness[who].count(|event| *event == Event::StartKept)), [3, 0]);
        harness.simple_command(ben, "back_to_start");
        assert_eq!(harness[ben].scene, scene(JELLY), "{ids:?}");
    }
}

#[test]
fn what_has_not_run_yet_is_still_being_built() {
    let mut harness = Harness::new(JELLY);
    let ada = harness.join("Ada");
    pick_up(&mut harness, ada, &[1]);
    harness.simple_command(ada, "release");
    harness.simple_command(ada, "step");
    let new = harness.add_mass(ada, 50.0, 50.0);
    pick_up(&mut harness, ada, &[new]);
    for command in ["release", "step", "back_to_start"] {
        harness.simple_command(ada, command);
    }
    assert_eq!([1, new].map(|id| place(&harness, id)), [[207.0, 600.0], [57.0, 250.0]]);
    assert_eq!(harness[ada].count(|event| *event == Event::StartKept), 0);
}

#[test]
fn a_drag_through_someone_elses_pause_is_play_however_it_ends() {
    for ending in ["release", "leave", "crash"] {
        let (mut harness, ada, ben) = after_a_run(JELLY);
        harness.simple_command(ben, "play");
        pick_up(&mut harness, ada, &[2]);
        harness.simple_command(ben, "pause");
        match ending {
            "release" => drop(harness.simple_command(ada, "release")),
            "leave" => harness.turn([Input::Leave(ada)]),
            _ => harness = harness.after_crash(),
        }
        let cy = harness.join("Cy");
        harness.simple_command(cy, "back_to_start");
        assert_eq!(harness.scene(), &scene(JELLY), "{ending}");
    }
}

#[test]
fn a_new_start_or_a_lock_ends_a_drag_and_everyone_agrees_where() {
    let (mut harness, ada, ben) = after_a_run(JELLY);
    pick_up(&mut harness, ada, &[2]);
    harness.simple_command(ben, "set_start");
    let start = harness.scene().clone();
    harness.say(ada, json!({"type": "drag", "x": 99, "y": 99}));
    harness.simple_command(ada, "release");
    assert_eq!((harness.scene(), &harness[ada].scene), (&start, &start));

    let host = harness.join_in(Role::Host, "Host");
    pick_up(&mut harness, ada, &[1]);
    harness.command(host, json!({"type": "change_masses", "ids": [1], "locked": true}));
    assert_eq!((&harness[ada].scene, harness[ada].mass(1).y), (harness.scene(), start.mass(Id(1)).unwrap().y));
}

#[test]
fn undoing_a_drag_from_an_earlier_run_leaves_the_design_as_it_now_is() {
    let (mut harness, ada, ben) = after_a_run(JELLY);
    pick_up(&mut harness, ada, &[1]);
    harness.simple_command(ada, "release");
    harness.simple_command(ben, "back_to_start");
    harness.command(ben, json!({"type": "change_masses", "ids": [1], "x": 190}));
    let design = harness.scene().clone();
    harness.simple_command(ada, "undo");
    harness.simple_command(ben, "back_to_start");
    assert_eq!(harness.scene(), &design);
}

#[test]
fn undoing_a_nail_gives_the_design_none_of_the_runs_velocity() {
    let (mut harness, ada, _) = after_a_run(JELLY);
    harness.command(ada, json!({"type": "change_masses", "ids": [1], "fixed": true}));
    ["undo", "back_to_start"].into_iter().for_each(|command| _ = harness.simple_command(ada, command));
    assert_eq!(harness.scene(), &scene(JELLY));
}

#[test]
fn a_new_start_can_be_redone() {
    let (mut harness, ada, _) = after_a_run(JELLY);
    let wreck = harness.scene().clone();
    for command in ["set_start", "undo", "redo", "step", "back_to_start"] {
        harness.simple_command(ada, command);
    }
    assert_eq!(harness.scene(), &wreck);
}

#[test]
fn what_is_built_onto_a_body_goes_back_with_it_and_turns_with_it() {
    // The body is of the design, or was itself dropped in while the scene ran. The arm has one joint, or two.
    for (is_young, joints) in [(false, 1), (false, 2), (true, 1), (true, 2)] {
        let (mut harness, ada, _) =
            after_a_run(if is_young { "frce 0 1 10 0\nstep 0.01\nmass 1 9 9 0 0 -1 1" } else { JELLY });
        let mut body = [1, 2, 3];
        if is_young {
            let ids = harness.command(ada, json!({"type": "insert", "xsp": JELLY})).ids.unwrap();
            body = [0, 1, 2].map(|n| ids[n].0);
            harness.command(ada, json!({"type": "step", "count": 600}));
        }
        let [x, y] = place(&harness, body[0]);
        assert!(y < 300.0, "it has fallen");
        let mut commands = vec![json!({"type": "add_mass", "ref": "arm", "x": x - 30.0, "y": y + 20.0})];
        commands.extend(body[..joints].iter().map(|id| json!({"type": "add_spring", "a": id, "b": "arm"})));
        let arm = id_of(&mut harness, ada, batch(json!(commands)));
        // This one is placed first, and joined to the new arm afterwards.
        let hand = harness.add_mass(ada, x - 60.0, y + 25.0);
        harness.command(ada, kept(json!({"type": "add_spring", "a": arm, "b": hand})));
        let gaps = |harness: &Harness| body.map(|id| [arm, hand].map(|new| gap(harness, id, new))).concat();
        let built = gaps(&harness);

        for command in ["undo", "undo", "undo", "redo", "redo", "redo", "step"] {
            harness.simple_command(ada, command);
        }
        harness = harness.after_crash();
        assert_eq!(harness.join("Ada"), ada);
        harness.simple_command(ada, "back_to_start");
        assert_eq!(place(&harness, body[0]), [200.0, 400.0]);
        assert!(gaps(&harness).iter().zip(&built).all(|(a, b)| (a - b).abs() < 0.5), "{:?}, {built:?}", gaps(&harness));
    }
}

#[test]
fn undoing_a_joint_gives_a_mass_its_own_start_again_and_a_plain_one_never_takes_it() {
    for is_kept in [true, false] {
        let (mut harness, ada, _) = after_a_run(JELLY);
        let new = harness.add_mass(ada, 100.0, 100.0);
        let link = json!({"type": "add_spring", "a": 1, "b": new});
        harness.command(ada, if is_kept { kept(link) } else { link });
        harness.simple_command(ada, "step");
        if is_kept {
            harness.simple_command(ada, "undo");
        }
        harness.simple_command(ada, "back_to_start");
        assert_eq!(place(&harness, new), [100.0, 100.0]);
    }
}

#[test]
fn the_start_stays_between_the_walls_and_keeps_its_shape() {
    let [x, y] = place(&after_a_run(JELLY).0, 1);
    let mast =
        json!([{"type": "add_mass", "ref": "top", "x": x, "y": y + 250.0}, {"type": "add_spring", "a": 1, "b": "top"}]);
    for (edit, side) in [
        (batch(mast), 60.0),
        (kept(json!({"type": "transform", "ids": [1, 2, 3], "scale": 6})), 360.0),
        (kept(json!({"type": "change_settings", "height": 350})), 60.0),
        (
            batch(json!([{"type": "change_settings", "viscosity": 1}, {"type": "move", "ids": [1, 2, 3], "dy": 250}])),
            60.0,
        ),
    ] {
        let (mut harness, ada, _) = after_a_run(JELLY);
        harness.command(ada, edit.clone());
        harness.simple_command(ada, "back_to_start");
        let settings = harness.scene().settings();
        for mass in harness.scene().masses() {
            assert!(
                (0.0..settings.width).contains(&mass.x) && (0.0..settings.height).contains(&mass.y),
                "{edit}: {mass:?}"
            );
        }
        assert!((gap(&harness, 1, 2) - side).abs() < 1e-9, "{edit}");
    }

    let (mut harness, ada, _) = after_a_run(JELLY);
    let refusal = harness.attempt(ada, kept(json!({"type": "change_settings", "height": 100}))).unwrap_err();
    assert!(refusal.code == Code::BadValue && refusal.message.contains("go back to the start"), "{refusal:?}");
}

#[test]
fn a_typed_place_changes_the_design_by_as_much_as_it_moves_the_mass() {
    let (mut harness, ada, _) = after_a_run(JELLY);
    harness.command(ada, kept(json!({"type": "change_masses", "ids": [1], "y": place(&harness, 1)[1] + 5.0})));
    harness.command(ada, kept(json!({"type": "change_masses", "ids": [4], "y": 123})));
    harness.simple_command(ada, "back_to_start");
    assert!((place(&harness, 1)[1] - 405.0).abs() < 1e-9 && place(&harness, 4) == [500.0, 123.0]);
}

#[test]
fn it_needs_the_role_of_what_is_in_it_and_does_not_nest() {
    let mut harness = Harness::new(PENDULUM);
    let (player, ada) = (harness.join_in(Role::Play, "Player"), harness.join("Ada"));
    pick_up(&mut harness, player, &[2]);
    let nudge = json!({"type": "move", "ids": [1], "dx": 1});
    assert_eq!(harness.attempt(player, kept(nudge.clone())).unwrap_err().code, Code::Forbidden);
    for inner in [kept(nudge), json!({"type": "undo"})] {
        assert_eq!(harness.attempt(ada, kept(inner)).unwrap_err().code, Code::BadRequest);
    }
}
