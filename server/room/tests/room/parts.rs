//! Parts in a room: pointers, hovers, and what happens by itself.

use serde_json::json;
use springroom_protocol::{Code, FrameFormat, Id, Role};
use springroom_room::{ConnectionId, JoinRequest};
use springroom_room_testing::{Harness, PENDULUM, scene};

const SKETCH: &str = "step 1\n+scene speed 60\n+scene solver euler\n+scene solid_walls 1\n";

fn point(harness: &mut Harness, who: ConnectionId, x: f64, y: f64) {
    harness.say(who, json!({"type": "presence", "cursor": {"x": x, "y": y}}));
    harness.ticks(2);
}

#[test]
fn each_editor_leads_the_nearest_free_mass_and_a_viewer_none() {
    let mut harness =
        Harness::new("mass 1 100 100 0 0 1 1\n+mass 1 driver pointer\nmass 2 500 100 0 0 1 1\n+mass 2 driver pointer");
    let [ada, ben, cy] = ["Ada", "Ben", "Cy"].map(|name| harness.join(name));
    let viewer = harness.join_as(JoinRequest {
        role: Role::View,
        name: "V".into(),
        token: "V".into(),
        tab: None,
        compact: false,
        frames: FrameFormat::None,
    });
    let places = |harness: &Harness| [1, 2].map(|id| harness[ada].shown(id).unwrap());
    point(&mut harness, ada, 450.0, 200.0);
    assert_eq!(places(&harness), [[100.0, 100.0], [500.0, 100.0]], "while paused they can be built with");

    harness.simple_command(ada, "play");
    point(&mut harness, viewer, 1.0, 1.0);
    point(&mut harness, ben, 460.0, 300.0);
    point(&mut harness, cy, 9.0, 9.0);
    assert_eq!(places(&harness), [[460.0, 300.0], [450.0, 200.0]]);

    // Ada has stopped, so Cy may have hers.
    (0..100).for_each(|n| point(&mut harness, ben, 300.0 + f64::from(n), 300.0));
    point(&mut harness, cy, 10.0, 10.0);
    assert_eq!(places(&harness), [[399.0, 300.0], [10.0, 10.0]]);
    harness.simple_command(ada, "pause");
    assert_eq!((&harness[ben].scene, harness.after_crash().scene()), (harness.scene(), harness.scene()));
}

#[test]
fn a_hovered_mass_is_held_and_then_kicked_and_a_quick_sweep_misses_none() {
    let boxes: String = (1..=3)
        .map(|id| {
            format!("mass {id} {id}00 300 0 0 1 1\n+mass {id} radius 10 shape box hover_kick 1 velocity_kept 0.9\n")
        })
        .collect();
    let mut harness = Harness::new(&format!("{SKETCH}{boxes}"));
    let ada = harness.join("Ada");
    harness.simple_command(ada, "play");
    point(&mut harness, ada, 109.0, 309.0);
    harness.ticks(60);
    assert_eq!(harness[ada].shown(1), Some([100.0, 300.0]));

    point(&mut harness, ada, 250.0, 305.0);
    harness.ticks(200);
    // A velocity of 10 that keeps 0.9 a step carries it 90.
    assert_eq!([1, 2, 3].map(|id| harness[ada].shown(id).unwrap()[1]), [210.0, 210.0, 300.0]);
}

#[test]
fn a_worm_is_fed_by_anyone_and_its_growth_is_announced_and_stored_but_nobodys_to_undo() {
    let mut harness = Harness::new(&format!(
        "{SKETCH}+scene food_mode 1\n+scene food_most 0\nmass 1 100 100 0 0 1 1\n+mass 1 driver forage velocity_kept 0.8"
    ));
    let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
    harness.simple_command(ada, "play");
    let food =
        harness.command(ben, json!({"type": "add_mass", "x": 150, "y": 100, "fixed": true, "food": true})).id.unwrap();
    harness.ticks(100);
    assert!(!harness[ada].scene.contains(food));
    assert_eq!((harness[ada].scene.size(), harness[ada].undoable.undo.clone()), (3, None));
    harness.simple_command(ada, "pause");
    assert_eq!((&harness[ben].scene, harness.after_crash().scene()), (harness.scene(), harness.scene()));
}

#[test]
fn back_to_start_mends_links_and_winds_the_clocks_back() {
    let text = format!("{PENDULUM}+mass 2 driver load load_rate 50\n+spng 1 breaks_at 200 muscle 0.5");
    let mut harness = Harness::new(&text);
    let ada = harness.join("Ada");
    harness.command(ada, json!({"type": "step", "count": 400}));
    let collapsed = harness.scene().clone();
    assert!(harness[ada].scene.spring(Id(3)).unwrap().parts.broken && harness[ada].undoable.undo.is_none());
    harness.simple_command(ada, "back_to_start");
    assert_eq!(harness[ada].scene, scene(&text));
    harness.simple_command(ada, "undo");
    assert_eq!(harness[ada].scene, collapsed);
}

#[test]
fn back_to_start_takes_back_eating_growing_and_starving() {
    let worm = "+scene food_mode 1\n+scene food_every 150\nmass 1 100 100 0 0 1 1\nmass 2 90 100 0 0 1 1\nmass 3 130 100 0 0 -1 1\n\
                +mass 1 driver forage patience 40 shortest 1\n+mass 3 food 1\nspng 1 1 2 0.05 0 9\n+spng 1 one_way 1";
    let text = format!("{SKETCH}{worm}");
    let mut harness = Harness::new(&text);
    let ada = harness.join("Ada");
    harness.command(ada, json!({"type": "step", "count": 5}));
    harness.command(ada, json!({"type": "add_mass", "x": 140, "y": 100, "fixed": true, "food": true}));
    harness.command(ada, json!({"type": "step", "count": 400}));
    assert!([2, 3, 5].iter().all(|&id| !harness.scene().contains(Id(id))) && harness.scene().last_id() > Id(9));

    harness = harness.after_crash();
    assert_eq!(harness.join("Ada"), ada);
    let fed = harness.scene().clone();
    for (command, expected) in [("back_to_start", scene(&text)), ("undo", fed), ("back_to_start", scene(&text))] {
        harness.simple_command(ada, command);
        assert_eq!(harness[ada].scene, expected, "{command}");
    }
}

#[test]
fn parts_are_set_checked_copied_and_undone_like_any_property() {
    let mut harness = Harness::new(&format!("{PENDULUM}+scene new_radius 5"));
    let ada = harness.join("Ada");
    let before = harness.scene().clone();
    let refusal = harness.attempt(ada, json!({"type": "change_springs", "ids": [3], "muscle": 2})).unwrap_err();
    assert_eq!(refusal, Code::BadValue.because("muscle must be a number from 0 to 1, not 2"));

    harness.command(ada, json!({"type": "change_masses", "ids": [2], "driver": "wander", "colour": "00ff00"}));
    harness.command(ada, json!({"type": "duplicate", "ids": [2]}));
    let added = harness.add_mass(ada, 50.0, 50.0);
    assert_eq!((&harness[ada].mass(4).parts, harness[ada].mass(added).radius()), (&harness[ada].mass(2).parts, 5.0));
    (0..3).for_each(|_| _ = harness.simple_command(ada, "undo"));
    assert_eq!((harness.scene(), harness.scene().masses_with_parts().count()), (&before, 0));
}

#[test]
fn a_mass_that_grows_on_the_floor_does_not_fall_through_and_keeps_its_start() {
    let mut harness = Harness::new("frce 0 1 10 0\nmass 1 637 50 0 0 1 0");
    let ada = harness.join("Ada");
    harness.command(ada, json!({"type": "step", "count": 400}));
    harness.command(ada, json!({"type": "change_masses", "ids": [1], "mass": 100}));
    harness.command(ada, json!({"type": "step", "count": 400}));
    assert_eq!((harness[ada].mass(1).x, harness[ada].mass(1).y), (631.0, 11.0));
    harness.simple_command(ada, "back_to_start");
    assert_eq!((harness[ada].mass(1).x, harness[ada].mass(1).y), (631.0, 50.0));
}
