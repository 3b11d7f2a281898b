//! Scenes with many ropes, struts, muscles and breakable links, which the vector kernels work out.

use std::num::NonZero;

use springroom_physics::{HeldKeys, Instructions, Machine, Simulation, Tether};
use springroom_protocol::{
    Change, DriveKey, Id, LinkKind, Point, Scene, SettingsPatch, Spring, SpringParts, SpringPatch,
};

use crate::large::{grid, scrambled};
use crate::{lattice, simulate};

/// Gives a link parts, by two random numbers from 0 up to 1.
type Recipe = fn(&mut SpringParts, [f64; 2]);

/// Every part that the kernels take, and plain springs between them.
fn mixture(parts: &mut SpringParts, [choice, amount]: [f64; 2]) {
    let bits = (choice * 4096.0) as usize;
    parts.kind = [LinkKind::Spring, LinkKind::Spring, LinkKind::Rope, LinkKind::Strut][bits % 4];
    parts.one_way = (bits >> 2).is_multiple_of(16);
    parts.broken = bits.is_multiple_of(37);
    parts.breaks_at = bits.is_multiple_of(3).then_some(60.0 + 4000.0 * amount);
    match bits >> 9 {
        0 => (parts.muscle, parts.muscle_phase) = (0.3, amount),
        1 => (parts.muscle, parts.own_speed, parts.own_phase) = (0.2, Some(3.0 * amount - 1.0), amount),
        2 => {
            (parts.muscle, parts.pull_key, parts.pull_time) = (0.1 * amount.round(), DriveKey::Up, 0.1 * amount + 0.01)
        }
        _ => {}
    }
}

/// Each recipe, and the hash of its results. Those are from a scalar loop over the links in the order of their ids.
const PINNED: [(&str, Recipe, u64); 8] = [
    ("ropes", |parts, _| parts.kind = LinkKind::Rope, 4168709448688967671),
    (
        "muscles",
        |parts, [phase, share]| (parts.muscle_phase, parts.muscle) = (phase, 0.01 + 0.3 * share),
        6530441261416622023,
    ),
    ("muscles in step", |parts, _| (parts.kind, parts.muscle) = (LinkKind::Strut, 0.2), 17928822573531159356),
    (
        "keys",
        |parts, [time, _]| (parts.pull_key, parts.pull_time) = (DriveKey::Up, 0.01 + 0.02 * time),
        7287056824595314600,
    ),
    ("breakable", |parts, [strength, _]| parts.breaks_at = Some(5.0 + 3000.0 * strength), 6483054656315517107),
    (
        "a few ropes",
        |parts, [choice, _]| parts.kind = [LinkKind::Spring, LinkKind::Rope][(choice + 0.01) as usize],
        9141570078560101281,
    ),
    ("mixture", mixture, 393997684985249310),
    (
        "seeking",
        |parts, it| if it[1] < 0.0005 { parts.kind = LinkKind::Seek } else { mixture(parts, it) },
        1743960710655379262,
    ),
];

fn mix(hash: u64, bits: u64) -> u64 {
    (hash ^ bits).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}

pub fn with_parts(scene: &Scene, recipe: Recipe) -> Scene {
    let random = |id: Id, seed| (mix(mix(mix(seed, id.0), 1), 2) >> 11) as f64 / (1_u64 << 53) as f64;
    let link = |spring: &Spring| {
        let mut link = spring.clone();
        recipe(&mut link.parts, [random(link.id, 1 << 40), random(link.id, 1 << 50)]);
        link
    };
    Scene::new(scene.settings().clone(), scene.masses().cloned().collect(), scene.springs().map(link).collect())
        .unwrap()
}

/// Runs on with a key held and a mass tugged, and then with the wave reversed.
fn play(mut simulation: Simulation, steps: u64) -> u64 {
    let scene = simulation.scene();
    let bound = scene.springs().filter(|link| link.parts.pull_key == DriveKey::Up && !link.id.0.is_multiple_of(5));
    let keys: HeldKeys = bound.map(|link| (link.id, vec![DriveKey::Up])).collect();
    let mass = scene.masses().nth(20).unwrap().id;
    simulation.set_tethers(vec![Tether { mass, anchor: Point { x: 3.0, y: 4.0 }, stiffness: 0.3, damping: 0.1 }]);
    simulation.set_keys(keys);
    simulation.run(steps).unwrap();
    simulation.set_keys(HeldKeys::new());
    simulation.set_tethers(Vec::new());
    let wave = SettingsPatch { wave_backwards: Some(true), wave_amplitude: Some(0.4), ..SettingsPatch::default() };
    simulation.apply(&wave.into()).unwrap();
    simulation.run(steps).unwrap();

    let scene = simulation.scene();
    let of_masses = scene.masses().flat_map(|mass| [mass.x, mass.y, mass.vx, mass.vy]);
    let of_links = scene.springs().flat_map(|it| [it.parts.broken.into(), it.parts.contraction, it.parts.own_phase]);
    of_masses.chain(of_links).map(f64::to_bits).fold(0, mix)
}

#[test]
fn links_with_parts_are_pinned_to_the_bit_on_every_machine() {
    const SETTINGS: &str = "step 0.01\nfrce 0 1 10 20\n+scene wave_speed 7";
    let small = |lines: &str| simulate(&format!("{SETTINGS}\n{}\n{lines}", lattice(11, 30.0, 0.3))).scene().clone();
    // A push is summed after the links with parts, but before the plain springs.
    let pushed = small("+mass 21 push_x 12\n+mass 50 push_y -5\nadpt 1");
    let mut disordered = small("");
    let links = disordered.springs().map(|link| Spring { id: Id(1000 + link.id.0 * 389 % 997), ..link.clone() });
    disordered =
        Scene::new(disordered.settings().clone(), disordered.masses().cloned().collect(), links.collect()).unwrap();
    let small = [scrambled(&pushed), pushed, scrambled(&small("")), small(""), disordered];
    let large = [scrambled(&grid(SETTINGS)), grid(SETTINGS)];

    let single = Instructions::available().map(|set| Machine::default().with_instructions(set));
    let machines: Vec<_> = single.chain([Machine::default().with_threads(NonZero::new(3).unwrap())]).collect();
    let hash = |recipe, name: &str| {
        let on = |machine: &Machine, scene: &Scene, steps| {
            let mut simulation = Simulation::new(scene.clone());
            simulation.set_machine(machine);
            play(simulation, steps)
        };
        let of_small = small.iter().map(|scene| with_parts(scene, recipe)).map(|scene| {
            let hashes: Vec<_> = machines.iter().map(|machine| on(machine, &scene, 12)).collect();
            assert!(hashes.iter().all(|&hash| hash == hashes[0]), "{name}: {hashes:?}");
            hashes[0]
        });
        let threaded = machines.last().unwrap();
        of_small.chain(large.iter().map(|scene| on(threaded, &with_parts(scene, recipe), 1))).fold(0, mix)
    };
    assert_eq!(PINNED.map(|(name, recipe, _)| (name, hash(recipe, name))), PINNED.map(|(name, _, hash)| (name, hash)));
}

#[test]
fn edits_to_a_running_mixture_leave_no_trace() {
    let scene = simulate(&format!("step 0.01\n+scene wave_speed 3\n{}", lattice(14, 30.0, 0.3))).scene().clone();
    for scene in [scrambled(&scene), scene] {
        let mut edited = Simulation::new(with_parts(&scene, mixture));
        let first = |has: fn(&Spring) -> bool| edited.scene().springs().find(|link| has(link)).unwrap().id;
        let (own, keyed) = (first(Spring::has_own_wave), first(|link| link.parts.pull_key == DriveKey::Up));
        let (plain, mass) = (first(|link| !link.parts.is_set()), scene.masses().nth(30).unwrap().id);
        let mut seeking = SpringPatch::default();
        seeking.parts.kind = Some(LinkKind::Seek);
        let changes = [
            SettingsPatch { wave_amplitude: Some(0.1), ..SettingsPatch::default() }.into(),
            SettingsPatch { wave_phase: Some(0.7), ..SettingsPatch::default() }.into(),
            [(keyed, SpringPatch::contraction(0.9))].into_iter().collect(),
            [(own, SpringPatch::own_phase(0.9))].into_iter().collect(),
            // The others' phases and strokes move up a place.
            Change::Remove { masses: vec![], springs: vec![own, keyed] },
            [(plain, seeking)].into_iter().collect(),
            SettingsPatch { wave_speed: Some(-1.0), ..SettingsPatch::default() }.into(),
            Change::Remove { masses: vec![mass], springs: scene.springs_on(mass).collect() },
        ];
        for change in changes {
            edited.run(2).unwrap();
            edited.apply(&change).unwrap();
            let mut fresh = Simulation::new(edited.scene().clone());
            assert_eq!(edited.run(3).unwrap().steps, fresh.run(3).unwrap().steps);
            assert!(edited.scene() == fresh.scene(), "{change:?}");
        }
    }
}
