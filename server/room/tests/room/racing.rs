use serde_json::{Value, json};
use springroom_physics::Machine;
use springroom_protocol::{Code, Id, Limits, Race, RacePhase, Role, Scene, xsp};
use springroom_room::{ConnectionId, Directive, Input, Operation, run_race};
use springroom_room_testing::{Harness, PENDULUM, TRACK, cart, scene};

/// Two masses on a spring, which go nowhere.
const SLEDGE: &str = "mass 1 0 0 0 0 1 0\nmass 2 30 0 0 0 1 0\nspng 1 1 2 1 1 30\n";

fn demo(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../../demos/scenes/{name}.xsp", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn enter(name: &str, xsp: &str) -> Value {
    json!({"type": "enter", "name": name, "xsp": xsp})
}

/// A host's room on `track`, with these entrants.
fn entered(track: &str, entrants: &[(&str, String)]) -> (Harness, ConnectionId) {
    let mut harness = Harness::new(track);
    let hal = harness.join_in(Role::Host, "Hal");
    for (name, xsp) in entrants {
        harness.command(hal, enter(name, xsp));
    }
    (harness, hal)
}

fn carts() -> [(&'static str, String); 3] {
    [("Slow", cart(50.0, false)), ("Fast", cart(90.0, false)), ("Idle", SLEDGE.into())]
}

fn race(harness: &Harness) -> Race {
    harness.room.race().unwrap()
}

fn run_to_end(harness: &mut Harness) -> Race {
    for _ in 0..2000 {
        if !race(harness).phase.is_on() {
            return race(harness);
        }
        harness.ticks(7);
    }
    panic!("the race does not end: {:?}", race(harness));
}

fn results(race: &Race) -> Vec<(&str, Option<usize>, Option<f64>, f64)> {
    race.standings.iter().map(|it| (it.name.as_str(), it.place, it.time, it.distance)).collect()
}

fn offline(scene: &Scene) -> Race {
    run_race(scene.clone(), Limits::DEFAULT, &Machine::default(), |_| {}).unwrap()
}

fn machine(scene: &Scene, name: &str) -> Vec<Id> {
    scene.entrant_machines().into_iter().find(|(entrant, _)| entrant.name == name).unwrap().1
}

fn front(scene: &Scene, name: &str) -> f64 {
    let masses = machine(scene, name).into_iter().map(|id| scene.mass(id).unwrap());
    masses.map(|mass| mass.x + mass.radius()).fold(f64::MIN, f64::max)
}

#[test]
fn a_race_counts_down_runs_ranks_and_replays() {
    let (mut harness, hal) = entered(TRACK, &carts());
    for name in ["Slow", "Fast", "Idle"] {
        assert!((front(harness.scene(), name) - 300.0).abs() < 1e-9, "{name}");
    }
    let lined_up = harness.scene().clone();
    harness.simple_command(hal, "play");
    harness.ticks(30);
    let late = harness.join_in(Role::View, "Vic");
    let told = harness[late].race.clone().unwrap();
    assert!(told.phase == RacePhase::Countdown && (told.countdown - 0.5).abs() < 0.01, "{told:?}");
    assert_eq!((harness.room.time(), harness[hal].status.running), (0.0, false));

    let race = run_to_end(&mut harness);
    let [("Fast", Some(1), Some(fast), 150.0), ("Slow", Some(2), Some(slow), 150.0), ("Idle", Some(3), None, idle)] =
        results(&race)[..]
    else {
        panic!("{race:?}")
    };
    // A hexagon of side 20 rolls 120 in a turn, and less where it slips.
    assert!(
        (150.0 / 30.0..slow).contains(&fast) && (150.0 / 17.0..20.0).contains(&slow) && idle.abs() < 1.0,
        "{race:?}"
    );
    assert_eq!((race.phase, race.clock, harness[hal].status.running), (RacePhase::Finished, 30.0, false));
    assert_eq!(harness[late].race.as_ref(), Some(&race));
    assert_eq!(harness.after_crash().room.race().as_ref(), Some(&race));
    let span = race.replay.unwrap();
    assert!(harness.moment(span.from).scene.masses().eq(lined_up.masses()));
    assert_eq!(&harness.moment(span.to).scene, harness.scene());

    harness.simple_command(hal, "back_to_start");
    assert!(harness.scene().entrants().all(|entrant| entrant.time.is_none()));
    assert_eq!(harness.room.race(), Some(race), "the results outlast going back");
    harness.simple_command(hal, "reset");
    assert_eq!(harness[late].race, None);
}

#[test]
fn the_same_entrants_give_the_same_result_however_the_race_is_run() {
    let (mut harness, hal) = entered(TRACK, &carts());
    harness.simple_command(hal, "start_race");
    harness.ticks(90);
    let mut restarted = harness.after_crash();
    let first = run_to_end(&mut harness);
    assert_eq!(results(&run_to_end(&mut restarted)), results(&first), "after a restart in mid-race");

    harness.steps_per_tick = 5;
    harness.simple_command(hal, "start_race");
    assert_eq!(results(&run_to_end(&mut harness)), results(&first), "again, on a slower server");
    harness
        .command(hal, json!({"type": "batch", "commands": [{"type": "start_race"}, {"type": "step", "count": 5000}]}));
    assert_eq!(results(&race(&harness)), results(&first), "by steps");
    harness.simple_command(hal, "back_to_start");
    assert_eq!(results(&offline(&scene(&xsp::write(harness.scene())))), results(&first), "from its file");

    let [a, b, c] = carts();
    assert_eq!(results(&offline(entered(TRACK, &[c, b, a]).0.scene())), results(&first), "in another order");
}

#[test]
fn a_time_is_found_within_the_step() {
    // Gravity to the right gives x = t² / 2, so 50 takes 10, which is in the middle of a step.
    let falling =
        "frce 0 1 1 90\nstep 0.3\nmass 1 100 100 0 0 1 1\n+course 1 start 200 finish 250\n+entrant 1 masses 1";
    let time = offline(&scene(falling)).standings[0].time.unwrap();
    assert!((time - 10.0).abs() < 0.002, "{time}");
}

#[test]
fn entrants_pass_through_each_other_unless_the_host_says() {
    let twins = [("B", cart(90.0, false)), ("A", cart(90.0, false))];
    let alone = offline(entered(TRACK, &twins[..1]).0.scene()).standings[0].time;
    let (mut harness, hal) = entered(TRACK, &twins);
    assert_eq!(results(&offline(harness.scene())), [("A", Some(1), alone, 150.0), ("B", Some(1), alone, 150.0)]);

    let (ben, contact) = (harness.join("Ben"), json!({"type": "set_course", "contact": true}));
    assert_eq!(harness.attempt(ben, contact.clone()).unwrap_err().code, Code::Locked);
    harness.command(hal, contact);
    assert!(front(harness.scene(), "B") < 300.0 - 126.0, "B stands behind A");
    assert!(harness.attempt(hal, enter("C", &cart(90.0, false))).unwrap_err().message.contains("no room for \"C\""));

    // Under classic contacts too. One ball is heavier, and so larger, and the other is held back by drag.
    for (contact, is_hit) in [(0, false), (1, true)] {
        let balls = format!(
            "frce 0 1 1 90\nfrce 4 1 0 0\nmass 1 100 100 0 0 1 1\n+mass 1 velocity_kept 0.001\nmass 2 100 100 0 0 9 1\n\
             +course 1 start 200 finish 600 time_limit 10 contact {contact}\n\
             +entrant 1 masses 1 name \"A\"\n+entrant 2 masses 2 name \"B\"\nwall 1 1 1 0"
        );
        let race = offline(&scene(&balls));
        let distance = race.standings.iter().find(|it| it.name == "A").unwrap().distance;
        assert_eq!(distance > 3.0, is_hit, "{race:?}");
    }
}

#[test]
fn the_gallerys_machines_are_picked_out_fitted_and_faced_to_either_finish() {
    for (start, finish) in [(400, 550), (500, 350)] {
        let track = TRACK
            .replace("start 300 finish 450 time_limit 30", &format!("start {start} finish {finish} time_limit 200"));
        let (harness, _) = entered(
            &track,
            &[("Walker", demo("walker")), ("Hill cart", demo("hill-cart")), ("Keyed", cart(90.0, true))],
        );
        assert_eq!(harness.scene().masses().filter(|mass| mass.fixed).count(), 2, "no ground comes with them");
        let race = offline(harness.scene());
        assert!(race.standings.iter().all(|it| it.time.is_some()), "{race:?}");
    }
}

#[test]
fn a_creature_of_this_room_does_not_turn_round_when_a_rival_reaches_the_wall() {
    let (mut harness, hal) =
        entered(&format!("{}+course 1 start 450 finish 850 time_limit 3000\n", demo("walker")), &[]);
    harness.command(hal, json!({"type": "enter", "ids": [1], "name": "Own"}));
    let scene = harness.scene();
    let mut muscles = scene.springs().filter(|link| link.parts.muscle > 0.0).peekable();
    assert!(muscles.peek().is_some() && muscles.all(|link| link.has_own_wave() && !link.parts.own_reverses));
    assert!(offline(scene).standings[0].time.is_some());
}

#[test]
fn nothing_can_be_dragged_or_edited_to_a_win() {
    let (mut harness, hal) = entered(TRACK, &carts());
    let (ben, mass) = (harness.join("Ben"), machine(harness.scene(), "Idle")[0]);
    let course = harness.scene().courses().next().unwrap().id;
    harness.command(ben, json!({"type": "move", "ids": machine(harness.scene(), "Idle"), "dx": 140, "dy": 100}));
    harness.command(ben, json!({"type": "change_masses", "ids": [mass], "vx": 500}));
    harness.simple_command(ben, "start_race");
    assert!((front(harness.scene(), "Idle") - 300.0).abs() < 1e-9 && harness[ben].mass(mass.0).vx == 0.0);

    let cheats = [
        json!({"type": "grab", "ids": [mass], "x": 0, "y": 0}),
        json!({"type": "tug", "id": mass, "x": 0, "y": 0}),
        json!({"type": "move", "ids": [mass], "dx": 200}),
        json!({"type": "change_settings", "gravity_direction": 90}),
        json!({"type": "set_course", "finish": 301}),
        json!({"type": "add_mass", "x": 1, "y": 1}),
        json!({"type": "delete", "ids": [course]}),
        json!({"type": "undo"}),
        enter("Late", SLEDGE),
    ];
    for ticks in [0, 70] {
        harness.ticks(ticks);
        for cheat in &cheats {
            assert_eq!(harness.attempt(ben, cheat.clone()).unwrap_err().code, Code::Racing, "{cheat}");
        }
    }
    assert_eq!(harness.attempt(ben, json!({"type": "set_start"})).unwrap_err().code, Code::Racing);
    harness.command(ben, json!({"type": "change_settings", "speed": 10}));
    harness.command(ben, json!({"type": "add_note", "x": 1, "y": 1, "text": "Go!"}));
    harness.simple_command(ben, "pause");
    harness.simple_command(ben, "play");
    assert_eq!(race(&harness).phase, RacePhase::Running);

    for cheat in &cheats[..5] {
        harness.simple_command(hal, "start_race");
        harness.ticks(65);
        harness.simple_command(ben, "pause");
        harness.command(ben, cheat.clone());
        let race = harness[hal].race.clone().unwrap();
        assert!(race.phase == RacePhase::Void && race.notice.unwrap().starts_with("Ben "), "{cheat}");
        assert!(race.standings.iter().all(|it| it.place.is_none()));
    }
}

#[test]
fn a_race_can_be_stopped_or_called_off_and_never_holds_a_teacher_up() {
    let (mut harness, hal) = entered(TRACK, &carts());
    let phase_after = |harness: &mut Harness, ticks, command| {
        harness.simple_command(hal, "start_race");
        harness.ticks(ticks);
        harness.simple_command(hal, command);
        harness.ticks(70);
        assert!(!harness[hal].status.running);
        harness[hal].race.as_ref().unwrap().phase
    };
    assert_eq!(phase_after(&mut harness, 5, "pause"), RacePhase::Ready);
    assert_eq!(phase_after(&mut harness, 70, "back_to_start"), RacePhase::Ready);
    assert_eq!(phase_after(&mut harness, 70, "stop_race"), RacePhase::Stopped);
    assert!(matches!(results(&race(&harness))[0], ("Fast", Some(1), None, 10.0..150.0)));

    let ben = harness.join("Ben");
    let before = harness.scene().size();
    harness.command(ben, enter("Ben's", SLEDGE));
    assert_eq!(phase_after(&mut harness, 70, "stop_race"), RacePhase::Stopped);
    assert_eq!(harness.simple_command(ben, "undo").skipped, None, "a race is nobody's work");
    assert_eq!(harness.scene().size(), before);
    harness.simple_command(ben, "redo");
    harness.simple_command(ben, "start_race");
    let member = harness[ben].me().id.clone();
    harness.command(hal, json!({"type": "revert", "member": member}));
    assert_eq!((race(&harness).phase, harness.scene().size()), (RacePhase::Ready, before));

    harness.simple_command(hal, "start_race");
    harness.ticks(70);
    let hand_out = Directive::HandOut { scene: scene(PENDULUM).into(), version_name: "Before".into() };
    harness.ask("Hal", Role::Host, Operation::Direct(vec![(1, hand_out)]));
    harness.take_reply().unwrap();
    assert_eq!(harness[hal].race, None);
}

#[test]
fn an_entrant_that_blows_up_is_retired_and_changes_nobodys_time() {
    let track = format!("step 0.025\n{TRACK}");
    let fair = offline(entered(&track, &carts()).0.scene());
    let (mut harness, hal) = entered(&track, &carts());
    let ids = harness.command(hal, enter("Bomb", SLEDGE)).ids.unwrap();
    harness.command(hal, json!({"type": "change_springs", "ids": [ids[2]], "stiffness": 1e6, "rest_length": 29}));
    harness.simple_command(hal, "start_race");
    let race = run_to_end(&mut harness);
    assert_eq!(results(&race), [&results(&fair)[..], &[("Bomb", None, None, 0.0)]].concat());
    assert!(race.standings[3].retired && race.notice.as_ref().unwrap().contains("Bomb"));
    assert_eq!(harness[hal].scene, *harness.scene());
    assert_eq!(harness.after_crash().scene(), harness.scene());
    harness.simple_command(hal, "back_to_start");
    assert_eq!(results(&offline(harness.scene())), results(&race));
}

#[test]
fn a_player_enters_drives_and_withdraws_only_their_own() {
    let (mut harness, hal) = entered(TRACK, &[("Hal's", SLEDGE.into())]);
    let (pia, pam) = (harness.join_in(Role::Play, "Pia"), harness.join_in(Role::Play, "Pam"));
    let before = harness.scene().clone();
    let id = harness.command(pia, json!({"type": "enter", "xsp": cart(90.0, true)})).id.unwrap();
    let mass = machine(harness.scene(), "Cart")[0];
    assert_eq!(harness[hal].machines.keys().collect::<Vec<_>>(), [&harness[pia].me().id]);
    for (command, code) in [
        (json!({"type": "withdraw", "id": id}), Code::Forbidden),
        (json!({"type": "change_entrant", "id": id, "name": "Loser"}), Code::Forbidden),
        (json!({"type": "take", "id": machine(harness.scene(), "Hal's")[0]}), Code::Held),
        (json!({"type": "enter", "ids": [mass]}), Code::Forbidden),
    ] {
        assert_eq!(harness.attempt(pam, command.clone()).unwrap_err().code, code, "{command}");
    }
    let timing = json!({"type": "change_entrant", "id": id, "time": 0.1});
    assert_eq!(harness.attempt(pia, timing).unwrap_err().code, Code::BadRequest);

    harness.simple_command(pam, "start_race");
    harness.ticks(80);
    assert!(front(harness.scene(), "Cart") < 305.0, "it waits for its driver");
    harness.say(pia, json!({"type": "keys", "held": ["right"]}));
    let race = run_to_end(&mut harness);
    assert!(race.standings[0].time.is_some() && race.standings[0].driver.as_deref() == Some("Pia"), "{race:?}");

    harness.command(pia, json!({"type": "withdraw", "id": id}));
    assert_eq!(harness.scene().size(), before.size());
    (0..4).for_each(|_| _ = harness.command(pam, enter("Pam", SLEDGE)));
    assert_eq!(harness.attempt(pam, enter("Pam", SLEDGE)).unwrap_err().code, Code::Limit);
    assert!(harness.scene().entrants().any(|entrant| entrant.name == "Pam 4"));
    harness.command(hal, json!({"type": "set_course", "closed": true}));
    assert_eq!(harness.attempt(pia, enter("Pia", SLEDGE)).unwrap_err().code, Code::Locked);
    harness.turn([Input::Leave(hal)]);
    harness.command(pam, json!({"type": "take", "id": machine(harness.scene(), "Hal's")[0]}));
}

#[test]
fn entering_is_one_edit_and_says_why_it_cannot_be_done() {
    let mut harness = Harness::new(TRACK);
    let ben = harness.join("Ben");
    let ids = harness.command(ben, json!({"type": "insert", "xsp": cart(-90.0, false)})).ids.unwrap();
    let before = harness.scene().clone();
    for command in [json!({"type": "enter", "ids": [ids[0]]}), enter("Copy", &cart(-90.0, false))] {
        harness.command(ben, command);
        assert!(offline(harness.scene()).standings[0].time.is_some(), "it is turned round");
        harness.simple_command(ben, "undo");
        assert_eq!(*harness.scene(), before);
    }
    harness.command(ben, json!({"type": "insert", "xsp": TRACK}));
    assert_eq!(harness.scene().courses().len(), 1);

    let large = (1..=201).map(|id| format!("mass {id} {id} 0 0 0 1 1\nspng {id} {id} {} 1 1 1\n", id % 201 + 1));
    for (command, cause) in [
        (enter("", PENDULUM), "no machine"),
        (enter("", &large.collect::<String>()), "201 masses"),
        (enter("", &SLEDGE.replace("2 1 1 30", "2 1e9 1 30")), "so stiff"),
        (enter("", &SLEDGE.replace("30", "400")), "no room"),
        (enter("", &format!("{SLEDGE}+mass 1 hide_mass 1")), "hidden"),
        (enter(&"x".repeat(41), SLEDGE), "at most 40"),
        (json!({"type": "enter", "ids": [1]}), "fixed"),
        (json!({"type": "enter"}), "either"),
        (json!({"type": "start_race"}), "no machine has been entered"),
        (json!({"type": "set_course", "finish": 300}), "apart"),
    ] {
        let refusal = harness.attempt(ben, command).unwrap_err();
        assert!(refusal.message.contains(cause), "{cause}: {refusal}");
    }
}

#[test]
fn an_entrant_stands_on_what_is_under_it_and_hits_what_players_build() {
    let gorge = TRACK.replace(
        "mass 2 900 60",
        "mass 3 450 40 0 0 -1 0\nmass 4 900 40 0 0 -1 0\nspng 2 3 4 1 0 450\n+spng 2 solid 1\nmass 2 310 40",
    );
    let (mut harness, hal) = entered(&gorge.replace("finish 450", "finish 600"), &carts()[1..2]);
    let lowest = harness.scene().masses().filter(|mass| !mass.fixed).map(|mass| mass.y - mass.radius());
    assert!((lowest.fold(f64::MAX, f64::min) - 42.0).abs() < 1e-9);
    harness.simple_command(hal, "play");
    assert_eq!(run_to_end(&mut harness).standings[0].time, None);

    let banks: Vec<_> =
        harness.scene().masses().filter(|it| it.fixed && [310.0, 450.0].contains(&it.x)).map(|it| it.id).collect();
    harness.command(hal, json!({"type": "add_spring", "a": banks[0], "b": banks[1], "solid": true}));
    harness.simple_command(hal, "start_race");
    assert!(run_to_end(&mut harness).standings[0].time.is_some());
}

#[test]
fn only_a_host_joins_something_locked_to_an_entrant() {
    let track = format!("{TRACK}mass 3 600 200 0 0 1 0\n+mass 3 locked 1\n");
    let (mut harness, hal) = entered(&track, &[("Sledge", SLEDGE.into())]);
    let ben = harness.join("Ben");
    let runner = machine(harness.scene(), "Sledge")[0].0;
    let locked = harness.scene().masses().find(|mass| mass.parts.locked).unwrap().id.0;
    let link = |a: u64, b: u64| json!({"type": "add_spring", "a": a, "b": b});
    assert_eq!(harness.attempt(ben, link(runner, locked)).unwrap_err().code, Code::Locked);

    let nail = harness.command(ben, json!({"type": "add_mass", "x": 400, "y": 200, "fixed": true})).id.unwrap().0;
    harness.command(ben, link(runner, nail));
    harness.command(ben, link(nail, locked));
    let pulling_out = json!({"type": "change_masses", "ids": [nail], "fixed": false});
    assert_eq!(harness.attempt(ben, pulling_out.clone()).unwrap_err().code, Code::Locked);
    assert_eq!(machine(harness.scene(), "Sledge").len(), 2);
    harness.command(hal, pulling_out);
    harness.command(ben, link(runner, locked));
}

#[test]
fn no_other_edit_enters_or_withdraws_a_machine_in_a_closed_race() {
    let (mut harness, hal) = entered(TRACK, &[("Sledge", SLEDGE.into())]);
    let ben = harness.join("Ben");
    harness.command(hal, json!({"type": "set_course", "closed": true}));
    let entrant = harness.scene().entrants().next().unwrap().id;
    for command in [
        json!({"type": "insert", "xsp": format!("+format 3\n{SLEDGE}+entrant 1 masses 1\n")}),
        json!({"type": "delete", "ids": [entrant]}),
        json!({"type": "delete", "ids": machine(harness.scene(), "Sledge")}),
    ] {
        let refusal = harness.attempt(ben, command.clone()).unwrap_err();
        assert!(refusal.message.contains("closed"), "{command}: {refusal}");
    }
    harness.command(ben, json!({"type": "insert", "xsp": SLEDGE}));
}
