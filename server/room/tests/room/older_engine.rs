//! A room whose journal another version of the engine wrote. Its steps may come out differently, but no edit is lost.

use std::sync::Arc;

use serde_json::{Value, json};
use springroom_physics::ENGINE_VERSION;
use springroom_protocol::{Id, Scene};
use springroom_room::{Entry, StoredRoom};
use springroom_room_testing::Harness;

/// A gallery scene that has run for `steps`, with an edit before and after, and no checkpoint since it was made.
fn played(demo: &str, steps: u32) -> Harness {
    let mut harness = Harness::new(&springroom_demos::get(demo).unwrap());
    let ada = harness.join("Ada");
    harness.add_mass(ada, 20.0, 20.0);
    harness.command(ada, json!({"type": "step", "count": steps}));
    harness.command(ada, json!({"type": "change_settings", "title": "Edited last"}));
    assert_eq!(harness.stored.checkpoint.steps(), 0, "the steps must be in the journal");
    harness
}

/// The same journal under another engine's stamp. `disturb` edits the first scene, so that the steps go another way.
fn restamped(stored: &StoredRoom, disturb: impl Fn(&mut Value)) -> StoredRoom {
    let restamp = |entry: &Arc<Entry>| {
        let mut entry = Entry::clone(entry);
        entry.engine = ENGINE_VERSION - 1;
        Arc::new(entry)
    };
    let mut checkpoint = json!(stored.checkpoint);
    disturb(&mut checkpoint["scene"]);
    let checkpoint = serde_json::from_value(checkpoint).unwrap();
    StoredRoom { checkpoint, entries: stored.entries.iter().map(restamp).collect(), ..stored.clone() }
}

fn ids(scene: &Scene) -> Vec<Id> {
    scene.objects().map(|object| object.id()).collect()
}

#[test]
fn steps_that_come_out_the_same_give_the_same_room_and_timeline() {
    for demo in ["earthworm", "breaking-bridge", "walker", "seeking-worm"] {
        let original = played(demo, 900);
        let older = restamped(&original.stored, |_| {});
        assert_eq!(original.reload(older.clone()).scene(), original.scene(), "{demo}");
        for at in original.stored.entries.iter().map(|entry| entry.at) {
            assert_eq!(older.moment(at).unwrap(), original.stored.moment(at).unwrap(), "{demo} at {at}");
        }
    }
}

#[test]
fn steps_that_go_another_way_keep_every_edit_and_add_none() {
    let original = played("earthworm", 900);
    let first = original.stored.checkpoint.clone();
    assert!(
        json!(first)["scene"]["masses"].as_array().unwrap().len() + 1 < original.scene().masses().len(),
        "no food came"
    );
    let other_food = |scene: &mut Value| {
        (scene["settings"]["seed"], scene["settings"]["food_every"]) = (json!(99), json!(20));
    };
    let blow_up = |scene: &mut Value| scene["springs"][0]["stiffness"] = json!(1e9);
    for older in [restamped(&original.stored, other_food), restamped(&original.stored, blow_up)] {
        let mut opened = original.reload(older.clone());
        assert_eq!((ids(opened.scene()), &*opened.scene().settings().title), (ids(original.scene()), "Edited last"));
        for at in original.stored.entries.iter().map(|entry| entry.at) {
            assert_eq!(ids(&older.moment(at).unwrap().scene), ids(&original.stored.moment(at).unwrap().scene));
        }

        // From here on the room is this engine's, to the bit, and its undo still reaches back.
        assert!(opened.stored.entries.iter().all(|entry| entry.engine == ENGINE_VERSION));
        let ada = opened.join("Ada");
        opened.simple_command(ada, "undo");
        assert_ne!(opened.scene().settings().title, "Edited last");
        opened.command(ada, json!({"type": "step", "count": 50}));
        assert_eq!(opened.after_crash().scene(), opened.scene());
    }
}
