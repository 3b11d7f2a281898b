use serde_json::json;
use springroom_physics::Simulation;
use springroom_protocol::Id;
use springroom_room_testing::{Harness, PENDULUM, scene};

const DRIFTER: &str = "wall 0 0 0 0\nmass 1 0 0 10 0 1 1\n";

#[test]
fn a_room_runs_at_its_speed_with_thirty_even_frames_a_second_whatever_its_step() {
    for step in ["step 0.025", "step 0.07", "step 1", "step 0.001", "step 1\nadpt 1\n+scene solver euler"] {
        let mut harness = Harness::new(&format!("{DRIFTER}{step}"));
        let ada = harness.join("Ada");
        harness.simple_command(ada, "play");
        harness.ticks(1);
        let frames = harness[ada].frames;
        for frame in 1..=60 {
            harness.ticks(2);
            assert_eq!(harness[ada].shown(1), Some([f64::from(frame), 0.0]), "{step}");
        }
        assert_eq!((harness[ada].frames - frames, harness[ada].status.pace), (60, 1.0), "{step}");
    }
}

#[test]
fn a_paused_room_costs_no_ticks_and_a_still_one_no_frames() {
    let mut harness = Harness::new("mass 1 100 100 0 0 1 1");
    let ada = harness.join("Ada");
    harness.ticks(3);
    assert!(!harness.ticking);
    let frames = harness[ada].frames;
    harness.simple_command(ada, "play");
    harness.ticks(60);
    harness.simple_command(ada, "pause");
    harness.ticks(3);
    assert_eq!((harness[ada].frames, harness.ticking), (frames, false));
}

#[test]
fn a_room_short_of_processor_runs_slower_says_so_and_never_makes_it_up() {
    let mut harness = Harness::new(&format!("{DRIFTER}step 0.005"));
    let ada = harness.join("Ada");
    harness.steps_per_tick = 4;
    harness.simple_command(ada, "play");
    harness.ticks(180);
    assert_eq!(harness[ada].status.pace, 0.4);

    let x = |harness: &Harness| harness.scene().mass(Id(1)).unwrap().x;
    let before = x(&harness);
    harness.steps_per_tick = usize::MAX;
    harness.ticks(180);
    assert!((90.0..93.1).contains(&(x(&harness) - before)), "{}", x(&harness) - before);
    assert_eq!(harness[ada].status.pace, 1.0);
}

#[test]
fn steps_in_a_room_are_the_engines_and_members_are_told_the_exact_result() {
    let mut harness = Harness::new(&format!("{PENDULUM}adpt 1"));
    let ada = harness.join("Ada");
    let mut alone = Simulation::new(harness.scene().clone());
    alone.run(101).unwrap();
    harness.simple_command(ada, "step");
    harness.command(ada, json!({"type": "step", "count": 100}));
    assert_eq!(&harness[ada].scene, alone.scene());
}

#[test]
fn a_new_room_picks_its_step_and_a_scene_that_states_one_keeps_it() {
    let stiffen = json!({"type": "change_springs", "ids": [3], "stiffness": 40_000});
    let mut harness = Harness::new(&PENDULUM.replace("step 0.025\n", ""));
    let ada = harness.join("Ada");
    harness.simple_command(ada, "play");
    harness.command(ada, stiffen.clone());
    harness.ticks(300);
    assert_eq!((harness[ada].scene.settings().time_step, harness[ada].status.running), (0.0015625, true));
    harness.simple_command(ada, "undo");
    harness.ticks(1);
    assert_eq!(harness[ada].scene.settings().time_step, 0.025);

    harness.command(ada, json!({"type": "change_settings", "time_step": 0.02}));
    harness.command(ada, stiffen);
    harness.ticks(300);
    assert_eq!((harness[ada].scene.settings().time_step, harness[ada].status.running), (0.02, false));
}

#[test]
fn a_blow_up_pauses_goes_back_keeps_edits_and_offers_a_step_that_works() {
    let mut harness = Harness::new(PENDULUM);
    let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
    harness.simple_command(ada, "play");
    harness.ticks(200);
    harness.command(ada, json!({"type": "change_springs", "ids": [3], "stiffness": 14_000}));
    let added = harness.add_mass(ben, 50.0, 60.0);
    harness.ticks(200);

    let blow_up = harness[ben].status.blow_up.clone().unwrap();
    assert_eq!((blow_up.culprit, harness[ben].status.running), (Id(3), false));
    assert_eq!((harness[ben].mass(added).y, harness.scene().spring(Id(3)).unwrap().stiffness), (60.0, 14_000.0));
    assert!(harness[ben].mass(2).vx.hypot(harness[ben].mass(2).vy) < 50.0);
    assert_eq!((&harness[ben].scene, harness.after_crash().scene()), (harness.scene(), harness.scene()));

    harness.command(ben, json!({"type": "change_settings", "time_step": blow_up.stable_step}));
    harness.simple_command(ben, "play");
    harness.ticks(600);
    assert!(harness[ada].status.running && harness[ada].status.blow_up.is_none());
}

#[test]
fn a_step_that_blows_up_says_so() {
    let stiff = PENDULUM.replace("20 0.5 100", "1e6 0 90");
    let mut harness = Harness::new(&stiff);
    let ada = harness.join("Ada");
    let outcome = harness.command(ada, json!({"type": "step", "count": 500}));
    assert!(outcome.blow_up.is_some() && outcome.blow_up == harness[ada].status.blow_up);
    assert_eq!((harness.scene(), harness.after_crash().scene()), (&scene(&stiff), &scene(&stiff)));
}

#[test]
fn back_to_start_keeps_edits_but_not_play() {
    let mut harness = Harness::new(&format!("{PENDULUM}mass 3 100 400 5 0 1 1"));
    let ada = harness.join("Ada");
    let drag_by = |harness: &mut Harness, id: u64, dx: f64| {
        harness.command(ada, json!({"type": "grab", "ids": [id], "x": 0, "y": 0}));
        harness.say(ada, json!({"type": "drag", "x": dx, "y": 0}));
        harness.simple_command(ada, "release");
    };
    harness.simple_command(ada, "play");
    harness.ticks(50);
    drag_by(&mut harness, 1, 10.0);
    drag_by(&mut harness, 2, 77.0);
    let added = harness.add_mass(ada, 200.0, 300.0);
    harness.command(ada, json!({"type": "change_springs", "ids": [4], "stiffness": 9}));
    harness.ticks(50);
    harness.simple_command(ada, "pause");
    drag_by(&mut harness, 2, 0.0);
    harness.command(ada, json!({"type": "change_masses", "ids": [3], "x": 120}));
    let collapsed = harness.scene().clone();

    // The start is part of what is stored.
    harness = harness.after_crash();
    assert_eq!(harness.join("Ada"), ada);
    harness.simple_command(ada, "back_to_start");
    let motion = |id| [harness[ada].mass(id).x, harness[ada].mass(id).y, harness[ada].mass(id).vx];
    assert_eq!(
        [1, 2, 3, added].map(motion),
        [[310.0, 500.0, 0.0], [400.0, 500.0, 0.0], [120.0, 400.0, 5.0], [200.0, 300.0, 0.0]]
    );
    assert!(harness[ada].status.at_start && harness.scene().spring(Id(4)).unwrap().stiffness == 9.0);

    harness.simple_command(ada, "undo");
    assert_eq!((harness.scene(), harness[ada].status.at_start), (&collapsed, false));
    harness.simple_command(ada, "set_start");
    harness.command(ada, json!({"type": "step", "count": 10}));
    harness.simple_command(ada, "back_to_start");
    assert_eq!(harness.scene(), &collapsed);
}

#[test]
fn an_undone_move_leaves_the_start_as_it_was() {
    let mut harness = Harness::new(PENDULUM);
    let ada = harness.join("Ada");
    let nudge = json!({"type": "move", "ids": [2], "dx": 5, "dy": 0});
    harness.command(ada, nudge.clone());
    harness.command(ada, json!({"type": "step", "count": 50}));
    harness.command(ada, nudge);
    harness.simple_command(ada, "undo");
    harness.simple_command(ada, "undo");
    harness.simple_command(ada, "back_to_start");
    assert_eq!(harness.scene(), &scene(PENDULUM));
}

#[test]
fn moving_a_wreck_moves_the_design_and_does_not_replace_it() {
    let mut harness = Harness::new("frce 0 1 10 0\nmass 1 100 400 0 0 1 0\nmass 2 200 300 0 0 1 0");
    let ada = harness.join("Ada");
    let nudge = json!({"type": "move", "ids": [1, 2], "dx": 1, "dy": 0});
    harness.simple_command(ada, "play");
    harness.ticks(300);
    harness.command(ada, nudge.clone());
    harness.simple_command(ada, "pause");
    harness.command(ada, nudge);
    harness.command(ada, json!({"type": "transform", "ids": [1, 2], "mirror": "vertical"}));
    harness.command(ada, json!({"type": "grab", "ids": [1, 2], "x": 0, "y": 0}));
    harness.say(ada, json!({"type": "drag", "x": 10, "y": 20}));
    harness.simple_command(ada, "release");
    harness.simple_command(ada, "back_to_start");
    assert_eq!([1, 2].map(|id| [harness[ada].mass(id).x, harness[ada].mass(id).y]), [[111.0, 320.0], [211.0, 420.0]]);
}

#[test]
fn a_drag_that_is_under_way_is_no_part_of_the_start() {
    let mut harness = Harness::new(PENDULUM);
    let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
    harness.command(ada, json!({"type": "grab", "ids": [2], "x": 0, "y": 0}));
    harness.say(ada, json!({"type": "drag", "x": 50, "y": 0}));
    harness.ticks(2);
    harness.command(ben, json!({"type": "step", "count": 5}));
    harness.simple_command(ben, "back_to_start");
    assert_eq!((&harness[ada].scene, harness[ada].holdings.len()), (&scene(PENDULUM), 0));
}

#[test]
fn trying_the_adaptive_solver_does_not_cost_the_stated_step() {
    let off = json!({"type": "change_settings", "adaptive": false});
    for way_back in [json!({"type": "undo"}), json!({"type": "back_to_start"}), off] {
        let mut harness = Harness::new(PENDULUM);
        let ada = harness.join("Ada");
        harness.command(ada, json!({"type": "change_settings", "adaptive": true}));
        harness.command(ada, json!({"type": "step", "count": 200}));
        assert!(harness.scene().settings().time_step > 0.1);
        harness.command(ada, way_back.clone());
        assert_eq!(harness[ada].scene.settings().time_step, 0.025, "{way_back}");
    }
}

#[test]
fn adaptive_means_nothing_under_another_solver() {
    let mut harness = Harness::new(&format!("{DRIFTER}step 1\nadpt 1\n+scene solver euler"));
    let ada = harness.join("Ada");
    harness.simple_command(ada, "step");
    harness.command(ada, json!({"type": "change_settings", "time_step": 0.5}));
    harness.simple_command(ada, "back_to_start");
    harness.command(ada, json!({"type": "change_settings", "adaptive": false}));
    assert_eq!(harness.scene().settings().time_step, 0.5);
}
