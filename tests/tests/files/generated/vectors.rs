//! Generates the test vectors for the rules that the client has to restate, because it cannot wait for the server.
//!
//! Every expected value here comes from running the real engine or server. `tests/browser/vectors.spec.js` then checks
//! the client's functions against the same file, so a rule cannot change on one side only.

use serde_json::{Value, json};
use springroom_physics::Simulation;
use springroom_protocol::{
    Code, Id, Kind, MassPatch, Patch, Probe, Property, Quantity, Scene, Settings, SettingsPatch, SpringPatch, censor,
    xsp,
};
use springroom_tests::{Client, TestServer, scene};

/// Masses 1 and 2, 100 apart, and spring 3 between them.
const PAIR: &str = "mass 1 200 300 0 0 2 1\nmass 2 260 380 0 0 3 1\nspng 1 1 2 5 0.5 100\n+format 1\n";

/// A scene as the client receives it, less the settings that have their defaults. The file states those once.
fn compact(mut scene: Value) -> Value {
    let defaults = json!(Settings::default());
    scene["settings"].as_object_mut().unwrap().retain(|name, value| defaults[name] != *value);
    scene
}

/// To nine digits, so that the file does not depend on the order of a sum.
fn rounded(value: f64) -> f64 {
    format!("{value:.8e}").parse::<f64>().unwrap() + 0.0
}

fn position(scene: &Scene, id: u64) -> Value {
    let mass = scene.mass(Id(id)).unwrap();
    json!({"x": rounded(mass.x), "y": rounded(mass.y)})
}

/// A socket with the edit role, in a new room.
async fn editor_of(server: &TestServer, text: &str) -> Client {
    server.join(&server.room(text).await, "Ada").await
}

/// Whether a command is refused with `code`. Any other refusal means that the case is badly set up.
async fn is_refused(client: &mut Client, command: Value, code: Code) -> bool {
    match client.command(command.clone()).await {
        Ok(_) => false,
        Err(refusal) if refusal.code == code => true,
        Err(refusal) => panic!("{command}: {refusal:?}"),
    }
}

fn radius() -> Vec<Value> {
    // The radius steps from 3 to 4 between 1.59 and 1.6. A negative mass is a nail.
    let by_mass = ["0.001", "0.4", "1", "1.59", "1.6", "100", "1e6", "1e20", "-1", "-500"].map(|mass| (mass, ""));
    let set = [("9", "+mass 1 radius 0"), ("9", "+mass 1 radius 2.5"), ("-9", "+mass 1 radius 200")];
    let case = |(mass, parts)| {
        let scene = scene(&format!("mass 1 300 300 0 0 {mass} 1\n+format 1\n{parts}\n"));
        json!({"scene": compact(json!(scene)), "radius": scene.mass(Id(1)).unwrap().radius()})
    };
    by_mass.into_iter().chain(set).map(case).collect()
}

/// The force that an instrument reads on a spring whose ends are at rest.
fn tension() -> Vec<Value> {
    let mut cases = Vec::new();
    for kind in ["spring", "rope", "strut", "stick", "seek"] {
        for parts in ["", "broken 1", "muscle 0.8 muscle_phase 0.4", "muscle 0.5 muscle_phase 0.9 one_way 1"] {
            for rest_length in ["80", "100", "125"] {
                let pair = PAIR.replace("0.5 100", &format!("0.5 {rest_length}"));
                let wave = "+scene wave_amplitude 0.4\n+scene wave_phase 0.1";
                let scene = scene(&format!("{pair}+spng 1 kind {kind} {parts}\n{wave}\n"));
                let force = Simulation::new(scene.clone()).read(&[Probe::of(Id(3), Quantity::Force)]).values[0];
                cases.push(json!({"scene": compact(json!(scene)), "tension": rounded(force.unwrap())}));
            }
        }
    }
    cases
}

/// The wave's phase after running for a time.
fn wave() -> Vec<Value> {
    let case = |(speed, backwards, time): (f64, u8, f64)| {
        let wave = format!("+scene wave_phase 0.3\n+scene wave_speed {speed}\n+scene wave_backwards {backwards}");
        let scene = scene(&format!("{PAIR}+spng 1 muscle 0.1\n{wave}\n"));
        let mut simulation = Simulation::new(scene.clone());
        simulation.run_for(time).unwrap();
        json!({"scene": compact(json!(scene)), "time": time, "phase": rounded(simulation.scene().settings().wave_phase)})
    };
    [(0.2, 0, 1.0), (0.2, 0, 9.0), (0.2, 1, 4.0), (-0.35, 0, 2.5), (-0.35, 1, 2.5)].map(case).into()
}

/// Where a mass that does not bounce ends up when it falls towards a wall, and where it would with no walls.
fn walls() -> Vec<Value> {
    let fall = |direction: u32, mass: u32, walls: &str| {
        let scene = scene(&format!("frce 0 1 10 {direction}\nwall {walls}\nmass 1 300 250 0 0 {mass} 0\n"));
        let mut simulation = Simulation::new(scene.clone());
        simulation.run_for(15.0).unwrap();
        (scene, position(simulation.scene(), 1))
    };
    let mut cases = Vec::new();
    for direction in [0, 90, 180, 270] {
        // Each wall is on in one of these and off in the other.
        for (mass, walls) in [(1, "1 1 0 0"), (100, "0 0 1 1")] {
            let ((_, unhindered), (scene, end)) = (fall(direction, mass, "0 0 0 0"), fall(direction, mass, walls));
            cases.push(json!({"scene": compact(json!(scene)), "unhindered": unhindered, "end": end}));
        }
    }
    cases
}

/// A length or a force as the server exports it.
fn units() -> Vec<Value> {
    let case = |line| {
        let scene = scene(&format!("{PAIR}{line}\n"));
        json!({"scale": scene.settings().scale, "value": 37.5, "si": rounded(scene.settings().to_si(37.5))})
    };
    ["", "+scene scale 100", "+scene scale 0.25"].map(case).into()
}

/// The hidden values, and the scene as it reaches a member who is not told them.
fn secrets() -> Vec<Value> {
    let case = |lines| {
        let scene = scene(&format!("{PAIR}{lines}\n"));
        let secrets = scene.secrets().into_iter().map(|secret| json!({"id": secret.object, "name": secret.property}));
        let masked = scene.masked(&[]);
        json!({"scene": compact(censor(&masked)), "masked": compact(json!(masked)), "secrets": Vec::from_iter(secrets)})
    };
    let objects = "+mass 2 hide_mass 1\n+spng 1 hide_stiffness 1 hide_damping 1";
    ["", "+spng 1 hide_damping 1", objects, "+scene hide_gravity 1\n+scene hide_viscosity 1"].map(case).into()
}

/// The lines that the server writes for a scene's objects, which is what Copy puts on the clipboard.
fn clipboard() -> Vec<Value> {
    let case = |lines| {
        let scene = scene(&format!("{PAIR}{lines}\n"));
        let settings_only = xsp::write(&springroom_tests::scene(xsp::HEADER));
        let text = xsp::write(&scene);
        let lines = text.lines().filter(|line| !settings_only.lines().any(|other| other == *line));
        json!({"scene": compact(json!(scene)), "lines": Vec::from_iter(lines)})
    };
    let parts = "+mass 1 radius 12 colour ff8800 outline 1\n+spng 1 kind rope breaks_at 40";
    ["", "mass 3 50.5 60 -1 2 -4 0.25", parts].map(case).into()
}

/// A valid value for a property that differs from its present one, since setting the same value is always allowed.
fn another_value(property: &Property, present: &Value) -> Value {
    let candidates = match property.kind {
        Kind::Number(range) => {
            let least = range.min.map_or(1.0, f64::ceil).max(1.0);
            let fits = |value: &f64| range.max.is_none_or(|max| *value <= max);
            let numbers = [least, least + 1.0, 0.5].into_iter().filter(fits);
            let differing = numbers.filter(|&value| present.as_f64() != Some(value));
            differing.map(|value| if range.whole { json!(value as u64) } else { json!(value) }).collect()
        }
        Kind::Flag => vec![json!(*present != true)],
        Kind::Mass => vec![json!(1)],
        Kind::Text { .. } if ["instruments", "overlays"].contains(&property.name) => vec![json!("ruler")],
        Kind::Text { .. } => vec![json!("mass")],
        Kind::Choice { options } => options.iter().rev().map(|option| json!(option)).collect(),
        Kind::Colour => vec![json!("123456")],
        _ => panic!("no value is known for {}", property.name),
    };
    candidates.into_iter().find(|value| value != present).unwrap()
}

/// Tries to change every property of mass 1, spring 3 and the settings with the edit role, and lists the refusals.
async fn locks(server: &TestServer) -> Vec<Value> {
    let mut cases = Vec::new();
    for lines in [
        "",
        "+scene lock_settings 1",
        "+scene locked_properties \"mass  stiffness gravity radius new_damping\"",
        "+mass 1 locked 1",
        "+spng 1 locked 1",
        "+mass 1 hide_mass 1\n+spng 1 hide_damping 1\n+scene hide_gravity 1",
    ] {
        let text = format!("{PAIR}{lines}\n");
        let (whole, mut client) = (json!(scene(&text)), editor_of(server, &text).await);
        let mut case = json!({"scene": compact(whole.clone())});
        for (holder, command, present, properties) in [
            ("mass", json!({"type": "change_masses", "ids": [1]}), &whole["masses"][0], MassPatch::PROPERTIES),
            ("spring", json!({"type": "change_springs", "ids": [3]}), &whole["springs"][0], SpringPatch::PROPERTIES),
            ("settings", json!({"type": "change_settings"}), &whole["settings"], SettingsPatch::PROPERTIES),
        ] {
            let mut locked = Vec::new();
            for property in properties {
                let mut command = command.clone();
                command[property.name] = another_value(property, &present[property.name]);
                if is_refused(&mut client, command, Code::Locked).await {
                    locked.push(property.name);
                }
            }
            case["locked"][holder] = json!(locked);
        }
        cases.push(case);
    }
    cases
}

/// Whether the edit role is refused a grab of mass 1.
async fn grabs(server: &TestServer) -> Vec<Value> {
    let mut cases = Vec::new();
    for mass in [2, -2] {
        for lines in ["", "+mass 1 locked 1", "+scene locked_properties \"y\"", "+scene locked_properties \"mass\""] {
            let text = format!("mass 1 200 300 0 0 {mass} 1\n+format 1\n{lines}\n");
            let grab = json!({"type": "grab", "ids": [1], "x": 200, "y": 300});
            let locked = is_refused(&mut editor_of(server, &text).await, grab, Code::Locked).await;
            cases.push(json!({"scene": compact(json!(scene(&text))), "locked": locked}));
        }
    }
    cases
}

/// Whether one more spring of a length is refused by the budget.
async fn budget(server: &TestServer) -> Vec<Value> {
    let mut cases = Vec::new();
    for (lines, length) in
        [("", 49.0), ("", 50.00000001), ("", 50.001), ("+spng 1 locked 1", 150.0), ("+spng 1 locked 1", 151.0)]
    {
        let text = format!("{PAIR}+scene budget 150\n{lines}\n");
        let add = json!({"type": "add_spring", "a": 1, "b": 2, "rest_length": length});
        let over = is_refused(&mut editor_of(server, &text).await, add, Code::OverBudget).await;
        cases.push(json!({"scene": compact(json!(scene(&text))), "length": length, "over": over}));
    }
    cases
}

/// Where the `transform` command puts three masses.
async fn transforms(server: &TestServer) -> Vec<Value> {
    let text = format!("{PAIR}mass 3 330 310 0 0 50 1\n");
    let mut cases = Vec::new();
    for transform in [
        json!({"rotate": 15}),
        json!({"scale": 0.8}),
        json!({"mirror": "horizontal"}),
        json!({"mirror": "vertical", "scale": 1.25, "rotate": -100}),
    ] {
        let mut command = transform.clone();
        (command["type"], command["ids"]) = (json!("transform"), json!([1, 2, 3]));
        let mut client = editor_of(server, &text).await;
        client.command(command).await.unwrap();
        let ends = [1, 2, 3].map(|id| position(&client.mirror.scene, id));
        cases.push(json!({"scene": compact(json!(scene(&text))), "transform": transform, "ends": ends}));
    }
    cases
}

/// The vectors as JSON, with one case on each line so that a change shows clearly in a diff.
pub async fn file() -> String {
    let server = TestServer::start().await;
    let rules = [
        ("radius", radius()),
        ("tension", tension()),
        ("wave", wave()),
        ("walls", walls()),
        ("units", units()),
        ("secrets", secrets()),
        ("clipboard", clipboard()),
        ("locks", locks(&server).await),
        ("grabs", grabs(&server).await),
        ("budget", budget(&server).await),
        ("transforms", transforms(&server).await),
    ];
    let mut text = format!("{{\n\"default_settings\": {}", json!(Settings::default()));
    for (name, cases) in rules {
        text += &format!(",\n\"{name}\": [\n{}\n]", Vec::from_iter(cases.iter().map(Value::to_string)).join(",\n"));
    }
    text + "\n}\n"
}
