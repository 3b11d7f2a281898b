//! The engine against textbook solutions.

use std::f64::consts::TAU;

use springroom_physics::{Simulation, Tether};
use springroom_protocol::{Id, Point};

use crate::{assert_near, lattice, mass, simulate};

/// Mass 2, of 2 units, pulled 30 past the rest of a spring of stiffness 8 from a nail: `ω = 2`.
fn oscillator(settings: &str, damping: f64) -> Simulation {
    simulate(&format!("{settings}\nmass 1 100 300 0 0 -1 1\nmass 2 330 300 0 0 2 1\nspng 1 1 2 8 {damping} 200"))
}

fn stretch(simulation: &Simulation) -> f64 {
    mass(simulation, 2).x - 300.0
}

#[test]
fn the_period_is_two_pi_root_m_over_k() {
    let mut simulation = oscillator("step 0.01", 0.0);
    let period = TAU * (2.0_f64 / 8.0).sqrt();
    // At a crossing the stretch is most sensitive to the period.
    simulation.run_for(10.25 * period).unwrap();
    assert_near(stretch(&simulation), 0.0, 1e-5);
    assert_near(mass(&simulation, 2).vx, -60.0, 1e-5);
}

#[test]
fn damping_and_viscosity_decay_as_the_formula_says() {
    // x'' + 2γx' + ω²x = 0, with 2γ = damping / mass + viscosity = 0.3.
    for (settings, damping) in [("", 0.6), ("visc 0.3", 0.0), ("visc 0.1\nadpt 1\nprec 1e-7", 0.4)] {
        let mut simulation = oscillator(&format!("step 0.005\n{settings}"), damping);
        simulation.run_for(7.0).unwrap();
        let (gamma, t) = (0.15_f64, 7.0);
        let omega = (4.0 - gamma * gamma).sqrt();
        let expected = 30.0 * (-gamma * t).exp() * ((omega * t).cos() + gamma / omega * (omega * t).sin());
        assert_near(stretch(&simulation), expected, 1e-4);
    }
}

#[test]
fn rk4_converges_at_the_fourth_order() {
    let error = |step: f64| {
        let mut simulation = oscillator(&format!("step {step}"), 0.0);
        simulation.run_for(4.0).unwrap();
        (stretch(&simulation) - 30.0 * 8.0_f64.cos()).hypot((mass(&simulation, 2).vx + 60.0 * 8.0_f64.sin()) / 2.0)
    };
    for step in [0.1, 0.05, 0.025] {
        assert_near((error(step) / error(step / 2.0)).log2(), 4.0, 0.02);
    }
}

#[test]
fn cash_karp_keeps_its_fifth_order_result() {
    // With so loose a precision the one step is accepted as it is. Its error goes as the sixth power.
    let error = |step: f64| {
        let mut simulation = oscillator(&format!("adpt 1\nprec 1e6\nstep {step}"), 0.0);
        assert_eq!(simulation.run(1).unwrap().time, step);
        (stretch(&simulation) - 30.0 * (2.0 * step).cos()).abs()
    };
    assert_near((error(0.05) / error(0.025)).log2(), 6.0, 0.05);
}

#[test]
fn springs_and_collisions_keep_momentum() {
    let mut simulation =
        simulate(&format!("wall 0 0 0 0\nfrce 4 1 0 0\n{}mass 99 60 135 80 3 40 0.5", lattice(5, 3.0, 0.2)));
    let momentum = |simulation: &Simulation| {
        simulation.scene().masses().fold([0.0; 2], |[x, y], mass| [x + mass.mass * mass.vx, y + mass.mass * mass.vy])
    };
    let before = momentum(&simulation);
    simulation.run(2000).unwrap();
    assert!(mass(&simulation, 26).vx < 75.0, "the heavy mass must have hit the lattice");
    before.into_iter().zip(momentum(&simulation)).for_each(|(before, after)| assert_near(after, before, 1e-8));
}

#[test]
fn gravity_gives_a_parabola_whatever_the_mass() {
    let mut simulation = simulate("frce 0 1 10 30\nmass 1 100 400 5 8 1 1\nmass 2 100 400 5 8 50 1");
    simulation.run_for(3.01).unwrap();
    for id in [1, 2] {
        assert_near(mass(&simulation, id).x, 100.0 + 5.0 * 3.01 + 2.5 * 3.01 * 3.01, 1e-8);
        assert_near(mass(&simulation, id).y, 400.0 + 8.0 * 3.01 - 5.0 * 0.75_f64.sqrt() * 3.01 * 3.01, 1e-8);
    }
}

#[test]
fn an_inverse_square_orbit_closes_in_keplers_time() {
    // v² = k / r.
    let mut simulation = simulate("frce 2 1 250000 2\nmass 1 421 275 0 50 1 1");
    simulation.run_for(TAU * 100.0 / 50.0).unwrap();
    assert_near(mass(&simulation, 1).x, 421.0, 1e-5);
    assert_near(mass(&simulation, 1).y, 275.0, 1e-5);
}

#[test]
fn a_whole_number_of_steps_is_not_cut_or_padded_by_rounding() {
    for (duration, steps) in [(0.0, 0), (0.075, 3), (5.0, 200), (2500.0, 100_000)] {
        let (mut timed, mut counted) = (oscillator("", 0.0), oscillator("", 0.0));
        assert_eq!(timed.run_for(duration).unwrap().steps, steps);
        counted.run(steps).unwrap();
        assert_eq!(timed.scene(), counted.scene());
    }
}

#[test]
fn a_held_mass_acts_as_a_nail_and_goes_on_with_its_velocity() {
    let mut simulation = simulate("mass 1 100 300 7 0 1 1\nmass 2 330 300 0 0 2 1\nspng 1 1 2 8 0.5 200");
    let mut nailed = oscillator("", 0.5);
    simulation.hold(Id(1), true);
    simulation.run(100).unwrap();
    nailed.run(100).unwrap();
    assert_eq!(mass(&simulation, 2), mass(&nailed, 2));
    assert_eq!((mass(&simulation, 1).x, mass(&simulation, 1).vx), (100.0, 7.0));
    simulation.hold(Id(1), false);
    simulation.run(1).unwrap();
    assert!(mass(&simulation, 1).x > 100.1);
}

#[test]
fn a_tether_is_a_spring_of_no_length() {
    let mut simulation = simulate("mass 1 330 300 0 0 2 1");
    let anchor = Point { x: 300.0, y: 300.0 };
    simulation.set_tethers(vec![Tether { mass: Id(1), anchor, stiffness: 8.0, damping: 0.0 }]);
    simulation.run_for(2.0).unwrap();
    assert_near(mass(&simulation, 1).x, 300.0 + 30.0 * 4.0_f64.cos(), 1e-4);
}

#[test]
fn the_accurate_step_follows_stiffness_and_damping() {
    let step = |stiffness, damping| {
        simulate(&format!("mass 1 0 0 0 0 -1 1\nmass 2 9 0 0 0 1 1\nspng 1 1 2 {stiffness} {damping} 9"))
            .accurate_step()
    };
    assert_eq!(
        [step(1, 1), step(400, 0), step(401, 0), step(40_000, 0), step(1, 100)],
        [0.025, 0.025, 0.0125, 0.0015625, 0.00625]
    );
}
