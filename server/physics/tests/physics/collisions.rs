//! The grid must give what trying every pair in file order gives.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use springroom_physics::Simulation;
use springroom_protocol::{Id, Mass, Scene, Settings};

use crate::assert_near;

fn every_pair(masses: &mut [Mass]) {
    for i in 0..masses.len() {
        for j in i + 1..masses.len() {
            let [a, b] = masses.get_disjoint_mut([i, j]).unwrap();
            let distance = a.distance(b);
            let (nx, ny) = ((b.x - a.x) / distance, (b.y - a.y) / distance);
            let approach = (a.vx - b.vx) * nx + (a.vy - b.vy) * ny;
            if distance < a.radius() + b.radius() && approach > 0.0 {
                let push = approach * (1.0 + (a.elasticity + b.elasticity) / 2.0);
                let share = |this: &Mass, other: &Mass| match (this.fixed, other.fixed) {
                    (true, _) => 0.0,
                    (_, true) => push,
                    _ => push / (1.0 + this.mass / other.mass),
                };
                let (lost, gained) = (share(a, b), share(b, a));
                (a.vx, a.vy, b.vx, b.vy) = (a.vx - lost * nx, a.vy - lost * ny, b.vx + gained * nx, b.vy + gained * ny);
            }
        }
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_grid_finds_the_same_pairs_in_the_same_order(
        crowd in prop::collection::vec(([-60.0..60.0, -60.0..60.0, -9.0..9.0, -9.0..9.0], 0..7, 0.0..1.0, 0..8), 1..120),
        offset in prop_oneof![Just(0.0), Just(-5e6), Just(1e12), Just(-3e15)],
    ) {
        let place = |(id, ([x, y, vx, vy], size, elasticity, kind)): (u64, ([f64; 4], i32, f64, i32))| {
            let (vx, vy) = if kind == 0 { (0.0, 0.0) } else { (vx, vy) };
            Mass { id: Id(id), x: x + offset, y, vx, vy, mass: 0.1 * 4_f64.powi(size), elasticity, fixed: kind == 0, ..Mass::default() }
        };
        let masses: Vec<_> = (1..).zip(crowd).map(place).collect();
        assert_as_by_every_pair(&masses);
    }
}

fn step(masses: &[Mass], collisions: bool) -> Vec<Mass> {
    let open = Settings { wall_left: false, wall_bottom: false, collisions, ..Settings::default() };
    let mut simulation = Simulation::new(Scene::new(open, masses.to_vec(), vec![]).unwrap());
    simulation.run(1).unwrap();
    simulation.scene().masses().cloned().collect()
}

fn assert_as_by_every_pair(masses: &[Mass]) {
    let mut expected = step(masses, false);
    every_pair(&mut expected);
    for (found, expected) in step(masses, true).into_iter().zip(expected) {
        assert_near(found.vx, expected.vx, 1e-9);
        assert_near(found.vy, expected.vy, 1e-9);
    }
}

/// `count` masses on a spiral, about `gap` apart, that all move inwards.
fn spiral(count: u64, gap: f64) -> Vec<Mass> {
    let mass = |id: u64| {
        let ((sin, cos), distance) = ((id as f64 * 2.4).sin_cos(), gap * (id as f64 / 3.0).sqrt());
        Mass {
            id: Id(id),
            x: 300.0 + distance * cos,
            y: 300.0 + distance * sin,
            vx: -cos * gap,
            vy: -sin * gap,
            ..Mass::default()
        }
    };
    (1..=count).map(mass).collect()
}

#[test]
fn a_giant_meets_all_that_it_touches_and_slows_no_others() {
    let work = |masses: &[Mass]| {
        let settings = Settings { collisions: true, ..Settings::default() };
        Simulation::new(Scene::new(settings, masses.to_vec(), vec![]).unwrap()).run(1).unwrap().work
    };
    let mut masses = spiral(1500, 6.0);
    let without = work(&masses);
    masses[700].parts.radius = Some(64.0);
    assert_as_by_every_pair(&masses);
    assert!(work(&masses) < without * 3 / 2, "{} against {without}", work(&masses));
}

#[test]
fn a_heap_takes_memory_for_its_masses_and_not_for_its_pairs() {
    let masses = spiral(1500, 0.01);
    let most = allocation_counter::measure(|| drop(step(&masses, true))).bytes_max;
    assert!(most < 1500 * 2000, "{most} bytes");
    assert_as_by_every_pair(&masses);
}

#[test]
fn the_work_grows_with_the_crowd_and_not_with_its_square() {
    let work = |side: u64| {
        let masses = (0..side * side).map(|n| format!("mass {n} {} {} 1 0 1 1\n", n % side * 5, n / side * 5));
        crate::simulate(&format!("frce 4 1 0 0\n{}", masses.collect::<String>())).run(1).unwrap().work
    };
    assert!(work(100) < 12 * work(32), "{} against {}", work(100), work(32));
}
