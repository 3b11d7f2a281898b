//! The same scene and edits give the same bits, on any machine and however the solver's arrays came to be.

use std::num::NonZero;

use springroom_physics::{ENGINE_VERSION, Instructions, Machine, Simulation};
use springroom_protocol::{Change, Id, Mass, MassPatch, Scene, SettingsPatch, Spring, SpringPatch, xsp};

use crate::large::{grid, scrambled};
use crate::{lattice, simulate};

const EVERY_FORCE: &str =
    "cent 3\nfrce 0 1 10 20\nfrce 1 1 5 2\nfrce 2 1 300 1.3\nfrce 3 1 200 1.1\nfrce 4 1 0 0\nvisc 0.01\nstck 3\n";

fn busy(solver: &str) -> Simulation {
    simulate(&format!("{solver}\n{EVERY_FORCE}{}", lattice(12, 30.0, 0.3)))
}

fn hash(scene: &Scene, machine: &Machine, steps: u64) -> u64 {
    let mut simulation = Simulation::new(scene.clone());
    simulation.set_machine(machine);
    simulation.run(steps).unwrap();
    let bits = simulation.scene().masses().flat_map(|mass| [mass.x, mass.y, mass.vx, mass.vy]).map(f64::to_bits);
    bits.fold(0xcbf2_9ce4_8422_2325_u64, |hash, bits| (hash ^ bits).wrapping_mul(0x100_0000_01b3).rotate_left(29))
}

/// One for each solver. If they change on purpose, raise `ENGINE_VERSION` along with them.
const PINNED: [u64; 4] = [5402630380222315978, 4591478152640323541, 6501624020591955186, 3474957717742439089];

#[test]
fn results_are_pinned_to_the_bit_on_every_machine() {
    let mut runs = Vec::new();
    for solver in ["adpt 0", "adpt 1", "+scene solver euler", "+scene solver verlet\n+mass 5 velocity_kept 0.5"] {
        let (small, large) = (busy(solver).scene().clone(), grid(&format!("{solver}\n{EVERY_FORCE}")));
        runs.extend([(scrambled(&small), 100), (small, 1000), (scrambled(&large), 5), (large, 5)]);
    }
    let single = Instructions::available().map(|instructions| Machine::default().with_instructions(instructions));
    let threaded = [2, 3].map(|count| Machine::default().with_threads(NonZero::new(count).unwrap()));
    for machine in single.chain(threaded) {
        let hashes: Vec<_> = runs.iter().map(|(scene, steps)| hash(scene, &machine, *steps)).collect();
        let by_solver: Vec<_> = hashes.chunks(4).map(|hashes| hashes.iter().fold(0, |all, hash| all ^ hash)).collect();
        assert_eq!((ENGINE_VERSION, &by_solver[..]), (2, &PINNED[..]), "{machine:?}");
    }
}

#[test]
fn saving_halfway_changes_nothing() {
    for solver in ["adpt 0", "adpt 1"] {
        let (mut whole, mut first) = (busy(solver), busy(solver));
        whole.run(200).unwrap();
        first.run(100).unwrap();
        let mut second = simulate(&xsp::write(first.scene()));
        second.run(100).unwrap();
        assert_eq!(xsp::write(second.scene()), xsp::write(whole.scene()));
    }
}

#[test]
fn arrays_edited_in_place_equal_arrays_built_afresh() {
    let mut edited = busy("");
    let last = edited.scene().last_id().0;
    let new_mass = Mass { id: Id(last + 1), x: 90.0, y: 90.0, ..Mass::default() };
    let new_spring = Spring { id: Id(last + 2), a: new_mass.id, b: Id(1), ..Spring::default() };
    let changes = [
        Change::Add { masses: vec![new_mass], springs: vec![new_spring] },
        [(Id(5), MassPatch { mass: Some(9.0), x: Some(175.0), ..MassPatch::default() })].into_iter().collect(),
        [(Id(6), MassPatch { fixed: Some(true), ..MassPatch::default() })].into_iter().collect(),
        [(Id(200), SpringPatch { stiffness: Some(3.0), ..SpringPatch::default() })].into_iter().collect(),
        SettingsPatch { adaptive: Some(true), centre: Some(Some(Id(9))), ..SettingsPatch::default() }.into(),
        Change::Remove { masses: vec![Id(2)], springs: edited.scene().springs_on(Id(2)).collect() },
    ];
    let mut step_beside_a_fresh_copy = |change: &Change| {
        edited.run(5).unwrap();
        let inverse = edited.apply(change).unwrap();
        let mut fresh = Simulation::new(edited.scene().clone());
        edited.run(20).unwrap();
        fresh.run(20).unwrap();
        assert_eq!(edited.scene(), fresh.scene(), "{change:?}");
        inverse
    };
    let inverses: Vec<_> = changes.iter().map(&mut step_beside_a_fresh_copy).collect();
    inverses.iter().rev().for_each(|inverse| drop(step_beside_a_fresh_copy(inverse)));
}

#[test]
fn a_step_allocates_nothing() {
    for solver in ["adpt 0", "adpt 1"] {
        let mut simulation = busy(solver);
        simulation.run(1).unwrap();
        let allocations = allocation_counter::measure(|| assert_eq!(simulation.run(600).unwrap().steps, 600));
        assert_eq!(allocations.count_total, 0, "{solver}");
    }
}
