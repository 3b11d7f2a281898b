//! What solid contacts cost, in seconds of one core for each simulated second. Below 1 is faster than real time.
//!
//! `cargo bench -p springroom-physics --bench contacts [WORD...]`

mod support;

use springroom_physics::Simulation;
use springroom_protocol::Scene;
use support::solid::{
    GRAVITY, cart_on_chain, cart_on_truss, centres, elastic_balls, pile, pile_and_pendulum, processor_time, started,
    worst_overlap,
};
use support::timing::wanted;

/// How long each scene runs, in seconds.
const DURATION: f64 = 5.0;
/// A scene at rest must run for longer, to cost what the clock can tell.
const AT_REST: f64 = 20_000.0;
/// A room takes its steps so many times a second.
const TICKS: f64 = 30.0;

/// Runs the simulations in turns, as a server runs its rooms. Returns the cost of one second of them all.
fn cost(simulations: &mut [Simulation], duration: f64) -> f64 {
    let spent = processor_time(|| {
        for _ in 0..(duration * TICKS) as u64 {
            for simulation in simulations.iter_mut() {
                simulation.run_for(1.0 / TICKS).expect("the scene is stable");
            }
        }
    });
    spent / duration
}

fn row(name: &str, cost: f64, check: &str) {
    println!("{name:<42}{cost:>10.6}   {check}");
}

fn piles(count: usize) -> Vec<f64> {
    let mut simulations = [started(pile(count))];
    let phase = |(name, duration): (&str, f64)| {
        let cost = cost(&mut simulations, duration);
        let scene = simulations[0].scene();
        let overlap = 100.0 * worst_overlap(centres(scene), scene.settings().width);
        let speed = scene.masses().map(|mass| mass.vx.hypot(mass.vy)).fold(0.0, f64::max);
        let check = format!("overlap {overlap:.3}% of a radius, top speed {speed:.3}");
        row(&format!("pile of {count}, {name}"), cost, &check);
        cost
    };
    [("falling", DURATION), ("settled", AT_REST)].map(phase).to_vec()
}

fn gases(count: usize) -> Vec<f64> {
    let energy = |scene: &Scene| -> f64 {
        scene.masses().map(|mass| GRAVITY * mass.y + 0.5 * (mass.vx * mass.vx + mass.vy * mass.vy)).sum()
    };
    let mut simulations = [started(elastic_balls(count))];
    let before = energy(simulations[0].scene());
    let cost = cost(&mut simulations, DURATION);
    let gain = 100.0 * (energy(simulations[0].scene()) / before - 1.0);
    row(&format!("{count} elastic balls"), cost, &format!("energy {gain:+.4}%"));
    vec![cost]
}

fn bridges(name: &str, scene: Scene, rooms: usize) {
    let mut simulations = vec![started(scene.clone()); rooms];
    let cost = cost(&mut simulations, DURATION);
    let now = simulations[0].scene();
    let mass = |id| now.mass(id).expect("no mass is removed");
    let strains = now.springs().map(|rod| (mass(rod.a).distance(mass(rod.b)) / rod.rest_length - 1.0).abs());
    let strain = 100.0 * strains.fold(0.0, f64::max);
    // The cart is made last.
    let on_cart = scene.masses().next_back().expect("there is a cart");
    let (forward, up) = (mass(on_cart.id).x - on_cart.x, mass(on_cart.id).y - on_cart.y);
    row(name, cost, &format!("strain {strain:.4}%, the cart moves by ({forward:.0}, {up:.0})"));
}

fn main() {
    println!("{:<42}{:>10}   at the end", "scene", "s a second");
    for (name, costs) in [("pile", piles as fn(usize) -> Vec<f64>), ("elastic balls", gases)] {
        if wanted(name) {
            let (small, large) = (costs(1000), costs(10_000));
            let ratios: Vec<_> =
                large.iter().zip(small).map(|(large, small)| format!("{:.1}", large / small)).collect();
            println!("    ten times the discs cost {} times as much", ratios.join(" and "));
        }
    }
    let name = "settled pile of 1000, and a pendulum";
    if wanted(name) {
        let mut simulations = [started(pile_and_pendulum(1000))];
        cost(&mut simulations, DURATION);
        let cost = cost(&mut simulations, 4.0 * DURATION);
        let moving = simulations[0].scene().masses().filter(|mass| [mass.vx, mass.vy] != [0.0; 2]).count();
        row(name, cost, &format!("masses that move: {moving}"));
    }
    for (name, scene, rooms) in [
        ("bridge: a truss of 499 rods", cart_on_truss(125), 1),
        ("bridge: a chain of 500 rods", cart_on_chain(500), 1),
        ("30 rooms, each with a truss of 59 rods", cart_on_truss(15), 30),
        ("30 rooms, each with a chain of 60 rods", cart_on_chain(60), 30),
    ] {
        if wanted(name) {
            bridges(name, scene, rooms);
        }
    }
}
