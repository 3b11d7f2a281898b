//! Runaway growth is caught early, traced to its cause and undone; violent but correct motion is left alone.

use springroom_physics::Simulation;
use springroom_protocol::{BlowUp, Change, Id, Mass, MassPatch, SettingsPatch, SpringPatch};

use crate::{assert_near, lattice, mass, simulate};

/// Mass 2 on spring 3 from a nail, stretched by 1. RK4 at the default step is stable up to a stiffness of 12,800.
fn bob(stiffness: f64, damping: f64) -> String {
    format!("wall 0 0 0 0\nmass 1 0 0 0 0 -1 1\nmass 2 1001 0 0 0 1 1\nspng 1 1 2 {stiffness} {damping} 1000\n")
}

fn top_speed(simulation: &Simulation) -> f64 {
    simulation.scene().masses().map(|mass| mass.vx.hypot(mass.vy)).fold(0.0, f64::max)
}

fn take_the_offer(simulation: &mut Simulation, blow_up: &BlowUp) {
    let settings = SettingsPatch { time_step: blow_up.stable_step, adaptive: Some(false), ..SettingsPatch::default() };
    simulation.apply(&settings.into()).unwrap();
    simulation.run(20_000).unwrap();
}

#[test]
fn a_scene_that_is_unstable_from_the_start_goes_back_to_it() {
    for (text, culprit, cause, within) in [
        (bob(1e6, 0.0), 3, "a spring of stiffness 1000000 is too stiff", 16),
        (bob(12_810.0, 0.0), 3, "too stiff", 1000),
        (bob(1.0, 112.0), 3, "a spring of damping 112 is too heavily damped", 1000),
        ("mass 1 300 300 0 0 -1 1\nmass 2 400 300 0 0 1 0\nspng 1 1 2 30000 0 50".into(), 3, "too stiff", 100),
        (bob(1e14, 0.0), 3, "too stiff", 16),
        (bob(1e11, 0.0) + "adpt 1", 3, "too stiff", 16),
        ("visc 120\nmass 1 300 300 5 0 1 1".into(), 1, "a viscosity of 120 is too high", 100),
        ("wall 0 0 0 0\nfrce 1 1 5 2\nmass 1 300 300 5 0 0.01 1".into(), 1, "centre-of-mass force", 100),
    ] {
        let mut simulation = simulate(&text);
        let before = simulation.scene().clone();
        let blow_up = simulation.run(100_000).expect_err(&text);
        assert!(blow_up.culprit == Id(culprit) && blow_up.message.contains(cause), "{text}: {blow_up:?}");
        assert!(simulation.steps() <= within, "{text}: found only after {} steps", simulation.steps());
        assert_eq!((simulation.scene(), simulation.time()), (&before, 0.0), "{text}");
        take_the_offer(&mut simulation, &blow_up);
    }
}

#[test]
fn the_one_stiff_spring_in_a_soft_body_is_blamed_and_later_edits_are_kept() {
    let mut simulation = simulate(&format!("frce 0 1 10 0\n{}", lattice(8, 20.0, 0.5)));
    simulation.run(3000).unwrap();
    let (calm_speed, time) = (top_speed(&simulation), simulation.time());
    let stiffen = SpringPatch { stiffness: Some(24_000.0), ..SpringPatch::default() };
    simulation.apply(&[(Id(120), stiffen)].into_iter().collect()).unwrap();
    simulation.run(1).unwrap();
    let added = Mass { id: Id(999), x: 500.0, y: 400.0, vx: 2.0, ..Mass::default() };
    simulation.apply(&Change::Add { masses: vec![added.clone()], springs: vec![] }).unwrap();
    simulation.apply(&[(Id(64), MassPatch { y: Some(155.0), ..MassPatch::default() })].into_iter().collect()).unwrap();

    let blow_up = simulation.run(5000).unwrap_err();
    assert_eq!(blow_up.culprit, Id(120));
    assert!(simulation.time() <= time && simulation.time() > time - 25.0, "back to {}", simulation.time());
    assert!(top_speed(&simulation) < 3.0 * calm_speed + 2.0);
    assert_eq!((mass(&simulation, 999), mass(&simulation, 64).y), (added, 155.0));
    assert_eq!(simulation.scene().spring(Id(120)).unwrap().stiffness, 24_000.0);
    take_the_offer(&mut simulation, &blow_up);
}

#[test]
fn a_fast_mass_elsewhere_hides_neither_the_growth_nor_its_beginning() {
    for (stiffness, collisions) in [(13_000.0, 0), (30_000.0, 1)] {
        let mut simulation =
            simulate(&format!("{}mass 9 0 500 1e7 0 1 1\nfrce 4 {collisions} 0 0", bob(stiffness, 0.0)));
        assert_eq!(simulation.run(100_000).unwrap_err().culprit, Id(4));
        assert!(simulation.steps() < 1000);
        assert_near(mass(&simulation, 2).x, 1000.0, 10.0);
    }
}

#[test]
fn a_link_that_the_growth_snapped_is_mended() {
    let text = bob(13_000.0, 0.0) + "mass 3 1001 50 0 0 -1 1\nspng 2 2 3 1 0 50\n+spng 2 breaks_at 0.1";
    let mut simulation = simulate(&text);
    while simulation.run(1).is_ok() && !simulation.scene().spring(Id(5)).unwrap().parts.broken {}
    assert!(simulation.scene().spring(Id(5)).unwrap().parts.broken);
    simulation.run(1000).unwrap_err();
    assert_eq!(simulation.scene(), simulate(&text).scene());
}

#[test]
fn edits_to_clocks_are_kept_too() {
    let mut simulation = simulate(&bob(12_900.0, 0.0));
    simulation.run(2).unwrap();
    simulation
        .apply(&SettingsPatch { wave_phase: Some(0.5), food_clock: Some(7.0), ..SettingsPatch::default() }.into())
        .unwrap();
    simulation.run(1000).unwrap_err();
    let settings = simulation.scene().settings();
    assert_eq!((simulation.time(), settings.wave_phase, settings.food_clock), (0.0, 0.5, 7.0));
}

#[test]
fn dragging_does_not_excuse_growth() {
    let mut simulation = simulate(&bob(13_000.0, 0.0));
    let caught = (0..1000).position(|tick| {
        let nudge = MassPatch { y: Some(f64::from(tick % 2) * 0.01), ..MassPatch::default() };
        simulation.apply_transient(&[(Id(1), nudge)].into_iter().collect()).unwrap();
        simulation.run(2).is_err()
    });
    assert!(caught.is_some_and(|tick| tick < 100), "{caught:?}");
}

#[test]
fn where_no_step_would_help_none_is_offered() {
    for (text, cause) in [
        ("mass 1 300 300 10 0 1 1\nmass 2 300 300 90 0 1 1.5", "an elasticity above 1"),
        ("wall 0 0 0 0\nfrce 1 1 -5 0\nmass 1 0 0 0 0 -1 1\nmass 2 300 300 0 0 1 1", "below zero"),
        ("wall 0 0 0 0\nmass 1 0 0 0 0 1 1\nmass 2 1e308 0 1e308 0 1 1", "too strong"),
    ] {
        let mut simulation = simulate(text);
        let blow_up = simulation.run(100_000).expect_err(text);
        assert!(
            blow_up.message.contains(cause) && blow_up.stable_step.is_none() && blow_up.culprit == Id(2),
            "{blow_up:?}"
        );
        assert!(simulation.scene().masses().all(|mass| mass.x.is_finite() && mass.vx.is_finite()));
    }
}

#[test]
fn far_fast_or_violent_is_not_a_blow_up() {
    for text in [
        "mass 1 1e15 -1e15 1e9 0 1 1\nmass 2 1e200 0 1e160 0 1 1".into(),
        "wall 0 0 0 0\nfrce 0 1 1e6 0\nmass 1 0 0 0 0 1 1".into(),
        "wall 0 0 0 0\nstep 1\nfrce 2 1 1e6 2\nmass 1 500 275.1 0 0 1 1".into(),
        "frce 3 1 1e6 2\nmass 1 4 4 0 0 1 1".into(),
        "wall 0 0 0 0\nmass 1 0 0 0 0 1 1\nmass 2 1e7 0 0 0 1 1\nspng 1 1 2 100 0 0".into(),
        "frce 4 1 0 0\nmass 1 100 300 50 0 1e6 1\nmass 2 300 300 0 0 0.001 1".into(),
        bob(12_700.0, 0.0),
        "mass 1 9 9 0 0 -1 1\nmass 2 90 9 0 0 1 1\n+mass 2 driver sine\nspng 1 1 2 1e4 1 81".into(),
        "mass 1 9 9 0 0 -1 1\nmass 2 90 9 0 0 -1 1\nmass 3 50 50 0 0 1 1\nspng 1 1 2 1 1 81\n+spng 1 muscle 1".into(),
        "step 0.001\nmass 1 9 9 0 0 -1 1\nmass 2 400 9 0 0 1 1\nspng 1 1 2 1 1 100\n+spng 1 kind stick".into(),
        bob(1e6, 0.0).replace("1001", "1000.000000001") + "adpt 1\nprec 100",
        format!("{}mass 99 50 300 4000 900 5 1\nspng 999 99 1 1 0 200", lattice(5, 200.0, 0.0)),
    ] {
        assert_eq!(simulate(&text).run(30_000).map(|progress| progress.steps), Ok(30_000), "{text}");
    }
}

#[test]
fn a_hard_throw_from_rest_is_not_a_blow_up() {
    let mut simulation = simulate(&bob(50.0, 1.0));
    simulation.run(5000).unwrap();
    let throw = MassPatch { vx: Some(1e6), x: Some(-5e4), ..MassPatch::default() };
    simulation.apply(&[(Id(2), throw)].into_iter().collect()).unwrap();
    assert!(simulation.run(5000).is_ok());
}
