//! Creatures' own waves, fitting a creature to another world, and training one.

use serde_json::json;
use springroom_physics::Simulation;
use springroom_protocol::{Code, Id, NewTraining, Role, Scene, SettingsPatch, Side};
use springroom_room::gait::{Trainer, fit, heading};
use springroom_room_testing::{Harness, NEW_ROOM, quick_walker, scene, walk};

/// A new room with units on.
const WITH_UNITS: &str = "frce 0 1 981 0\nfrce 4 1 0 0\n+format 2\n+scene contacts solid\n+scene wall_friction 1\n\
    +scene wave_speed 1.98\n+scene scale 100\n+scene speed 1\n";

fn gallery_walker() -> String {
    springroom_demos::all().find(|(name, _)| name == "walker").unwrap().1
}

/// How far its middle goes in a cycle of its wave, once it has got going, with no side walls in the way.
fn stride(scene: &Scene) -> f64 {
    let muscle = scene.springs().find(|link| link.parts.muscle > 0.0).unwrap();
    let cycle = 1.0 / muscle.parts.own_speed.unwrap_or(scene.settings().wave_speed).abs();
    let mut simulation = Simulation::new(scene.clone());
    let open = SettingsPatch { wall_left: Some(false), wall_right: Some(false), ..SettingsPatch::default() };
    simulation.apply_delta(&open.into()).unwrap();
    simulation.set_auto_stepping(true);
    let mut middle_after = |cycles: f64| {
        simulation.run_for(cycles * cycle).unwrap();
        simulation.scene().masses().map(|mass| mass.x).sum::<f64>() / scene.masses().len() as f64
    };
    let from = middle_after(2.0);
    (middle_after(4.0) - from) / 4.0
}

#[test]
fn every_creature_in_the_gallery_keeps_its_stride_in_a_new_room_and_with_units_on() {
    let creatures: Vec<_> = springroom_demos::all().map(|(name, text)| (name, scene(&text))).collect();
    let creatures = creatures.iter().filter(|(_, home)| home.springs().any(|link| link.parts.muscle > 0.0));
    assert!(creatures.clone().count() >= 5);
    for (name, home) in creatures {
        let [plain, with_units] = [NEW_ROOM, WITH_UNITS].map(|world| stride(&fit(home, &scene(world)).unwrap()));
        // A change of gravity alone is made up for exactly. Classic and solid contacts are different laws.
        assert!((with_units / plain - 1.0).abs() < 0.02, "{name}: {plain}, {with_units}");
        assert!((0.5..2.0).contains(&(plain / stride(home))), "{name}: {plain}, {}", stride(home));
    }
}

#[test]
fn fitting_gives_away_no_hidden_gravity() {
    let world = |gravity| scene(&format!("frce 0 1 {gravity} 0\n+format 1\n+scene hide_gravity 1\n"));
    let [light, heavy] = [2, 25].map(|gravity| fit(&scene(&gallery_walker()), &world(gravity)).unwrap());
    assert!(light.springs().eq(heavy.springs()) && light.masses().eq(heavy.masses()));
}

#[test]
fn a_heading_follows_the_way_that_a_creature_walks() {
    let of = |wave: &str| {
        let home = scene(&gallery_walker().replace("wave_amplitude 0.5", wave));
        heading(&home, &home.creature_of([Id(1)]))
    };
    assert!(of("wave_backwards 0") > 0.0 && of("wave_backwards 1") < 0.0);
    assert_eq!(of("wave_amplitude 0"), 0.0);
}

#[test]
fn a_creature_turns_round_alone_and_goes_back_to_the_start_in_step() {
    let mut harness = Harness::new(&format!("{NEW_ROOM}+scene width 900\n+scene speed 60\n"));
    let ada = harness.join("Ada");
    let [near, far] = [720, 200].map(|x| {
        let insert = json!({"type": "insert_fitted", "xsp": gallery_walker(), "at": {"x": x, "y": 98}});
        harness.command(ada, insert).ids.unwrap()
    });
    let start = harness.scene().clone();
    let wave = |harness: &Harness, id: Id| {
        let parts = &harness.scene().spring(id).unwrap().parts;
        (parts.own_speed, parts.own_phase, parts.own_backwards, parts.own_wall)
    };
    let (near_muscle, far_muscle, brace) = (near[26], far[26], near[9]);
    let first = wave(&harness, near_muscle);
    harness.simple_command(ada, "play");
    assert!((0..600).any(|_| {
        harness.ticks(1);
        wave(&harness, near_muscle).2
    }));
    assert_eq!((wave(&harness, near_muscle).3, wave(&harness, far_muscle).2), (Side::Right, false));

    harness.command(ada, json!({"type": "change_springs", "ids": [brace], "muscle": 0.1}));
    harness.ticks(3);
    harness.simple_command(ada, "pause");
    assert_eq!(wave(&harness, brace), wave(&harness, near_muscle));
    assert_eq!(harness.after_crash().scene(), harness.scene());

    harness.simple_command(ada, "back_to_start");
    assert_eq!([brace, near_muscle].map(|id| wave(&harness, id)), [first; 2]);
    assert!(harness.scene().masses().eq(start.masses()));
}

fn trials(count: u32) -> NewTraining {
    serde_json::from_value(json!({"trials": count, "towards": "left"})).unwrap()
}

fn trained(text: &str, asked: &NewTraining, role: Role, slice: u64) -> Trainer {
    let mut trainer = Trainer::new(&scene(text), asked, role, u64::MAX).unwrap();
    while !trainer.is_done() {
        trainer.advance(slice);
    }
    trainer
}

#[test]
fn training_turns_a_walker_round_in_one_edit_that_can_be_undone() {
    let text = quick_walker();
    let trainer = trained(&text, &trials(80), Role::Edit, u64::MAX);
    let mut harness = Harness::new(&text);
    let (ada, before) = (harness.join("Ada"), harness.scene().clone());
    harness.command(ada, json!(trainer.edit().unwrap()));
    let [was, now] = [&before, harness.scene()].map(|scene| walk(scene)[0]);
    assert!(was > 0.0 && now < 0.0, "{was}, {now}: {:?}", trainer.progress());

    // It goes at least about as fast as was reported, which is the worst of its legs.
    let speed = -now * before.spring(Id(4)).unwrap().rest_length / 50.0;
    assert!(speed > 0.8 * trainer.progress().best / trainer.progress().time, "{speed}: {:?}", trainer.progress());

    harness.simple_command(ada, "undo");
    assert!(harness.scene().springs().eq(before.springs()));
}

#[test]
fn training_depends_on_its_seed_and_not_on_its_slices_or_on_other_creatures() {
    let (text, mut asked) = (quick_walker(), trials(6));
    let whole = trained(&text, &asked, Role::Edit, u64::MAX);
    let crowded = format!("{text}mass 9 600 9 -50 0 30 1\n");
    assert_eq!(trained(&crowded, &asked, Role::Edit, 1).progress().records, whole.progress().records);
    asked.seed = Some(2);
    assert_ne!(trained(&text, &asked, Role::Edit, u64::MAX).progress().records, whole.progress().records);
}

#[test]
fn training_is_on_the_scenes_own_ground() {
    let fence = |x: f64| {
        format!("mass 4 {x} 0 0 0 -1 0\nmass 5 {x} 500 0 0 -1 0\nspng 4 4 5 1 0 500\n+spng 4 kind rod solid 1\n")
    };
    let mut asked = trials(1);
    asked.towards = Some(Side::Right);
    let text = quick_walker().replace("+scene contacts", "+scene width 9999\n+scene contacts");
    let near_fence = fence(scene(&text).mass(Id(2)).unwrap().x + 100.0);
    let [fenced, open] =
        [near_fence, fence(9000.0)].map(|it| trained(&(text.clone() + &it), &asked, Role::Edit, 1).progress().best);
    assert!(fenced < 150.0 && open > 300.0, "{fenced}, {open}");
}

#[test]
fn training_leaves_alone_what_is_locked() {
    let text = quick_walker() + "+scene locked_properties \"muscle wave_speed\"\n+spng 2 locked 1\n";
    let edit = trained(&text, &trials(8), Role::Edit, u64::MAX).edit().unwrap();
    let mut harness = Harness::new(&text);
    let (pupil, before) = (harness.join_in(Role::Edit, "Ada"), harness.scene().clone());
    harness.command(pupil, json!(edit));
    let mut free = before.spring(Id(6)).unwrap().clone();
    free.parts.muscle_phase = harness.scene().spring(Id(6)).unwrap().parts.muscle_phase;
    assert_eq!([5, 6].map(|id| harness.scene().spring(Id(id))), [before.spring(Id(5)), Some(&free)]);
    let own_wave = json!({"type": "change_springs", "ids": [6], "own_speed": 1});
    assert_eq!(harness.attempt(pupil, own_wave).unwrap_err().code, Code::Locked);

    let all_locked = scene(&(text + "+spng 3 locked 1\n"));
    let attempt = |role| Trainer::new(&all_locked, &trials(1), role, u64::MAX).err().map(|refusal| refusal.code);
    assert_eq!([Role::Edit, Role::Host].map(attempt), [Some(Code::Locked), None]);
}

#[test]
fn what_cannot_be_trained_is_refused_with_the_cause() {
    let text = quick_walker() + "mass 4 600 9 0 0 1 1\n";
    for (speed, asked, cause) in [
        (0.2, json!({"trials": 0}), "`trials`"),
        (0.2, json!({"ids": [99]}), "no mass or spring 99"),
        (0.2, json!({"ids": [4]}), "has a muscle"),
        (0.2, json!({"ids": [1, 4]}), "several creatures"),
        (0.0, json!({}), "stands still"),
        (1e-9, json!({}), "--max-training-work"),
    ] {
        let scene = scene(&text.replace("wave_speed 0.2", &format!("wave_speed {speed}")));
        let asked = serde_json::from_value(asked).unwrap();
        let refusal = Trainer::new(&scene, &asked, Role::Host, 10_000_000).err().unwrap();
        assert!(refusal.message.contains(cause), "{refusal:?}");
    }
}
