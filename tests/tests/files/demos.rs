use springroom_physics::Simulation;
use springroom_protocol::{Limits, xsp};

#[test]
fn every_demo_is_described_moves_and_runs_for_ten_minutes() {
    assert!(springroom_demos::all().count() >= 8);
    for (name, text) in springroom_demos::all() {
        let file = xsp::parse(&text, &Limits::DEFAULT).unwrap();
        let settings = file.scene.settings();
        assert_eq!(file.warnings, vec![], "{name}");
        assert!(!settings.title.is_empty() && !settings.description.is_empty(), "{name}");

        let mut simulation = Simulation::new(file.scene.clone());
        simulation.run_for(settings.speed).unwrap_or_else(|blow_up| panic!("{name}: {blow_up}"));
        assert!(
            simulation.scene().masses().zip(file.scene.masses()).any(|(now, then)| now.distance(then) > 2.0),
            "{name}"
        );
        simulation.run_for(599.0 * settings.speed).unwrap_or_else(|blow_up| panic!("{name}: {blow_up}"));
    }
}
