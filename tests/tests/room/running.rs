use serde_json::json;
use springroom_physics::Simulation;
use springroom_protocol::Id;
use springroom_tests::{PENDULUM, Table, scene};

const DRIFTER: &str = "wall 0 0 0 0\nmass 1 0 0 10 0 1 1\n";

#[test]
fn a_room_runs_at_its_speed_with_thirty_even_frames_a_second_whatever_its_step() {
    for step in ["step 0.025", "step 0.07", "step 1", "step 0.001", "step 1\nadpt 1\n+scene solver euler"] {
        let mut table = Table::new(&format!("{DRIFTER}{step}"));
        let ada = table.join("Ada");
        table.order(ada, "play");
        table.ticks(1);
        let frames = table[ada].frames;
        for frame in 1..=60 {
            table.ticks(2);
            assert_eq!(table[ada].shown(1), Some([f64::from(frame), 0.0]), "{step}");
        }
        assert_eq!((table[ada].frames - frames, table[ada].status.pace), (60, 1.0), "{step}");
    }
}

#[test]
fn a_paused_room_costs_no_ticks_and_a_still_one_no_frames() {
    let mut table = Table::new("mass 1 100 100 0 0 1 1");
    let ada = table.join("Ada");
    table.ticks(3);
    assert!(!table.ticking);
    let frames = table[ada].frames;
    table.order(ada, "play");
    table.ticks(60);
    table.order(ada, "pause");
    table.ticks(3);
    assert_eq!((table[ada].frames, table.ticking), (frames, false));
}

#[test]
fn a_room_short_of_processor_runs_slower_says_so_and_never_makes_it_up() {
    let mut table = Table::new(&format!("{DRIFTER}step 0.005"));
    let ada = table.join("Ada");
    table.steps_per_tick = 4;
    table.order(ada, "play");
    table.ticks(180);
    assert_eq!(table[ada].status.pace, 0.4);

    let x = |table: &Table| table.scene().mass(Id(1)).unwrap().x;
    let before = x(&table);
    table.steps_per_tick = usize::MAX;
    table.ticks(180);
    assert!((90.0..93.1).contains(&(x(&table) - before)), "{}", x(&table) - before);
    assert_eq!(table[ada].status.pace, 1.0);
}

#[test]
fn steps_in_a_room_are_the_engines_and_members_are_told_the_exact_result() {
    let mut table = Table::new(&format!("{PENDULUM}adpt 1"));
    let ada = table.join("Ada");
    let mut alone = Simulation::new(table.scene().clone());
    alone.run(101).unwrap();
    table.order(ada, "step");
    table.command(ada, json!({"type": "step", "count": 100}));
    assert_eq!(&table[ada].scene, alone.scene());
}

#[test]
fn a_new_room_picks_its_step_and_a_scene_that_states_one_keeps_it() {
    let stiffen = json!({"type": "change_springs", "ids": [3], "stiffness": 40_000});
    let mut table = Table::new(&PENDULUM.replace("step 0.025\n", ""));
    let ada = table.join("Ada");
    table.order(ada, "play");
    table.command(ada, stiffen.clone());
    table.ticks(300);
    assert_eq!((table[ada].scene.settings().time_step, table[ada].status.running), (0.0015625, true));
    table.order(ada, "undo");
    table.ticks(1);
    assert_eq!(table[ada].scene.settings().time_step, 0.025);

    table.command(ada, json!({"type": "change_settings", "time_step": 0.02}));
    table.command(ada, stiffen);
    table.ticks(300);
    assert_eq!((table[ada].scene.settings().time_step, table[ada].status.running), (0.02, false));
}

#[test]
fn a_blow_up_pauses_goes_back_keeps_edits_and_offers_a_step_that_works() {
    let mut table = Table::new(PENDULUM);
    let (ada, ben) = (table.join("Ada"), table.join("Ben"));
    table.order(ada, "play");
    table.ticks(200);
    table.command(ada, json!({"type": "change_springs", "ids": [3], "stiffness": 14_000}));
    let added = table.add_mass(ben, 50.0, 60.0);
    table.ticks(200);

    let blow_up = table[ben].status.blow_up.clone().unwrap();
    assert_eq!((blow_up.culprit, table[ben].status.running), (Id(3), false));
    assert_eq!((table[ben].mass(added).y, table.scene().spring(Id(3)).unwrap().stiffness), (60.0, 14_000.0));
    assert!(table[ben].mass(2).vx.hypot(table[ben].mass(2).vy) < 50.0);
    assert_eq!((&table[ben].scene, table.after_crash().scene()), (table.scene(), table.scene()));

    table.command(ben, json!({"type": "change_settings", "time_step": blow_up.stable_step}));
    table.order(ben, "play");
    table.ticks(600);
    assert!(table[ada].status.running && table[ada].status.blow_up.is_none());
}

#[test]
fn a_step_that_blows_up_says_so() {
    let stiff = PENDULUM.replace("20 0.5 100", "1e6 0 90");
    let mut table = Table::new(&stiff);
    let ada = table.join("Ada");
    let outcome = table.command(ada, json!({"type": "step", "count": 500}));
    assert!(outcome.blow_up.is_some() && outcome.blow_up == table[ada].status.blow_up);
    assert_eq!((table.scene(), table.after_crash().scene()), (&scene(&stiff), &scene(&stiff)));
}

#[test]
fn back_to_start_keeps_edits_but_not_play() {
    let mut table = Table::new(&format!("{PENDULUM}mass 3 100 400 5 0 1 1"));
    let ada = table.join("Ada");
    let drag_by = |table: &mut Table, id: u64, dx: f64| {
        table.command(ada, json!({"type": "grab", "ids": [id], "x": 0, "y": 0}));
        table.say(ada, json!({"type": "drag", "x": dx, "y": 0}));
        table.order(ada, "release");
    };
    table.order(ada, "play");
    table.ticks(50);
    drag_by(&mut table, 1, 10.0);
    drag_by(&mut table, 2, 77.0);
    let added = table.add_mass(ada, 200.0, 300.0);
    table.command(ada, json!({"type": "change_springs", "ids": [4], "stiffness": 9}));
    table.ticks(50);
    table.order(ada, "pause");
    drag_by(&mut table, 2, 0.0);
    table.command(ada, json!({"type": "change_masses", "ids": [3], "x": 120}));
    let collapsed = table.scene().clone();

    // The start is part of what is stored.
    table = table.after_crash();
    assert_eq!(table.join("Ada"), ada);
    table.order(ada, "back_to_start");
    let motion = |id| [table[ada].mass(id).x, table[ada].mass(id).y, table[ada].mass(id).vx];
    assert_eq!(
        [1, 2, 3, added].map(motion),
        [[310.0, 500.0, 0.0], [400.0, 500.0, 0.0], [120.0, 400.0, 5.0], [200.0, 300.0, 0.0]]
    );
    assert!(table[ada].status.at_start && table.scene().spring(Id(4)).unwrap().stiffness == 9.0);

    table.order(ada, "undo");
    assert_eq!((table.scene(), table[ada].status.at_start), (&collapsed, false));
    table.order(ada, "set_start");
    table.command(ada, json!({"type": "step", "count": 10}));
    table.order(ada, "back_to_start");
    assert_eq!(table.scene(), &collapsed);
}

#[test]
fn an_undone_move_leaves_the_start_as_it_was() {
    let mut table = Table::new(PENDULUM);
    let ada = table.join("Ada");
    let nudge = json!({"type": "move", "ids": [2], "dx": 5, "dy": 0});
    table.command(ada, nudge.clone());
    table.command(ada, json!({"type": "step", "count": 50}));
    table.command(ada, nudge);
    table.order(ada, "undo");
    table.order(ada, "undo");
    table.order(ada, "back_to_start");
    assert_eq!(table.scene(), &scene(PENDULUM));
}

#[test]
fn moving_a_wreck_moves_the_design_and_does_not_replace_it() {
    let mut table = Table::new("frce 0 1 10 0\nmass 1 100 400 0 0 1 0\nmass 2 200 300 0 0 1 0");
    let ada = table.join("Ada");
    let nudge = json!({"type": "move", "ids": [1, 2], "dx": 1, "dy": 0});
    table.order(ada, "play");
    table.ticks(300);
    table.command(ada, nudge.clone());
    table.order(ada, "pause");
    table.command(ada, nudge);
    table.command(ada, json!({"type": "transform", "ids": [1, 2], "mirror": "vertical"}));
    table.command(ada, json!({"type": "grab", "ids": [1, 2], "x": 0, "y": 0}));
    table.say(ada, json!({"type": "drag", "x": 10, "y": 20}));
    table.order(ada, "release");
    table.order(ada, "back_to_start");
    assert_eq!([1, 2].map(|id| [table[ada].mass(id).x, table[ada].mass(id).y]), [[111.0, 320.0], [211.0, 420.0]]);
}

#[test]
fn a_drag_that_is_under_way_is_no_part_of_the_start() {
    let mut table = Table::new(PENDULUM);
    let (ada, ben) = (table.join("Ada"), table.join("Ben"));
    table.command(ada, json!({"type": "grab", "ids": [2], "x": 0, "y": 0}));
    table.say(ada, json!({"type": "drag", "x": 50, "y": 0}));
    table.ticks(2);
    table.command(ben, json!({"type": "step", "count": 5}));
    table.order(ben, "back_to_start");
    assert_eq!((&table[ada].scene, table[ada].holdings.len()), (&scene(PENDULUM), 0));
}

#[test]
fn trying_the_adaptive_solver_does_not_cost_the_stated_step() {
    let off = json!({"type": "change_settings", "adaptive": false});
    for way_back in [json!({"type": "undo"}), json!({"type": "back_to_start"}), off] {
        let mut table = Table::new(PENDULUM);
        let ada = table.join("Ada");
        table.command(ada, json!({"type": "change_settings", "adaptive": true}));
        table.command(ada, json!({"type": "step", "count": 200}));
        assert!(table.scene().settings().time_step > 0.1);
        table.command(ada, way_back.clone());
        assert_eq!(table[ada].scene.settings().time_step, 0.025, "{way_back}");
    }
}

#[test]
fn adaptive_means_nothing_under_another_solver() {
    let mut table = Table::new(&format!("{DRIFTER}step 1\nadpt 1\n+scene solver euler"));
    let ada = table.join("Ada");
    table.order(ada, "step");
    table.command(ada, json!({"type": "change_settings", "time_step": 0.5}));
    table.order(ada, "back_to_start");
    table.command(ada, json!({"type": "change_settings", "adaptive": false}));
    assert_eq!(table.scene().settings().time_step, 0.5);
}
