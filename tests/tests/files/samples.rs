//! The scenes under `tests/scenes`, whose README says where their figures come from.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use springroom_physics::Simulation;
use springroom_protocol::{Limits, xsp};
use springroom_tests::{refused_samples, samples};

fn read(path: &Path) -> Result<xsp::File, xsp::Error> {
    xsp::read(&fs::read(path).unwrap(), &Limits::DEFAULT)
}

#[test]
fn the_engine_moves_every_case_as_xspringies_does() {
    let cases = samples("cases");
    let table = fs::read_to_string(&cases["expected.csv"]).unwrap();
    let mut expected = BTreeMap::<_, Vec<Vec<f64>>>::new();
    for row in table.lines().skip(1).map(|line| line.split(',').collect::<Vec<_>>()) {
        let motion = row[3..].iter().map(|value| value.parse().unwrap()).collect();
        expected.entry((row[0], row[1].parse().unwrap())).or_default().push(motion);
    }
    assert_eq!(expected.len(), 2 * (cases.len() - 1), "two sets of figures for each case");

    for ((name, steps), masses) in expected {
        let mut simulation = Simulation::new(read(&cases[name]).unwrap().scene);
        simulation.run(steps).unwrap();
        assert_eq!(simulation.scene().masses().len(), masses.len(), "{name}");
        for (mass, expected) in simulation.scene().masses().zip(masses) {
            let near = [mass.x, mass.y, mass.vx, mass.vy].iter().zip(&expected).all(|(a, b)| (a - b).abs() <= 1e-4);
            assert!(near, "{name} after {steps} steps: {mass:?} is not at {expected:?}");
        }
    }
}

#[test]
fn untidy_files_move_exactly_as_the_clean_one() {
    let untidy = samples("untidy");
    let moved = |file: xsp::File| {
        let mut simulation = Simulation::new(file.scene);
        simulation.run(200).unwrap();
        simulation.scene().masses().cloned().collect::<Vec<_>>()
    };
    let clean = moved(read(&untidy["clean.xsp"]).unwrap());
    for (name, path) in untidy {
        let file = read(&path).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(file.warnings.len(), usize::from(name.starts_with("warns-")), "{name}");
        assert_eq!(moved(file), clean, "{name}");
    }
}

#[test]
fn refused_files_are_refused_for_the_right_reason() {
    for (bytes, reason) in refused_samples() {
        let message = xsp::read(&bytes, &Limits::DEFAULT).expect_err(&reason).to_string();
        assert!(message.contains(&reason), "{message}");
    }
}
