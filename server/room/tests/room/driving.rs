use serde_json::{Value, json};
use springroom_protocol::{ClassNews, Code, DriveKey, Id, Role, Rules};
use springroom_room::{ConnectionId, Input, Membership, Person};
use springroom_room_testing::{CART, Harness};

fn take(id: u64) -> Value {
    json!({"type": "take", "id": id})
}

fn hold(harness: &mut Harness, who: ConnectionId, held: &[&str], ticks: usize) {
    harness.say(who, json!({"type": "keys", "held": held}));
    harness.ticks(ticks);
}

fn contraction(harness: &Harness) -> f64 {
    harness.scene().spring(Id(8)).unwrap().parts.contraction
}

fn is_let_go(harness: &Harness) -> bool {
    harness.scene().spring(Id(10)).unwrap().parts.broken
}

/// A running room in which Pia, who may only play, has taken the machine.
fn driven() -> (Harness, ConnectionId, ConnectionId) {
    let mut harness = Harness::new(CART);
    let (hal, pia) = (harness.join_in(Role::Host, "Hal"), harness.join_in(Role::Play, "Pia"));
    harness.command(pia, take(1));
    harness.simple_command(pia, "play");
    (harness, hal, pia)
}

#[test]
fn a_machine_has_one_driver_and_is_freed_when_it_or_they_go() {
    let (mut harness, hal, pia) = driven();
    assert_eq!(harness.attempt(hal, take(5)).unwrap_err(), Code::Held.because("Pia is driving that machine"));
    hold(&mut harness, hal, &["up", "action"], 30);
    assert!(contraction(&harness) == 0.0 && !is_let_go(&harness), "only the driver's keys count");
    hold(&mut harness, hal, &[], 2);
    let late = harness.join("Ben");
    assert_eq!(harness[late].machines, [(harness[pia].me().id.clone(), Id(1))].into());

    harness.turn([Input::Leave(pia)]);
    assert!(harness[late].machines.is_empty());
    harness.command(hal, take(5));
    let loose = harness.add_mass(late, 400.0, 5.0);
    harness.command(late, take(loose));
    assert_eq!(harness[hal].machines.len(), 2);
    harness.command(late, json!({"type": "add_spring", "a": 5, "b": loose}));
    assert_eq!(harness[hal].machines.len(), 1, "two machines that are joined are one");
    harness.command(late, json!({"type": "delete", "ids": [5, loose]}));
    assert!(harness[hal].machines.is_empty());
    harness.command(hal, json!({"type": "change_masses", "ids": [4], "fixed": true}));
    assert_eq!(harness.attempt(hal, take(4)).unwrap_err().code, Code::BadRequest);
}

#[test]
fn keys_replay_to_the_bit_from_the_journal_and_from_a_checkpoint() {
    let (mut harness, hal, pia) = driven();
    harness.command(hal, json!({"type": "change_masses", "ids": [1, 2, 3, 4, 5], "locked": true}));
    let edits = harness.room.past().1.len();
    let mut moments = Vec::new();
    // The first wait lets it fall asleep, and the short ones end in the middle of a stroke.
    let presses: [(&[&str], _); 6] =
        [(&[], 300), (&["right"], 40), (&["left", "up"], 2), (&["left", "down"], 3), (&["action"], 20), (&[], 20)];
    for (turn, (held, ticks)) in presses.into_iter().enumerate() {
        hold(&mut harness, pia, held, ticks);
        if turn == 2 {
            harness.room.want_checkpoint();
        }
        harness.simple_command(pia, "pause");
        assert_eq!(harness.after_crash().scene(), harness.scene(), "after {held:?}");
        moments.push((harness.room.past().0, harness.scene().clone()));
        harness.simple_command(pia, "play");
    }
    assert!(moments.windows(2).all(|pair| pair[0].1 != pair[1].1));
    moments.iter().for_each(|(at, scene)| assert_eq!(harness.moment(*at).scene, *scene));
    assert_eq!((harness.room.past().1.len(), &harness[pia].undoable.undo), (edits, &None), "a key is no edit");

    hold(&mut harness, pia, &["up"], 60);
    assert!(is_let_go(&harness) && contraction(&harness) == 1.0);
    harness.simple_command(pia, "back_to_start");
    assert!(!is_let_go(&harness) && contraction(&harness) == 0.0);
}

#[test]
fn a_winch_goes_back_to_the_length_that_it_had_at_the_start() {
    let (mut harness, hal, pia) = driven();
    harness.command(hal, json!({"type": "change_springs", "ids": [8], "relax_key": "left", "pull_time": 20}));
    hold(&mut harness, pia, &["up"], 20);
    hold(&mut harness, pia, &[], 2);
    harness.simple_command(hal, "pause");
    harness.simple_command(hal, "set_start");
    let start = contraction(&harness);
    assert!(0.0 < start && start < 1.0, "{start}");
    harness.simple_command(pia, "play");
    hold(&mut harness, pia, &["left"], 60);
    assert_eq!(contraction(&harness), 0.0);
    let mut harness = harness.after_crash();
    let ben = harness.join("Ben");
    harness.simple_command(ben, "back_to_start");
    assert_eq!(contraction(&harness), start);
}

#[test]
fn keys_are_merged_for_each_tick_but_the_shortest_tap_counts() {
    let (mut harness, _, pia) = driven();
    harness.ticks(5);
    for _ in 0..50 {
        hold(&mut harness, pia, &["action"], 0);
        hold(&mut harness, pia, &[], 0);
    }
    harness.ticks(5);
    harness.simple_command(pia, "pause");
    assert!(is_let_go(&harness));
    let journal = json!(harness.stored.entries).to_string();
    assert_eq!(journal.matches(r#"["action"]"#).count(), 1, "{journal}");
    hold(&mut harness, pia, &["up"], 120);
    assert!(!harness.ticking, "a key that is held in a paused room costs no ticks");
}

#[test]
fn a_lost_connection_a_freeze_and_a_restart_let_go_of_the_keys() {
    let endings: [fn(&mut Harness, ConnectionId); 3] = [
        |harness, pia| harness.turn([Input::Leave(pia)]),
        |harness, pia| {
            let news =
                ClassNews { id: "c".into(), rules: Rules::default(), home: None, label: "1".into(), table_version: 0 };
            let frozen = Membership { person: Person::Pupil(1), role: Role::View, name: None, news, lesson: None };
            harness.turn([Input::Membership(pia, frozen)]);
            hold(harness, pia, &["up"], 0);
        },
        |harness, _| *harness = harness.after_crash(),
    ];
    for end in endings {
        let (mut harness, _, pia) = driven();
        hold(&mut harness, pia, &["up"], 90);
        assert_eq!(contraction(&harness), 1.0);
        end(&mut harness, pia);
        harness.ticks(60);
        assert_eq!(contraction(&harness), 0.0);
        let ben = harness.join("Ben");
        harness.command(ben, take(1));
    }
}

#[test]
fn a_key_takes_no_link_past_a_lock_or_a_budget() {
    let mut harness = Harness::new(CART);
    let (hal, eve) = (harness.join_in(Role::Host, "Hal"), harness.join_in(Role::Edit, "Eve"));
    let ram = json!({"type": "change_springs", "ids": [6], "pull_key": "up", "relax_key": "down", "pull": -2});
    for locked in ["muscle", "rest_length"] {
        harness.command(hal, json!({"type": "change_settings", "locked_properties": locked}));
        assert_eq!(harness.attempt(eve, ram.clone()).unwrap_err().code, Code::Locked, "{locked}");
    }
    // The links come to 200, and pushed out this one is 50 longer.
    harness.command(hal, json!({"type": "change_settings", "locked_properties": "", "budget": 249}));
    assert_eq!(harness.attempt(eve, ram.clone()).unwrap_err().code, Code::OverBudget);
    harness.command(hal, json!({"type": "change_settings", "budget": 250}));
    harness.command(eve, ram);
}

#[test]
fn a_mirrored_wheel_still_rolls_the_way_that_its_keys_point() {
    let (mut harness, hal, _) = driven();
    harness.command(hal, json!({"type": "transform", "ids": [1, 2, 3, 4, 5], "mirror": "horizontal"}));
    let motor = harness.scene().hinge(Id(11)).unwrap();
    assert_eq!((motor.motor_speed, motor.backwards_key), (Some(60.0), DriveKey::Right));
}
