use std::collections::BTreeSet;

use reqwest::Method;
use serde_json::{Value, json};
use springroom_protocol::http::Problem;
use springroom_protocol::{Code, Role};
use springroom_tests::PENDULUM;

use super::{EVERYONE, World, document, server};

/// One of each command, with the least role that may give it. Those that take the pendulum's ids away come last.
fn commands() -> Vec<(Role, Value)> {
    let plain = |role, kinds: &[&str]| kinds.iter().map(|kind| (role, json!({"type": kind}))).collect::<Vec<_>>();
    let with_fields = vec![
        (Role::Play, json!({"type": "grab", "ids": [2], "x": 0, "y": 0})),
        (Role::Play, json!({"type": "carry", "ids": [2]})),
        (Role::Play, json!({"type": "throw", "vx": 1, "vy": 1})),
        (Role::Play, json!({"type": "tug", "id": 2, "x": 0, "y": 0})),
        (Role::Play, json!({"type": "release"})),
        (Role::Play, json!({"type": "take", "id": 2})),
        (Role::Edit, json!({"type": "add_mass", "x": 1, "y": 2})),
        (Role::Edit, json!({"type": "add_spring", "a": 1, "b": 2})),
        (Role::Edit, json!({"type": "add_hinge", "a": 1, "pivot": 2, "b": 4})),
        (Role::Edit, json!({"type": "add_skin", "masses": [1, 2, 4]})),
        (Role::Edit, json!({"type": "change_hinges", "ids": [6], "damping": 3})),
        (Role::Edit, json!({"type": "change_skins", "ids": [7], "pressure": 1})),
        (Role::Edit, json!({"type": "add_note", "x": 1, "y": 2})),
        (Role::Edit, json!({"type": "add_control", "springs": [3], "property": "damping"})),
        (Role::Edit, json!({"type": "add_readout", "masses": [2], "quantity": "speed"})),
        (Role::Edit, json!({"type": "change_notes", "ids": [8], "text": "Hello"})),
        (Role::Edit, json!({"type": "change_controls", "ids": [9], "max": 3})),
        (Role::Edit, json!({"type": "change_readouts", "ids": [10], "unit": "cm/s"})),
        (Role::Play, json!({"type": "set_control", "id": 9, "value": 2})),
        (Role::Edit, json!({"type": "set_course", "countdown": 10})),
        (Role::Play, json!({"type": "enter", "xsp": "mass 1 0 0 0 0 1 1\nmass 2 9 0 0 0 1 1\nspng 1 1 2 1 1 9"})),
        (Role::Play, json!({"type": "change_entrant", "id": 15, "name": "Sledge"})),
        (Role::Play, json!({"type": "start_race"})),
        (Role::Play, json!({"type": "stop_race"})),
        (Role::Play, json!({"type": "withdraw", "id": 15})),
        (Role::Edit, json!({"type": "change_masses", "ids": [2], "mass": 3})),
        (Role::Edit, json!({"type": "change_springs", "ids": [3], "damping": 3})),
        (Role::Edit, json!({"type": "change_settings", "viscosity": 3})),
        (Role::Edit, json!({"type": "push", "ids": [2], "impulse": [1, 0]})),
        (Role::Edit, json!({"type": "move", "ids": [2], "dx": 1, "dy": 1})),
        (Role::Edit, json!({"type": "transform", "ids": [1, 2], "rotate": 5})),
        (Role::Edit, json!({"type": "set_rest_length", "ids": [3]})),
        (Role::Edit, json!({"type": "duplicate", "ids": [2]})),
        (Role::Edit, json!({"type": "insert", "xsp": PENDULUM})),
        (Role::Edit, json!({"type": "insert_fitted", "xsp": PENDULUM})),
        (Role::Edit, json!({"type": "batch", "commands": [{"type": "pause"}, {"type": "add_mass", "x": 1, "y": 2}]})),
        (Role::Edit, json!({"type": "keep_design", "command": {"type": "move", "ids": [2], "dx": 1}})),
        (Role::Host, json!({"type": "revert", "member": "nobody"})),
    ];
    let destructive = vec![
        (Role::Edit, json!({"type": "delete", "ids": [3]})),
        (Role::Edit, json!({"type": "replace", "xsp": PENDULUM})),
    ];
    let playing = plain(Role::Play, &["play", "pause", "step", "back_to_start"]);
    let editing = plain(Role::Edit, &["set_start", "save_state", "restore_state", "undo", "redo"]);
    [with_fields, playing, editing, destructive, plain(Role::Edit, &["reset"])].concat()
}

#[tokio::test]
async fn the_table_has_every_command() {
    let document = document(&server().await).await;
    let kinds = document["components"]["schemas"]["Command"]["oneOf"].as_array().unwrap().iter().map(|variant| {
        let mut parts = variant["allOf"].as_array().into_iter().flatten().chain([variant]);
        parts.find_map(|part| part.pointer("/properties/type/enum/0")).unwrap().to_string()
    });
    let listed: BTreeSet<_> = commands().iter().map(|(_, command)| command["type"].to_string()).collect();
    assert_eq!(kinds.collect::<BTreeSet<_>>(), listed);
}

#[tokio::test]
async fn each_command_needs_its_role_on_a_socket_and_over_rest() {
    let server = server().await;
    let watched = World::new(&server).await;
    let before = watched.state().await;
    for who in EVERYONE {
        let (allowed, refused): (Vec<_>, Vec<_>) =
            commands().into_iter().partition(|(least, _)| who.role() >= Some(*least));
        let post = async |world: &World<'_>, key, command: &Value| {
            let request = world.request(Method::POST, &format!("/rooms/{}/commands", world.pupil.room), key);
            let response = request.json(&[command]).send().await.unwrap();
            if response.status() == 200 { None } else { Some(response.json::<Problem>().await.unwrap().code) }
        };

        let key = watched.key(who).await;
        let mut client = server.greet(&watched.pupil.room, key.unwrap_or_default()).await;
        for (_, command) in &refused {
            let code = post(&watched, key, command).await;
            assert!(
                matches!(code, Some(Code::BadKey | Code::Moved | Code::Forbidden)),
                "{command} by {who:?}: {code:?}"
            );
            if who.role().is_some() {
                assert_eq!(
                    client.command(command.clone()).await.unwrap_err().code,
                    Code::Forbidden,
                    "{command} by {who:?}"
                );
            }
        }
        if who.role().is_none() {
            assert!(matches!(client.closed().await.unwrap().code, Code::BadKey | Code::Moved), "{who:?}");
        }
        assert_eq!(watched.state().await, before, "{who:?}");
        if allowed.is_empty() {
            continue;
        }

        let (by_socket, by_rest) = tokio::join!(World::new(&server), World::new(&server));
        let mut client = server.greet(&by_socket.pupil.room, by_socket.key(who).await.unwrap()).await;
        let key = by_rest.key(who).await;
        for (_, command) in allowed {
            let kind = command["type"].as_str().unwrap();
            let nothing = (kind == "revert").then_some(Code::NothingToDo);
            // A player could not add the control or the course, and so gets as far as looking for them.
            let missing = match kind {
                "set_control" | "change_entrant" | "withdraw" => Some(Code::NoSuchObject),
                "enter" | "start_race" => Some(Code::NothingToDo),
                _ => None,
            };
            let nothing = nothing.or(missing.filter(|_| who.role() == Some(Role::Play)));
            let needs_a_socket =
                ["grab", "carry", "throw", "tug", "release", "take"].contains(&kind).then_some(Code::BadRequest);
            assert_eq!(post(&by_rest, key, &command).await, nothing.or(needs_a_socket), "{command} by {who:?}");
            assert_eq!(client.command(command.clone()).await.err().map(|it| it.code), nothing, "{command} by {who:?}");
        }
    }
}
