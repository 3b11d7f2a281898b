//! The classic sketches, each against its own recurrence. Their scenes are nothing but general parts.

use springroom_physics::Simulation;
use springroom_protocol::{Id, MassPatch, Point};

use crate::{assert_near, mass, sketch};

#[test]
fn a_box_spring_follows_its_formula() {
    let text = "mass 1 100 300 0 0 -1 1\nmass 2 100 300 3 10 1 1\n+mass 2 velocity_kept 0.975 rail vertical\nspng 1 1 2 0.015 0 0";
    let mut simulation = sketch("euler", text);
    let (mut y, mut v) = (300.0, 10.0);
    for _ in 0..60 {
        v = 0.975 * (v - 0.015 * (y - 300.0));
        y += v;
    }
    simulation.run(60).unwrap();
    assert_near(mass(&simulation, 2).y, y, 1e-9);
    assert_eq!(mass(&simulation, 2).x, 100.0);
}

/// Pointer 1 at (300, 900), and thirty links hanging from it, each `sag` below the last.
fn snake(sag: f64) -> Simulation {
    let mut text = "wall 0 0 0 0\nfrce 0 1 1 0\nmass 1 300 900 0 0 1 1\n+mass 1 driver pointer\n".to_owned();
    for n in 1..=30 {
        let (id, y) = (n + 1, 900.0 - sag * f64::from(n));
        text += &format!(
            "mass {id} 300 {y} 0 0 1 1\n+mass {id} velocity_kept 0.75\nspng {n} {n} {id} 0.05 0 0\n+spng {n} one_way 1\n"
        );
    }
    sketch("euler", &text)
}

#[test]
fn each_link_of_a_snake_at_rest_sags_twenty() {
    let mut simulation = snake(0.0);
    simulation.run(3000).unwrap();
    (1..=30).for_each(|id| assert_near(mass(&simulation, id).y - mass(&simulation, id + 1).y, 20.0, 1e-6));
}

#[test]
fn link_i_of_a_snake_repeats_the_in_order_sketch_i_steps_later() {
    let pointer =
        |step: usize| [300.0 + 150.0 * (step as f64 * 0.07).sin(), 900.0 - 80.0 * (step as f64 * 0.031).sin()];
    let mut links: Vec<_> = (1..=30).map(|n| ([300.0, 900.0 - 20.0 * f64::from(n)], [0.0; 2])).collect();
    let (mut simulation, mut sketched) = (snake(20.0), Vec::new());
    for step in 0..200 {
        // The sketch moves its links in order, so each sees its leader's new place.
        let mut leader = pointer(step);
        for (p, v) in &mut links {
            for (axis, gravity) in [0.0, -1.0].into_iter().enumerate() {
                v[axis] = 0.75 * (v[axis] - 0.05 * (p[axis] - leader[axis]) + gravity);
                p[axis] += v[axis];
            }
            leader = *p;
        }
        sketched.push(links.clone());

        let [x, y] = pointer(step);
        simulation.apply_transient(&[(Id(1), MassPatch::position(Point { x, y }))].into_iter().collect()).unwrap();
        simulation.run(1).unwrap();
        for i in 0..=step.min(29) {
            let (ours, ([x, y], _)) = (mass(&simulation, i as u64 + 2), sketched[step - i][i]);
            assert_near((ours.x - x).hypot(ours.y - y), 0.0, 1e-8);
        }
    }
}

#[test]
fn a_seeking_head_settles_at_its_steady_speed() {
    let text = "wall 0 0 0 0\nmass 1 3000 4000 0 0 -1 1\nmass 2 0 0 0 0 1 1\n+mass 2 velocity_kept 0.95\nspng 1 1 2 0.0035 0 10\n+spng 1 kind seek";
    let (mut simulation, mut speed) = (sketch("euler", text), 0.0);
    for _ in 0..500 {
        speed = 0.95 * (speed + 0.0035 * 10.0);
        simulation.run(1).unwrap();
        assert_near(mass(&simulation, 2).vx, 0.6 * speed, 1e-9);
        assert_near(mass(&simulation, 2).vy, 0.8 * speed, 1e-9);
    }
    assert_near(speed, 0.665, 1e-9);
}

fn ball(height: f64, parts: &str) -> Simulation {
    sketch("euler", &format!("frce 0 1 0.2 0\nmass 1 300 {height} 0 0 1 1\n+mass 1 radius 40 soft_wall 0.08 {parts}"))
}

#[test]
fn a_rubber_ball_follows_its_formula_and_bounces_back_to_about_its_height() {
    let (mut simulation, mut y, mut v, mut heights) = (ball(300.0, ""), 300.0_f64, 0.0, Vec::new());
    for _ in 0..150 {
        v += -0.2 + 0.08 * (40.0 - y).max(0.0);
        y += v;
        simulation.run(1).unwrap();
        assert_near(mass(&simulation, 1).y, y, 1e-9);
        heights.push(y);
    }
    assert!(heights[..80].iter().any(|&y| y < 20.0), "it squashes");
    assert_near(heights[80..].iter().copied().fold(0.0, f64::max), 300.0, 10.0);
}

#[test]
fn a_rubber_ball_can_rest_at_an_overlap_of_two_and_a_half() {
    let mut simulation = ball(37.5, "");
    simulation.run(1000).unwrap();
    assert_near(mass(&simulation, 1).y, 37.5, 1e-9);
}

#[test]
fn jello_and_the_oscillator_have_a_period_of_22_14_steps() {
    let oscillator = sketch("euler", "mass 1 300 67.5 0 0 1 1\nmass 2 300 37.5 0 0 -1 1\nspng 1 1 2 0.08 0 0");
    for mut simulation in [ball(67.5, "clings 1"), oscillator] {
        let (mut y, mut v, mut crossings) = (30.0, 0.0, Vec::new());
        for step in 0..2000 {
            let before = y;
            v -= 0.08 * y;
            y += v;
            simulation.run(1).unwrap();
            assert_near(mass(&simulation, 1).y - 37.5, y, 1e-8);
            crossings.extend((before > 0.0 && y <= 0.0).then(|| f64::from(step) + before / (before - y)));
        }
        assert_near((crossings[crossings.len() - 1] - crossings[0]) / (crossings.len() - 1) as f64, 22.14, 0.005);
    }
}

#[test]
fn a_verlet_chain_follows_its_recurrence_away_from_the_walls() {
    let pushes = [[3.0, 6.5], [4.2, 3.1], [6.0, 5.0], [3.3, 4.4], [5.5, 3.0], [6.5, 6.1]];
    let mut text = "wall 0 0 0 0\n".to_owned();
    let (mut now, mut previous) = (Vec::new(), Vec::new());
    for (id, [vx, vy]) in (1..).zip(pushes) {
        let [x, y] = [41.0 * f64::from(id), 200.0 + f64::from(id % 2)];
        text += &format!("mass {id} {x} {y} {vx} {vy} 1 1\n");
        if id > 1 {
            text += &format!("spng {id} {} {id} 1 1 40\n+spng {id} kind stick rigidity 0.05\n", id - 1);
        }
        now.push([x, y]);
        previous.push([x - vx, y - vy]);
    }
    let mut simulation = sketch("verlet", &text);
    for _ in 0..300 {
        for a in 0..5 {
            let offset = [now[a + 1][0] - now[a][0], now[a + 1][1] - now[a][1]];
            let length = offset[0].hypot(offset[1]);
            for (axis, offset) in offset.into_iter().enumerate() {
                now[a][axis] += offset * 0.025 * (length - 40.0) / length;
                now[a + 1][axis] -= offset * 0.025 * (length - 40.0) / length;
            }
        }
        for (p, before) in now.iter_mut().zip(&mut previous) {
            (*p, *before) = ([0, 1].map(|axis| p[axis] + (p[axis] - before[axis])), *p);
        }
        simulation.run(1).unwrap();
        simulation
            .scene()
            .masses()
            .zip(&now)
            .for_each(|(ours, [x, y])| assert_near((ours.x - x).hypot(ours.y - y), 0.0, 1e-7));
    }
}
