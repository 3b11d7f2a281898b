//! Turning a lesson's pages.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use springroom_protocol::{Code, Event, Id, OpenPages, Outcome, Refusal, Role};
use springroom_room::{Bookmark, Directive, Input, Operation, PageWork, Request, RequestId, StoredRoom, Turn};
use springroom_room_testing::{Generator, Harness, Numbers, PENDULUM, scene};

const MYSTERY: &str = "+format 1\nmass 1 300 500 0 0 -1 1\nmass 2 300 400 0 0 777.5 1\n+mass 2 hide_mass 1\n\
                       +mass 2 locked 1\nspng 1 1 2 20 0.5 100\n";
/// Page 1 keeps the scene of page 0.
const SCENES: [Option<&str>; 4] = [Some(PENDULUM), None, Some(MYSTERY), Some("mass 1 50 50 0 0 3 1\n")];

fn on_first_page() -> Harness {
    Harness::new(PENDULUM).reload(StoredRoom::on_page(
        scene(PENDULUM),
        Bookmark { page: 0, scene: Some(0), since: 0 },
        0,
    ))
}

/// Works a turn out from the store, as a class does.
fn plan(harness: &Harness, page: usize) -> Turn {
    let first = SCENES[..=page].iter().rposition(Option::is_some).unwrap();
    let fresh = || PageWork::from(scene(SCENES[first].unwrap()));
    Turn { page, scene: first, work: Some(harness.put_aside.get(&first).cloned().unwrap_or_else(fresh).into()) }
}

fn ask(harness: &mut Harness, operation: Operation) -> Result<Outcome, Refusal> {
    let role = if matches!(operation, Operation::Direct(_)) { Role::Host } else { Role::View };
    harness.ask("Someone", role, operation);
    harness.take_reply()
}

#[track_caller]
fn turn(harness: &mut Harness, page: usize) {
    ask(harness, Operation::Turn(plan(harness, page), 0)).unwrap();
    assert_eq!(harness.room.page(), Some(page));
}

#[test]
fn going_back_finds_the_work_its_start_and_its_undo_as_they_were_left_even_after_a_crash() {
    let mut harness = on_first_page();
    let ada = harness.join("Ada");
    let added = Id(harness.add_mass(ada, 10.0, 400.0));
    harness.simple_command(ada, "save_state");
    let start = harness.scene().mass(Id(2)).cloned();
    harness.simple_command(ada, "play");
    harness.ticks(30);
    turn(&mut harness, 1);
    assert!(harness.room.status(Role::Host).running && harness.put_aside.is_empty(), "the scene is the same one");

    let left = harness.room.moment();
    turn(&mut harness, 3);
    assert_eq!((harness[ada].scene.size(), harness[ada].undoable.undo.as_deref()), (1, None));
    assert!(!harness[ada].status.running && harness[ada].status.at_start && !harness[ada].status.has_saved_state);
    for command in ["undo", "restore_state"] {
        assert_eq!(harness.attempt(ada, json!({"type": command})).unwrap_err().code, Code::NothingToDo);
    }
    harness.command(ada, json!({"type": "step", "count": 7}));

    let mut harness = harness.after_crash();
    let ada = harness.join("Ada");
    turn(&mut harness, 0);
    assert_eq!(harness.room.moment(), left);
    assert_eq!(harness.after_crash().room.moment(), left);
    assert_eq!(&harness[ada].scene, harness.scene());
    assert!(!harness[ada].status.running && harness[ada].status.has_saved_state);
    harness.simple_command(ada, "undo");
    assert!(!harness.scene().contains(added));
    harness.simple_command(ada, "back_to_start");
    assert_eq!(harness.scene().mass(Id(2)).cloned(), start);
}

#[test]
fn no_moment_or_guess_crosses_from_one_page_to_another() {
    let mut harness = on_first_page();
    let ada = harness.join("Ada");
    harness.command(ada, json!({"type": "add_mass", "x": 1, "y": 1, "mass": 777.5}));
    let guessed = harness.room.moment();
    turn(&mut harness, 2);
    harness.ticks(2);
    let mystery = harness.room.moment();
    let heard = harness.client(ada).transcript.len();
    assert_eq!(harness.attempt(ada, json!({"type": "reset"})).unwrap_err().code, Code::Locked);
    assert_eq!(harness.restore("Ada", Role::Edit, guessed.clone()).unwrap_err().code, Code::Locked);

    turn(&mut harness, 3);
    assert_eq!(harness.restore("Ada", Role::Edit, mystery.clone()).unwrap_err().code, Code::Locked);
    let past = harness.room.past_redaction();
    assert!(!json!(past.mask(&mystery).unwrap()).to_string().contains("777.5"));
    assert_eq!(past.mask(&guessed), None, "a right guess is treated like a wrong one");
    turn(&mut harness, 2);
    harness.ticks(2);
    assert!(harness[ada].scene.hides_anything() && !harness.client(ada).transcript[heard..].contains("777.5"));

    harness.command(ada, json!({"type": "change_settings", "new_mass": 777.5}));
    turn(&mut harness, 0);
    harness.restore("Ada", Role::Edit, guessed).unwrap();
    turn(&mut harness, 2);
    assert_eq!(harness.after_crash().scene().settings().new_mass, 777.5, "so is one in a template");
}

#[test]
fn a_turn_happens_once_and_never_brings_back_older_work() {
    let mut harness = on_first_page();
    let ada = harness.join("Ada");
    let turn_once = |harness: &mut Harness| {
        let (operation, idempotency_key) = (Operation::Turn(plan(harness, 3), 0), Some("1".into()));
        let (token, name) = ("Ben".into(), "Ben".into());
        let request = Request { role: Role::View, token, name, person: None, idempotency_key, operation };
        harness.turn([Input::Request(RequestId(0), request)]);
        harness.take_reply().unwrap();
    };
    let fresh = plan(&harness, 3);
    turn_once(&mut harness);
    let older = plan(&harness, 0);
    turn(&mut harness, 0);
    turn_once(&mut harness);
    assert_eq!(harness.room.page(), Some(0));

    harness.add_mass(ada, 1.0, 1.0);
    assert_eq!(ask(&mut harness, Operation::Turn(fresh, 0)).unwrap_err().code, Code::Stale);
    turn(&mut harness, 3);
    assert_eq!(ask(&mut harness, Operation::Turn(older, 0)).unwrap_err().code, Code::Stale);

    harness.slow_store = true;
    harness.ask("Ben", Role::View, Operation::Turn(plan(&harness, 0), 0));
    harness.finish_commit(false);
    assert_eq!((harness.take_reply().unwrap_err().code, harness.room.page()), (Code::Unavailable, Some(3)));
    harness.slow_store = false;
    harness.ticks(90);
    turn(&mut harness, 0);
    assert_eq!(harness.scene().masses().len(), 3);
}

#[test]
fn the_pace_turns_a_room_once_and_overtakes_a_turn_that_was_allowed_before_it() {
    let mut harness = on_first_page();
    let ada = harness.join("Ada");
    harness.command(ada, json!({"type": "grab", "ids": [2], "x": 0, "y": 0}));
    let pace = |harness: &Harness| {
        let pace = Directive::Pace { open: OpenPages::new(2, 3), turn: plan(harness, 2), version_name: String::new() };
        let set = Directive::SetHidden { property: "mass".into(), ordinal: 0, value: 5.0 };
        Operation::Direct(vec![(1, Directive::InScene(2, set.into())), (2, pace)])
    };
    let operation = pace(&harness);
    ask(&mut harness, operation).unwrap();
    assert_eq!((harness.room.page(), harness.scene().secrets()[0].value), (Some(2), 5.0));
    harness.ticks(2);
    assert!(harness[ada].holdings.is_empty());

    let late = Operation::Turn(plan(&harness, 0), 1);
    assert_eq!(ask(&mut harness, late).unwrap_err().code, Code::Stale);
    let next = Operation::Turn(plan(&harness, 3), 2);
    ask(&mut harness, next).unwrap();
    let again = pace(&harness);
    ask(&mut harness, again).unwrap();
    assert_eq!(harness.room.page(), Some(3));
    assert_eq!(harness[ada].count(|event| matches!(event, Event::Lesson(_))), 0, "only a class tells of its lesson");
}

proptest! {
    #![proptest_config(Config { cases: 8, rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_work_comes_back_to_the_bit(bytes in prop::collection::vec(any::<u8>(), 600)) {
        let mut harness = on_first_page();
        harness.steps_per_tick = 4;
        let (teacher, mut random) = (harness.join_in(Role::Host, "Hal"), Generator::new(&bytes, Numbers::Ordinary));
        let mut left = std::collections::BTreeMap::new();
        while !random.is_exhausted() {
            for _ in 0..4 {
                let command = random.command(harness.scene());
                harness.send(teacher, command, None);
                harness.ticks(random.roll(3));
            }
            harness.simple_command(teacher, "release");
            // Its era counts what has been buried on any page.
            let work = |harness: &Harness| {
                let mut moment = json!(harness.room.moment());
                moment["era"].take();
                moment
            };
            left.insert(harness.room.page().unwrap(), work(&harness));
            let page = [0, 2, 3][random.roll(3)];
            turn(&mut harness, page);
            if let Some(left) = left.get(&page) {
                prop_assert_eq!(&work(&harness), left);
            }
        }
    }
}
