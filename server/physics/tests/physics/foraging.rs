//! A forager reaches the nearest food, grows, starves, and stops when it is full.

use springroom_physics::Simulation;
use springroom_protocol::{Id, SettingsPatch};

use crate::{assert_near, mass, sketch};

/// Head 1 at (300, 300) with two segments behind it, and then the pieces of `food` from id 4 on.
fn worm(head: &str, food: &[[i32; 2]]) -> Simulation {
    let mut text = format!("+scene food_mode 1\n+scene food_most 0\n+mass 1 driver forage wander_speed 0.5 {head}\n");
    for id in 1..=3 {
        text += &format!("mass {id} {} 300 0 0 6 0\n+mass {id} radius 6 velocity_kept 0.8\n", 310 - 10 * id);
    }
    text += "spng 1 1 2 0.05 0 8\n+spng 1 one_way 1 style body\nspng 2 2 3 0.05 0 8\n+spng 2 one_way 1 style body\n";
    for (id, [x, y]) in (4..).zip(food) {
        text += &format!("mass {id} {x} {y} 0 0 -1 1\n+mass {id} food 1\n");
    }
    sketch("euler", &text)
}

fn segments(simulation: &Simulation) -> usize {
    simulation.scene().masses().filter(|mass| !mass.parts.food).count()
}

fn food(simulation: &Simulation) -> Vec<u64> {
    simulation.scene().masses().filter(|mass| mass.parts.food).map(|mass| mass.id.0).collect()
}

#[test]
fn it_goes_to_the_nearest_food_at_twice_its_speed_and_grows_by_a_copy_of_its_tail() {
    let mut simulation = worm("", &[[600, 300], [300, 410], [50, 50]]);
    simulation.run(90).unwrap();
    assert_near(mass(&simulation, 1).y, 390.0, 4.0);
    assert!(mass(&simulation, 1).x != 300.0, "it jitters");
    assert_eq!((food(&simulation), segments(&simulation)), (vec![4, 5, 6], 3));

    simulation.run(20).unwrap();
    assert_eq!((food(&simulation), segments(&simulation)), (vec![4, 6], 4));
    let (scene, link) = (simulation.scene(), simulation.scene().springs().next_back().unwrap());
    assert_eq!(
        (link.a, &link.parts, &scene.mass(link.b).unwrap().parts),
        (Id(3), &scene.spring(Id(8)).unwrap().parts, &mass(&simulation, 3).parts)
    );
}

#[test]
fn hunger_takes_a_segment_after_a_while_down_to_the_fewest() {
    let mut simulation = worm("patience 100 shortest 2", &[]);
    for (steps, left) in [(99, 3), (1, 2), (1000, 2)] {
        simulation.run(steps).unwrap();
        assert_eq!((segments(&simulation), simulation.scene().springs().len()), (left, left - 1));
    }
}

#[test]
fn when_it_is_full_it_stops_looking_until_it_is_hungry_again() {
    let mut simulation = worm("longest 4 patience 500", &[[320, 300], [330, 300]]);
    simulation.run(450).unwrap();
    assert_eq!((food(&simulation), segments(&simulation)), (vec![5], 4));
    simulation.run(500).unwrap();
    assert_eq!((food(&simulation), segments(&simulation)), (vec![], 4));
}

#[test]
fn without_food_mode_it_only_wanders() {
    let mut simulation = worm("patience 10", &[[305, 300]]);
    simulation.apply(&SettingsPatch { food_mode: Some(false), ..SettingsPatch::default() }.into()).unwrap();
    simulation.run(500).unwrap();
    assert!(mass(&simulation, 1).x != 300.0);
    assert_eq!((food(&simulation), segments(&simulation)), (vec![4], 3));
}

#[test]
fn food_appears_on_its_timer_up_to_the_most() {
    let mut simulation = sketch("euler", "+scene food_mode 1\n+scene food_every 50\n+scene food_most 3");
    for (steps, pieces) in [(49, 0), (1, 1), (50, 2), (1000, 3)] {
        simulation.run(steps).unwrap();
        assert_eq!(food(&simulation).len(), pieces);
    }
}
