//! The gallery's tracks, and its bridge challenge.

use springroom_physics::Machine;
use springroom_protocol::{Limits, Race, RacePhase, Scene};
use springroom_room::run_race;
use springroom_tests::scene;

fn race(scene: Scene) -> Race {
    let race = run_race(scene, Limits::DEFAULT, &Machine::default(), |_| {}).unwrap();
    assert_eq!((race.phase, &race.notice), (RacePhase::Finished, &None));
    race
}

fn demo(name: &str) -> String {
    springroom_demos::get(name).unwrap()
}

#[test]
fn on_every_track_all_entrants_finish_by_themselves_and_it_is_close() {
    for name in ["creature-sprint", "hill-rally", "obstacle-course"] {
        let Race { standings, .. } = race(scene(&demo(name)));
        let times: Vec<_> = standings.iter().map(|it| it.time.unwrap_or_else(|| panic!("{name}: {it:?}"))).collect();
        assert!(times.len() >= 3 && times[0] > 5.0, "{name}: {times:?}");
        assert!(times[times.len() - 1] < 1.5 * times[0], "{name}: {times:?}");
    }
}

/// The challenge with a Warren truss of this height on its road, made of the scene's own materials.
fn bridge_with_truss(height: f64) -> Scene {
    let mut text = demo("bridge-challenge");
    let unbuilt = scene(&text);
    let settings = unbuilt.settings();
    // A file numbers its masses from 1, in their order.
    let masses = unbuilt.masses().zip(1..);
    let mut road: Vec<_> = masses.filter(|(it, _)| it.y == 250.0 && (450.0..=1050.0).contains(&it.x)).collect();
    road.sort_by(|(a, _), (b, _)| a.x.total_cmp(&b.x));
    assert_eq!(road.len(), 7);

    let mut links = Vec::new();
    for (joint, pair) in (1000..).zip(road.windows(2)) {
        let half = (pair[1].0.x - pair[0].0.x) / 2.0;
        text += &format!("mass {joint} {} {} 0 0 {} 0\n", pair[0].0.x + half, 250.0 + height, settings.new_mass);
        links.extend(pair.iter().map(|&(_, end)| (joint, end, half.hypot(height))));
        if joint > 1000 {
            links.push((joint - 1, joint, 2.0 * half));
        }
    }
    assert!(links.iter().map(|&(_, _, length)| length).sum::<f64>() <= settings.budget.unwrap());
    let (stiffness, damping, strength) =
        (settings.new_stiffness, settings.new_damping, settings.new_breaks_at.unwrap());
    for (id, (a, b, length)) in (1000..).zip(links) {
        text += &format!("spng {id} {a} {b} {stiffness} {damping} {length}\n+spng {id} breaks_at {strength}\n");
    }
    scene(&text)
}

#[test]
fn the_truck_falls_through_the_bare_road_and_crosses_a_truss_that_is_within_the_budget() {
    let fallen = &race(scene(&demo("bridge-challenge"))).standings[0];
    assert!(fallen.time.is_none() && fallen.distance > 300.0, "{fallen:?}");
    let crossed = &race(bridge_with_truss(100.0)).standings[0];
    assert!(crossed.time.is_some(), "{crossed:?}");
}
