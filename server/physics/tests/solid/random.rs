//! What holds in every solid scene without drivers, tried on random ones. The seed is fixed.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::json;

use crate::support::*;

/// The distance between two of the ground's nails, and between two things at the start.
const SPACING: f64 = 100.0;
const COLUMNS: usize = 5;

#[derive(Debug, Clone, Copy)]
enum Shape {
    Disc,
    Plank,
    Triangle,
    Jelly,
    Balloon,
    Elbow,
}

#[derive(Debug, Clone)]
struct Thing {
    shape: Shape,
    turn: f64,
    velocity: (f64, f64),
    mass: f64,
    elasticity: f64,
    friction: f64,
}

fn things() -> impl Strategy<Value = Thing> {
    let shapes = vec![Shape::Disc, Shape::Plank, Shape::Triangle, Shape::Jelly, Shape::Balloon, Shape::Elbow];
    let velocity = (-500.0..500.0_f64, -500.0..500.0_f64);
    (prop::sample::select(shapes), 0.0..6.3_f64, velocity, 0.3..5.0_f64, 0.0..1.2_f64, 0.0..1.0_f64).prop_map(
        |(shape, turn, velocity, mass, elasticity, friction)| Thing {
            shape,
            turn,
            velocity,
            mass,
            elasticity,
            friction,
        },
    )
}

fn add(scene: &mut Builder, at: [f64; 2], thing: &Thing) {
    let fields = json!({"vx": thing.velocity.0, "vy": thing.velocity.1, "mass": thing.mass,
        "elasticity": thing.elasticity, "friction": thing.friction});
    let corners = match thing.shape {
        Shape::Disc => 1,
        Shape::Plank => 2,
        Shape::Triangle | Shape::Elbow => 3,
        Shape::Jelly => 4,
        Shape::Balloon => 8,
    };
    let masses = scene.polygon(at, 35.0, corners, thing.turn, fields);
    let rod = json!({"kind": "rod", "solid": true, "friction": thing.friction});
    let spring = json!({"stiffness": 1000.0 * thing.mass, "damping": 3.0 * thing.mass, "solid": true});
    match thing.shape {
        Shape::Disc | Shape::Plank | Shape::Triangle => scene.link_all(&masses, rod),
        Shape::Jelly => scene.link_all(&masses, spring),
        Shape::Balloon => {
            scene.link_ring(&masses, spring);
            scene.skin(&masses, json!({"pressure": 1000.0 * thing.mass}));
        }
        Shape::Elbow => {
            scene.link(masses[0], masses[1], rod.clone());
            scene.link(masses[1], masses[2], rod);
            scene.hinge([masses[0], masses[1], masses[2]], json!({"stiffness": 2e5, "damping": 2e3}));
        }
    }
}

fn ground_at(heights: &[f64], x: f64) -> f64 {
    let link = ((x / SPACING) as usize).min(COLUMNS - 1);
    heights[link] + (heights[link + 1] - heights[link]) * (x / SPACING - link as f64)
}

fn check(heights: &[f64], things: &[Thing]) -> Result<(), TestCaseError> {
    let width = SPACING * COLUMNS as f64;
    let mut scene = Builder::new(json!({"width": width, "height": 700}));
    let points: Vec<[f64; 2]> = heights.iter().enumerate().map(|(n, &y)| [SPACING * n as f64, y]).collect();
    scene.ground(&points, 0.6);
    for (n, thing) in things.iter().enumerate() {
        add(&mut scene, [SPACING * (0.5 + (n % COLUMNS) as f64), SPACING * (2.5 + (n / COLUMNS) as f64)], thing);
    }
    let mut run = scene.start();
    let (tolerance, mut least) = (0.005 * run.mechanical_energy(), run.accounts().stored());
    for _ in 0..30 {
        run.go(0.1);
        let (accounts, time) = (run.accounts(), run.simulation.time());
        prop_assert!(accounts.stored() <= least + tolerance, "energy is gained by {}: {:?}", time, accounts);
        prop_assert!(accounts.error().abs() <= tolerance, "the accounts are out at {}: {:?}", time, accounts);
        prop_assert!(accounts.drivers == 0.0 && accounts.hands == 0.0, "work is booked by {}: {:?}", time, accounts);
        least = least.min(accounts.stored());
        for mass in run.simulation.scene().masses().filter(|mass| !mass.fixed) {
            let is_inside = (4.5..width - 4.5).contains(&mass.x) && mass.y > ground_at(heights, mass.x) + 5.5;
            prop_assert!(is_inside, "at {}, mass {} is at {}, {}", time, mass.id, mass.x, mass.y);
        }
    }
    Ok(())
}

#[test]
fn random_scenes_gain_no_energy_stay_above_ground_and_balance_their_accounts() {
    let config = Config { cases: 40, max_shrink_iters: 60, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let scenes = (prop::collection::vec(50.0..180.0_f64, COLUMNS + 1), prop::collection::vec(things(), 1..10));
    runner.run(&scenes, |(heights, things)| check(&heights, &things)).unwrap();
}
