//! Compact events with the JSON that each stands for, which the JavaScript and Python decoders must agree with.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use springroom_protocol::{Change, Event, Id, MassPatch, Scene, censor, compact};

/// Ids this high do not fit in 32 bits.
const HIGH: u64 = 1 << 47;

/// Just enough objects for tables, with every sort of column and value.
fn scene() -> Scene {
    let masses = (1..=40).map(|n: u64| {
        let (name, x) = (["", "bead ", "bé 🧵", "bè \""][n as usize / 11], [-0.0, 0.0, 5e-324, 1e300][n as usize % 4]);
        let mut mass =
            json!({"id": n * n, "x": x, "y": n as f64 / 7.0, "fixed": n.is_multiple_of(9), "name": format!("{name}{n}")});
        if n.is_multiple_of(5) {
            (mass["hide_mass"], mass["radius"]) = (json!(true), json!(n));
        }
        mass
    });
    let springs = (1..30).map(|n: u64| {
        let (kind, colour) = (["spring", "rope"][n as usize % 2], (n > 20).then_some("ff8800"));
        json!({"id": HIGH + n, "a": n * n, "b": (n * 7 % 10 + 31).pow(2), "kind": kind, "colour": colour})
    });
    serde_json::from_value(json!({
        "settings": {},
        "masses": Vec::from_iter(masses),
        "springs": Vec::from_iter(springs),
        "hinges": [{"id": 2, "a": 9, "pivot": 1, "b": 4}],
        "skins": [{"id": 3, "masses": [1, 4, 9]}, {"id": 5, "masses": [1, 4, 9]}],
    }))
    .unwrap()
}

pub fn file() -> String {
    let scene = scene().masked(&[]);
    let patch = |n: u64| {
        let patch = json!({"vx": n % 3, "radius": n.is_multiple_of(2).then_some(2.5)});
        (Id(100 - n), if n.is_multiple_of(7) { MassPatch::default() } else { serde_json::from_value(patch).unwrap() })
    };
    let changes = vec![
        Change::Remove { masses: Vec::new(), springs: (0..70).map(|n| Id(HIGH * (n % 2) + n)).collect() },
        Change::Remove { masses: vec![Id(7)], springs: Vec::new() },
        (0..70).map(patch).collect(),
    ];
    let changed = Event::Changed { by: None, changes };
    let case = |name, bytes: Vec<u8>, event: Value| {
        format!("  \"{name}\": {}", json!({"bytes": BASE64_STANDARD.encode(bytes), "event": event}))
    };
    let cases = [
        case("scene", compact::encode_scene(&scene, true), json!({"type": "scene", "scene": censor(&scene)})),
        case("changed", compact::encode(&changed, false), json!(changed)),
    ];
    format!("{{\n{}\n}}\n", cases.join(",\n"))
}
