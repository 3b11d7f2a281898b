//! The messages of a connection that asked for `"compact": true`. `docs/compact.md` gives the layout byte by byte.
//!
//! A compact event is an event's JSON with its long lists left empty, and a table for each of those. A table is written
//! column by column and names its columns, so a decoder needs to know nothing of the properties.

mod decode;
mod sequence;
mod table;

pub use decode::decode;
use serde::Serialize;
use serde_json::{Value as Json, json};
use table::Tables;

use crate::{Change, Delta, Event, ObjectKind, PropertyValues, Scene, SceneObject, censor};

// The first byte of each binary message is its kind.

/// A frame.
pub const FRAME: u8 = 0;
/// A compact event, or the last piece of one.
pub const EVENT: u8 = 1;
/// A piece of a compact event that has more to come.
pub const EVENT_PIECE: u8 = 2;
/// [Presence](crate::frame::presence).
pub const PRESENCE: u8 = 3;

/// A scene or a change of fewer objects than this stays JSON, which people can read.
pub const FEWEST_ROWS: usize = 64;

/// Whether `event` has a compact form.
pub fn is_long(event: &Event) -> bool {
    match event {
        Event::Changed { changes, .. } => changes.iter().any(|change| change.size() >= FEWEST_ROWS),
        Event::ObjectsChanged { changes, .. } => changes.iter().any(|delta| delta.size() >= FEWEST_ROWS),
        Event::Holding(holding) => holding.ids.len() >= FEWEST_ROWS,
        _ => false,
    }
}

/// `event` in the compact form. If it is `censored`, it decodes to what [`censor`] gives.
pub fn encode(event: &Event, censored: bool) -> Vec<u8> {
    let mut tables = Tables::new(censored);
    let event = match event {
        Event::Changed { by, changes } => {
            let changes = changes.iter().enumerate().map(|(index, it)| change(&mut tables, index, it));
            json!({"type": "changed", "by": by, "changes": Vec::from_iter(changes)})
        }
        Event::ObjectsChanged { by, changes } => {
            let changes = changes.iter().enumerate().map(|(index, it)| delta(&mut tables, index, it));
            json!({"type": "objects_changed", "by": by, "changes": Vec::from_iter(changes)})
        }
        Event::Holding(holding) => {
            tables.ids(json!(["ids"]), &holding.ids);
            let mut event = json!(event);
            event["ids"] = json!([]);
            event
        }
        other => as_json(other, censored),
    };
    tables.finish(event)
}

/// The `scene` event, which follows a `welcome` or a `snapshot` that has no scene. It has no warm starts.
pub fn encode_scene(scene: &Scene, censored: bool) -> Vec<u8> {
    let mut tables = Tables::new(censored);
    let mut json = json!({"settings": as_json(scene.settings(), censored), "masses": [], "springs": []});
    let objects: Vec<_> = scene.objects().collect();
    for of_kind in objects.chunk_by(|a, b| a.kind() == b.kind()) {
        let list = of_kind[0].kind().list();
        json[list] = json!([]);
        tables.objects(json!(["scene", list]), of_kind);
    }
    tables.finish(json!({"type": "scene", "scene": json}))
}

/// The JSON of a `welcome` or a `snapshot` for a compact connection.
pub fn snapshot_text(event: &Event, censored: bool, with_scene: bool) -> String {
    /// Puts the `type` first, where people look for it.
    #[derive(Serialize)]
    struct Tagged {
        r#type: Option<Json>,
        #[serde(flatten)]
        fields: serde_json::Map<String, Json>,
    }
    let Json::Object(mut fields) = as_json(event, censored) else { unreachable!("an event is an object") };
    if !with_scene {
        fields.remove("scene");
    }
    if matches!(event, Event::Welcome(_)) {
        fields.insert("compact".into(), true.into());
    }
    serde_json::to_string(&Tagged { r#type: fields.remove("type"), fields }).expect("an event is plain JSON")
}

fn as_json(value: &impl Serialize, censored: bool) -> Json {
    if censored { censor(value) } else { json!(value) }
}

/// The JSON of the change at `index` in its event, less what goes into `tables`.
fn change(tables: &mut Tables, index: usize, change: &Change) -> Json {
    let path = |list: &str| json!(["changes", index, list]);
    match change {
        Change::Add { masses, springs } if change.size() >= FEWEST_ROWS => {
            tables.objects(path("masses"), &Vec::from_iter(masses.iter().map(|it| it as &dyn SceneObject)));
            tables.objects(path("springs"), &Vec::from_iter(springs.iter().map(|it| it as &dyn SceneObject)));
            json!({"type": "add", "masses": [], "springs": []})
        }
        Change::Remove { masses, springs } if change.size() >= FEWEST_ROWS => {
            tables.ids(path("masses"), masses);
            tables.ids(path("springs"), springs);
            json!({"type": "remove", "masses": [], "springs": []})
        }
        Change::SetMasses { masses } if masses.len() >= FEWEST_ROWS => {
            let mut patches = masses.iter().map(|edit| (edit.id, &edit.patch as &dyn PropertyValues));
            tables.patches(path("masses"), ObjectKind::Mass, &mut patches);
            json!({"type": "set_masses", "masses": []})
        }
        Change::SetSprings { springs } if springs.len() >= FEWEST_ROWS => {
            let mut patches = springs.iter().map(|edit| (edit.id, &edit.patch as &dyn PropertyValues));
            tables.patches(path("springs"), ObjectKind::Spring, &mut patches);
            json!({"type": "set_springs", "springs": []})
        }
        short => as_json(short, tables.censored),
    }
}

/// As [`change`], for objects of any kinds.
fn delta(tables: &mut Tables, index: usize, delta: &Delta) -> Json {
    let path = |kind: ObjectKind| json!(["changes", index, kind.list()]);
    let is_long = delta.size() >= FEWEST_ROWS;
    match (delta, delta.patched_kind()) {
        (Delta::Add(objects), _) if is_long => {
            let mut json = json!({"type": "add", "masses": [], "springs": []});
            for of_kind in Vec::from_iter(objects.iter()).chunk_by(|a, b| a.kind() == b.kind()) {
                json[of_kind[0].kind().list()] = json!([]);
                tables.objects(path(of_kind[0].kind()), of_kind);
            }
            json
        }
        (Delta::Remove(ids), _) if is_long => {
            let mut json = json!({"type": "remove", "masses": [], "springs": []});
            for &kind in ObjectKind::ALL.iter().filter(|&&kind| !ids.of_kind(kind).is_empty()) {
                json[kind.list()] = json!([]);
                tables.ids(path(kind), ids.of_kind(kind));
            }
            json
        }
        (_, Some(kind)) if is_long => {
            tables.patches(path(kind), kind, &mut delta.patches());
            json!({"type": format!("set_{}", kind.list()), kind.list(): []})
        }
        _ => as_json(delta, tables.censored),
    }
}
