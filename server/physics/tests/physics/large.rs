//! Scenes of several spans, where the layout, the kernels, the threads and the history of edits could all show.

use std::collections::BTreeMap;
use std::num::NonZero;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use springroom_physics::{Machine, Simulation};
use springroom_protocol::{Change, Id, LinkKind, Mass, MassPatch, Scene, SettingsPatch, Spring, SpringPatch};

use crate::links::with_parts;
use crate::{lattice, simulate};

/// More than one span holds.
const SIDE: usize = 66;

/// It stands partly outside the world, and its lower left corner is in the walls' way.
pub fn grid(settings: &str) -> Scene {
    simulate(&format!("{settings}\n{}", lattice(SIDE, 30.0, 0.3))).scene().clone()
}

/// The same scene with its ids dealt out afresh, which scatters the springs' ends.
pub fn scrambled(scene: &Scene) -> Scene {
    let new = |id: Id| Id(1 + id.0 * 7919 % 1_000_003);
    let masses = scene.masses().map(|mass| Mass { id: new(mass.id), ..mass.clone() });
    let springs = scene.springs().map(|s| Spring { id: new(s.id), a: new(s.a), b: new(s.b), ..s.clone() });
    let mut settings = scene.settings().clone();
    settings.centre = settings.centre.map(new);
    Scene::new(settings, masses.collect(), springs.collect()).unwrap()
}

/// The velocities after a step of Euler's method, by the formula and the order of sums that the kernels promise.
fn velocities_by_the_book(scene: &Scene) -> Vec<[f64; 2]> {
    let mut springs: Vec<_> = scene.springs().collect();
    springs.sort_by_key(|spring| (spring.a.min(spring.b), std::cmp::Reverse(spring.a.max(spring.b))));
    let mut sums = BTreeMap::<(Id, bool), [f64; 2]>::new();
    for spring in springs.into_iter().filter(|spring| spring.a != spring.b) {
        let [a, b] = [spring.a.min(spring.b), spring.a.max(spring.b)].map(|id| scene.mass(id).unwrap());
        let (dx, dy, length) = (a.x - b.x, a.y - b.y, a.distance(b));
        let damping = spring.damping * ((a.vx - b.vx) * dx + (a.vy - b.vy) * dy);
        let scale = (spring.stiffness * length * (spring.rest_length - length) - damping) * (1.0 / (dx * dx + dy * dy));
        for end in [(a.id, false), (b.id, true)] {
            let sum = sums.entry(end).or_default();
            *sum = [sum[0] + scale * dx, sum[1] + scale * dy];
        }
    }
    let velocity = |mass: &Mass| {
        let [low, high] = [false, true].map(|high| sums.get(&(mass.id, high)).copied().unwrap_or_default());
        [0, 1].map(|n| [mass.vx, mass.vy][n] + (low[n] - high[n]) * (1.0 / mass.mass) * scene.settings().time_step)
    };
    scene.masses().map(velocity).collect()
}

#[test]
fn every_layout_sums_in_the_order_of_the_ids() {
    let mut stirred = Simulation::new(grid("+scene solver euler\nwall 0 0 0 0"));
    stirred.run(10).unwrap();
    let regular = stirred.scene().clone();
    // Doubled springs, one from a mass to itself, a hub, and a mass so far away that its distance overflows.
    let mut odd = regular.clone();
    let ends = [(2, 1), (1, 2), (9, 9)].into_iter().chain((100..4300).step_by(50).map(|other| (other, 70)));
    let spring = |(id, (a, b))| Spring { id: Id(id), a: Id(a), b: Id(b), rest_length: 300.0, ..Spring::default() };
    let far = Mass { id: Id(0), x: 1e200, ..Mass::default() };
    odd.apply(&Change::Add { masses: vec![far], springs: (100_000..).zip(ends).map(spring).collect() }).unwrap();

    for (name, scene) in [("scrambled", scrambled(&regular)), ("scrambled and odd", scrambled(&odd))]
        .into_iter()
        .chain([("regular", regular), ("odd", odd)])
    {
        let (expected, mut simulation) = (velocities_by_the_book(&scene), Simulation::new(scene));
        simulation.run(1).unwrap();
        assert!(simulation.scene().masses().map(|mass| [mass.vx, mass.vy]).eq(expected), "{name}");
    }
}

/// An edit of one of five `kinds`, of the objects that `picks` choose. Masses at the end are picked more often, since
/// they are the ones that fill gaps.
fn edit(scene: &Scene, kind: u8, picks: [u16; 2]) -> Change {
    let pick = |pick: u16| usize::from(pick) % if pick.is_multiple_of(3) { 20 } else { scene.masses().len() };
    let [a, b] = picks.map(|n| scene.masses().nth_back(pick(n)).unwrap().id);
    let (spring, id) = (scene.springs_on(a).next(), scene.last_id().0 + 1);
    match (kind, spring) {
        (0, _) if scene.settings().centre != Some(a) => {
            Change::Remove { masses: vec![a], springs: scene.springs_on(a).collect() }
        }
        (1, Some(spring)) => Change::Remove { masses: vec![], springs: vec![spring] },
        (2, Some(spring)) => {
            let patch = SpringPatch { stiffness: Some(f64::from(picks[1] % 2000)), ..SpringPatch::default() };
            [(spring, patch)].into_iter().collect()
        }
        (3, _) => {
            let patch = MassPatch { mass: Some(0.2), fixed: Some(picks[1].is_multiple_of(4)), ..MassPatch::default() };
            [(a, patch)].into_iter().collect()
        }
        _ => Change::Add {
            masses: vec![Mass { id: Id(id), x: 300.0, y: 301.0, ..Mass::default() }],
            springs: [(1, a), (2, b)].map(|(n, b)| Spring { id: Id(id + n), a: Id(id), b, ..Spring::default() }).into(),
        },
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 4, max_shrink_iters: 30, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn edits_and_their_undoing_leave_no_trace(scramble: bool, edits: [(u8, [u16; 2]); 10]) {
        let scene = grid("cent 3\nfrce 1 1 5 2\nfrce 4 1 0 0\nstep 0.005");
        let mut edited = Simulation::new(if scramble { scrambled(&scene) } else { scene });
        edited.set_machine(&Machine::default().with_threads(NonZero::new(2).unwrap()));
        let apply = |edited: &mut Simulation, change: &Change| {
            let inverse = edited.apply(change).unwrap();
            let mut fresh = Simulation::new(edited.scene().clone());
            assert_eq!(edited.accurate_step(), fresh.accurate_step(), "{change:?}");
            assert_eq!(edited.run(2).unwrap().steps, fresh.run(2).unwrap().steps);
            assert!(edited.scene() == fresh.scene(), "{change:?}");
            let (ids, positions) = edited.positions(0.0);
            assert!(ids.iter().copied().zip(positions).eq(fresh.scene().masses().map(|mass| (mass.id, [mass.x, mass.y]))));
            inverse
        };
        edited.run(1).unwrap();
        let mut inverses = Vec::new();
        for (kind, picks) in edits {
            let change = edit(edited.scene(), kind % 5, picks);
            inverses.push(apply(&mut edited, &change));
        }
        inverses.iter().rev().for_each(|inverse| drop(apply(&mut edited, inverse)));
    }
}

#[test]
fn one_edit_rebuilds_only_its_own_part_of_a_huge_scene() {
    assert_that_edits_are_local(simulate(&lattice(200, 30.0, 0.3)), 15);
    // This has six spans, and more of what it allocates is in their kernels.
    let ropes = with_parts(simulate(&lattice(130, 30.0, 0.3)).scene(), |parts, [phase, _]| {
        (parts.kind, parts.muscle, parts.muscle_phase) = (LinkKind::Rope, 0.1, phase);
    });
    assert_that_edits_are_local(Simulation::new(ropes), 6);
}

/// Removing a link allocates at least `times_less` than laying the scene out, and a setting next to nothing.
fn assert_that_edits_are_local(mut simulation: Simulation, times_less: u64) {
    let link = simulation.scene().springs().nth(4999).unwrap().id;
    let mut bytes_for = |change: Change| {
        let edit_and_step = || {
            simulation.apply(&change).unwrap();
            simulation.accurate_step();
            simulation.run(1).unwrap();
        };
        allocation_counter::measure(edit_and_step).bytes_total
    };
    let whole = bytes_for(SettingsPatch::default().into());
    let spring = bytes_for(Change::Remove { masses: vec![], springs: vec![link] });
    let setting = bytes_for(SettingsPatch { viscosity: Some(1.0), ..SettingsPatch::default() }.into());
    assert!(spring < whole / times_less && setting < whole / 1000, "{spring} and {setting} of {whole}");
}

#[test]
fn a_blow_up_in_a_rearranged_scene_goes_back_to_each_mass_s_own_motion() {
    let mut simulation = Simulation::new(scrambled(&grid("wall 0 0 0 0")));
    let start = simulation.scene().clone();
    simulation.run(1).unwrap();
    let (gone, culprit) = (start.masses().nth(5).unwrap().id, start.springs().nth(700).unwrap().id);
    simulation.apply(&Change::Remove { masses: vec![gone], springs: start.springs_on(gone).collect() }).unwrap();
    let stiffer = [(culprit, SpringPatch { stiffness: Some(1e6), ..SpringPatch::default() })];
    simulation.apply(&stiffer.into_iter().collect()).unwrap();
    assert_eq!(simulation.run(100).unwrap_err().culprit, culprit);
    assert!(simulation.scene().masses().eq(start.masses().filter(|mass| mass.id != gone)));
}
