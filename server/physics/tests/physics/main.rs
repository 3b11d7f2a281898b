mod annotations;
mod auto_step;
mod blow_ups;
mod cases;
mod classics;
mod closed_forms;
mod collisions;
mod determinism;
mod foraging;
mod large;
mod layers;
mod links;
mod measuring;
mod modes;
mod parts;
mod pinned;

use springroom_physics::Simulation;
use springroom_protocol::{Id, Limits, Mass, xsp};

fn simulate(text: &str) -> Simulation {
    Simulation::new(xsp::parse(text, &Limits::DEFAULT).unwrap().scene)
}

/// The sketches count in frames: a step of 1, and solid walls.
fn sketch(solver: &str, text: &str) -> Simulation {
    simulate(&format!("step 1\n+scene solver {solver}\n+scene solid_walls 1\n{text}"))
}

fn mass(simulation: &Simulation, id: u64) -> Mass {
    simulation.scene().mass(Id(id)).unwrap().clone()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

/// A braced square of `side` by `side` masses, 20 apart, with uneven velocities.
fn lattice(side: usize, stiffness: f64, damping: f64) -> String {
    let mut text = String::new();
    let mut springs = 0;
    for (id, (row, column)) in (1..).zip((0..side).flat_map(|row| (0..side).map(move |column| (row, column)))) {
        let (vx, vy) = ((id * 7 % 11) as f64 - 5.0, (id * 5 % 13) as f64 - 6.0);
        text += &format!("mass {id} {} {} {vx} {vy} {} 0.8\n", 100 + 20 * column, 100 + 20 * row, 1 + id % 3);
        let (right, up) = (column + 1 < side, row + 1 < side);
        for (wanted, other, rest) in [(right, id + 1, 20.0), (up, id + side, 20.0), (right && up, id + side + 1, 28.0)]
        {
            if wanted {
                springs += 1;
                text += &format!("spng {springs} {id} {other} {stiffness} {damping} {rest}\n");
            }
        }
    }
    text
}
