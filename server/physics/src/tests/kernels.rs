//! What the vector kernels tell the blow-up detector, against each link's own law.

use std::collections::BTreeSet;

use springroom_protocol::{DriveKey, Id, LinkKind, Mass, Scene, Settings, Spring};

use crate::engine::Engine;
use crate::forces::{Force, Link, Wave};
use crate::machine::{Instructions, Machine};

/// A strained strip of two spans, with nails and with links of every sort. Ids go up in steps of `stride`.
fn strip(stride: u64, has_parts: fn(u64) -> bool) -> Scene {
    const COUNT: u64 = 4201;
    let id = |n: u64| Id(1 + n * stride % COUNT);
    let mass = |n: u64| {
        let (x, y) = (n as f64 * 5.0 + (n * 7 % 5) as f64, (n % 2 * 9) as f64);
        Mass { id: id(n), x, y, fixed: n % 7 < 2, ..Mass::default() }
    };
    let link = |n: u64| {
        let (a, b) = (id(n / 2), id(n / 2 + 1 + n % 2));
        let (a, b) = if n.is_multiple_of(3) { (b, a) } else { (a, b) };
        let mut link = Spring { id: Id(10_000 + n), a, b, rest_length: 10.0, ..Spring::default() };
        if has_parts(n) {
            link.parts.kind =
                [LinkKind::Rope, LinkKind::Strut, LinkKind::Spring, LinkKind::Stick][(n / 3 % 4) as usize];
            (link.parts.muscle, link.parts.muscle_phase) = ((n % 5) as f64 / 8.0, (n % 11) as f64 / 11.0);
            (link.parts.pull_key, link.parts.contraction) =
                ([DriveKey::None, DriveKey::Up][(n % 13 / 12) as usize], 0.5);
            link.parts.one_way = n.is_multiple_of(17);
        }
        link
    };
    Scene::new(Settings::default(), (0..COUNT).map(mass).collect(), (0..2 * COUNT - 4).map(link).collect()).unwrap()
}

#[test]
fn every_kernel_counts_the_energy_of_each_link_with_a_free_end_once() {
    let shares: [fn(u64) -> bool; 3] = [|_| false, |n| n % 101 == 0, |n| n % 7 < 4];
    for (stride, has_parts) in [1, 1009].into_iter().flat_map(|stride| shares.map(|share| (stride, share))) {
        let (scene, held) = (strip(stride, has_parts), BTreeSet::from([Id(3)]));
        let mut engine = Engine::new(&scene, &held, &Machine::default());
        engine.prepare(&scene, &held, &[]);
        let links = scene.springs().map(|link| Link::new(link, &engine.bodies, Wave::of(scene.settings())));
        let links = links.filter(|link| link.ends.iter().any(|&end| engine.bodies.is_free(end)));
        let expected: f64 = links.map(|link| link.strain(&engine.now()).energy()).sum();
        for instructions in Instructions::available() {
            engine.executor.machine = Machine::default().with_instructions(instructions);
            let found = engine.forces.springs.releasable_energy(&engine.now());
            assert!((found / expected - 1.0).abs() < 1e-12, "{found} and {expected}, with {instructions}");
        }
    }
}
