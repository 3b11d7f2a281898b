use serde_json::json;
use springroom_protocol::{Code, FrameFormat, Id, Limits, Role, Scene};
use springroom_room::JoinRequest;
use springroom_room_testing::{Harness, PENDULUM, scene};

#[test]
fn values_left_out_take_the_scenes_defaults_and_everyone_sees_the_result() {
    let mut harness = Harness::new("cmas 2\nelas 0.5\nkspr 30\nkdmp 4");
    let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
    let (a, b) = (harness.add_mass(ada, 0.0, 0.0), harness.add_mass(ben, 30.0, 40.0));
    let id = harness.command(ada, json!({"type": "add_spring", "a": a, "b": b, "damping": 0})).id.unwrap();

    let (mass, spring) = (harness[ben].mass(a), harness[ben].scene.spring(id).unwrap());
    assert_eq!((mass.mass, mass.elasticity, mass.fixed), (2.0, 0.5, false));
    assert_eq!((spring.stiffness, spring.damping, spring.rest_length), (30.0, 0.0, 50.0));
    assert_eq!((&harness[ada].scene, &harness[ben].scene), (harness.scene(), harness.scene()));
}

#[test]
fn a_refused_command_has_a_stable_code_and_changes_nothing() {
    let mut harness = Harness::with_limits(PENDULUM, Limits { masses: 3, ..Limits::DEFAULT });
    let ada = harness.join("Ada");
    let add = json!({"type": "add_mass", "x": 1, "y": 2, "ref": "new"});
    let after_edits = |last| {
        let edits = [
            json!({"type": "delete", "ids": [1]}),
            add.clone(),
            json!({"type": "step", "count": 9}),
            json!({"type": "play"}),
            last,
        ];
        json!({"type": "batch", "commands": edits})
    };
    for (command, code, holds) in [
        (json!({"type": "add_mass", "x": 1}), Code::BadRequest, "needs x and y"),
        (
            json!({"type": "add_mass", "x": 1, "y": 1, "mass": -2}),
            Code::BadValue,
            "mass must be a number above 0, not -2",
        ),
        (json!({"type": "add_spring", "a": 1, "b": 1}), Code::BadValue, "two different masses"),
        (json!({"type": "add_spring", "a": 1, "b": 3}), Code::NoSuchObject, "no mass 3"),
        (json!({"type": "change_springs", "ids": [3, 2], "damping": 2}), Code::NoSuchObject, "no spring 2"),
        (json!({"type": "change_settings", "gravity": false, "time_step": 0}), Code::BadValue, "time_step"),
        (json!({"type": "transform", "ids": [1, 2], "scale": 1e308}), Code::BadValue, "not inf"),
        (json!({"type": "delete", "ids": [2, "nail"]}), Code::NoSuchObject, "the ref \"nail\""),
        (json!({"type": "restore_state"}), Code::NothingToDo, "no state"),
        (json!({"type": "replace", "xsp": "mass 1 1 x 0 0 1 1"}), Code::BadFile, "line 1: y"),
        (json!({"type": "insert", "xsp": PENDULUM}), Code::Limit, "--max-masses"),
        (
            after_edits(json!({"type": "move", "ids": [1], "dx": 1, "dy": 1})),
            Code::NoSuchObject,
            "command 5: there is no mass 1",
        ),
        (after_edits(after_edits(after_edits(add.clone()))), Code::BadRequest, "only two deep"),
        (after_edits(add.clone()), Code::BadRequest, "given twice"),
        (after_edits(json!({"type": "undo"})), Code::BadRequest, "batch"),
    ] {
        let refusal = harness.attempt(ada, command).unwrap_err();
        assert!(refusal.code == code && refusal.message.contains(holds), "{refusal:?}");
        assert_eq!((harness.scene(), &harness[ada].scene), (&scene(PENDULUM), &scene(PENDULUM)), "{holds}");
        assert!(!harness[ada].status.running && harness[ada].status.at_start && harness[ada].undoable.undo.is_none());
    }
}

#[test]
fn refs_may_be_names_or_numbers() {
    let mut harness = Harness::new(PENDULUM);
    let ada = harness.join("Ada");
    let commands = json!([
        {"type": "add_mass", "x": 1, "y": 2, "ref": "left"},
        {"type": "add_mass", "x": 3, "y": 4, "ref": 1},
        {"type": "add_spring", "a": "left", "b": 1, "ref": -1},
        {"type": "change_springs", "ids": [-1], "stiffness": 7},
    ]);
    let results = harness.command(ada, json!({"type": "batch", "commands": commands})).results.unwrap();
    assert_eq!(
        results.iter().map(|result| result.id).collect::<Vec<_>>(),
        [Some(Id(4)), Some(Id(5)), Some(Id(6)), None]
    );
    let spring = harness.scene().spring(Id(6)).unwrap();
    assert_eq!((spring.a, spring.b, spring.stiffness), (Id(4), Id(5), 7.0));
}

#[test]
fn a_mass_takes_its_springs_and_the_centre_with_it_and_its_id_is_not_given_again() {
    let mut harness = Harness::new(&format!("cent 2\n{PENDULUM}"));
    let ada = harness.join("Ada");
    harness.command(ada, json!({"type": "delete", "ids": [2, 2]}));
    assert_eq!((harness.scene().size(), harness.scene().settings().centre), (1, None));
    assert_eq!(harness.add_mass(ada, 0.0, 0.0), 4);

    harness.command(ada, json!({"type": "replace", "xsp": format!("cent 2\n{PENDULUM}")}));
    assert_eq!(harness.scene().masses().map(|mass| mass.id).collect::<Vec<_>>(), [Id(5), Id(6)]);
    assert_eq!(harness.scene().settings().centre, Some(Id(6)));
    harness.simple_command(ada, "reset");
    assert_eq!(harness[ada].scene, Scene::default());
}

#[test]
fn a_duplicated_spring_stays_tied_to_the_end_that_was_not_copied() {
    let mut harness = Harness::new(PENDULUM);
    let ada = harness.join("Ada");
    assert_eq!(harness.command(ada, json!({"type": "duplicate", "ids": [3, 2]})).ids, Some(vec![Id(4), Id(5)]));
    let spring = harness.scene().spring(Id(5)).unwrap();
    assert_eq!((spring.a, spring.b, harness[ada].mass(4).x), (Id(1), Id(4), 400.0));
}

#[test]
fn insert_ignores_the_files_settings_and_can_centre_it() {
    let mut harness = Harness::new("visc 0.5");
    let ada = harness.join("Ada");
    let outcome =
        harness.command(ada, json!({"type": "insert", "xsp": format!("{PENDULUM}zoom 2"), "at": {"x": 100, "y": 50}}));
    assert_eq!((outcome.ids.unwrap().len(), outcome.warnings.unwrap()[0].line), (3, 6));
    assert_eq!(
        harness.scene().masses().map(|mass| [mass.x, mass.y]).collect::<Vec<_>>(),
        [[50.0, 50.0], [150.0, 50.0]]
    );
    assert_eq!(harness.scene().settings(), scene("visc 0.5").settings());
}

#[test]
fn masses_are_moved_turned_mirrored_and_scaled_about_their_middle() {
    let mut harness = Harness::new(&PENDULUM.replace("400 500 0 0", "400 500 6 0"));
    let ada = harness.join("Ada");
    for (command, expected, rest_length) in [
        (json!({"type": "move", "ids": [1, 2], "dx": -50, "dy": -200}), [350.0, 300.0, 6.0, 0.0], 100.0),
        (json!({"type": "transform", "ids": [1, 2], "rotate": 90}), [300.0, 350.0, 0.0, 6.0], 100.0),
        (
            json!({"type": "transform", "ids": [1, 2], "mirror": "vertical", "scale": 2}),
            [300.0, 200.0, 0.0, -6.0],
            200.0,
        ),
        (json!({"type": "change_masses", "ids": [2], "y": 100, "fixed": true}), [300.0, 100.0, 0.0, 0.0], 200.0),
        (json!({"type": "set_rest_length", "ids": [3]}), [300.0, 100.0, 0.0, 0.0], 300.0),
    ] {
        harness.command(ada, command.clone());
        let mass = harness[ada].mass(2);
        assert_eq!([mass.x, mass.y, mass.vx, mass.vy], expected, "{command}");
        assert_eq!(harness.scene().spring(Id(3)).unwrap().rest_length, rest_length, "{command}");
    }
}

#[test]
fn a_saved_state_can_be_restored_any_number_of_times_and_outlasts_a_crash() {
    let mut harness = Harness::new(PENDULUM);
    let ada = harness.join("Ada");
    harness.simple_command(ada, "save_state");
    for _ in 0..2 {
        harness.command(ada, json!({"type": "step", "count": 30}));
        harness.command(ada, json!({"type": "delete", "ids": [1]}));
        harness = harness.after_crash();
        assert_eq!(harness.join("Ada"), ada);
        harness.simple_command(ada, "restore_state");
        assert_eq!(harness[ada].scene, scene(PENDULUM));
    }
}

#[test]
fn a_viewer_can_be_seen_but_can_change_nothing() {
    let mut harness = Harness::new(PENDULUM);
    let ada = harness.join("Ada");
    let viewer = harness.join_as(JoinRequest {
        role: Role::View,
        name: " \n".into(),
        token: "v".into(),
        tab: None,
        compact: false,
        frames: FrameFormat::None,
    });
    for command in
        [json!({"type": "play"}), json!({"type": "undo"}), json!({"type": "grab", "ids": [2], "x": 0, "y": 0})]
    {
        assert_eq!(harness.attempt(viewer, command).unwrap_err().code, Code::Forbidden);
    }
    assert_eq!(harness[ada].members[&harness[viewer].me().id].name, "Guest 2");
}

#[test]
fn names_and_seats_have_limits() {
    let mut harness = Harness::with_limits(PENDULUM, Limits { members: 2, ..Limits::DEFAULT });
    let (wordy, ada) = (harness.join(&"é".repeat(41)), harness.join(&"é".repeat(40)));
    let (ben, late) = (harness.join("Ben"), harness.join("Cy"));
    assert!(harness[wordy].complaints[0].message.contains("--max-name-length"));
    assert!(harness[late].complaints[0].message.contains("--max-members"));
    harness.say(ben, json!({"type": "rename", "name": "  Big\t\u{202e}Ben "}));
    assert_eq!(harness[ada].members[&harness[ben].me().id].name, "Big Ben");
}

#[test]
fn a_short_request_cannot_make_work_without_bound() {
    let crowd: String = (0..50).map(|id| format!("mass {id} 9 9 0 0 1 1\n")).collect();
    let mut harness = Harness::with_limits(
        &format!("{crowd}+mass 0 driver hop patience 0.001"),
        Limits { masses: 1000, links: 0, ..Limits::DEFAULT },
    );
    let ada = harness.join("Ada");
    let copies = json!({"type": "batch", "commands": vec![json!({"type": "save_state"}); 5000]});
    for command in [copies, json!({"type": "step", "count": 1_000_000})] {
        assert_eq!(harness.attempt(ada, command).unwrap_err().code, Code::Limit);
        assert!(!harness[ada].status.has_saved_state && harness[ada].status.at_start);
    }
}

#[test]
fn new_column_headings_drop_the_quantities_of_the_old_ones() {
    let mut harness = Harness::new(PENDULUM);
    let host = harness.join_in(Role::Host, "Hal");
    let typed = json!({"type": "change_settings", "table_columns": "Masa;Nota", "table_quantities": "mass;"});
    harness.command(host, typed);
    let refusal = harness.attempt(host, json!({"type": "change_settings", "table_quantities": "masa"})).unwrap_err();
    assert!(refusal.code == Code::BadValue && refusal.message.contains("`masa`"), "{refusal}");
    harness.command(host, json!({"type": "change_settings", "table_columns": "Period"}));
    assert_eq!(harness.scene().settings().table_quantities, "");
    harness.simple_command(host, "undo");
    assert_eq!(harness.scene().settings().table_quantities, "mass;");
}

#[test]
fn settings_that_the_first_release_lacks_reach_mirrors_outside_the_changed_event() {
    let mut harness = Harness::new(PENDULUM);
    let ada = harness.join("Ada");
    harness.command(ada, json!({"type": "replace", "xsp": format!("{PENDULUM}+scene autoplay 0")}));
    assert!(!harness[ada].scene.settings().autoplay);
    harness.simple_command(ada, "undo");
    assert!(harness[ada].scene.settings().autoplay);
    let changed: Vec<_> =
        harness[ada].events.iter().map(|event| json!(event)).filter(|event| event["type"] == "changed").collect();
    let changed = json!(changed).to_string();
    assert!(changed.contains("viscosity") && !changed.contains("autoplay"));
}

#[test]
fn hidden_values_keep_the_order_by_which_classes_address_them() {
    let hidden =
        "+spng 1 hide_damping 1 hide_stiffness 1\n+mass 2 hide_mass 1\n+scene hide_viscosity 1\n+scene hide_gravity 1";
    let names: Vec<_> = scene(&format!("{PENDULUM}{hidden}")).secrets().iter().map(|secret| secret.property).collect();
    assert_eq!(names, ["mass", "stiffness", "damping", "gravity_strength", "viscosity"]);
}
