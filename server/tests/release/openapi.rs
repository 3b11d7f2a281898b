//! All that a release's OpenAPI document offers is still offered.

use serde_json::{Value, json};
use springroom_tests::answer;

use crate::release::Release;
use crate::schema::{Direction, SchemaCheck, entries, items};
use crate::server::Server;

/// The changes between two documents that would break a client. Descriptions and the names of schemas do not count.
fn breaks(released: &Value, current: &Value) -> Vec<String> {
    let mut check = SchemaCheck::new(released, current);
    if !items(&released["servers"]).all(|old| items(&current["servers"]).any(|new| new["url"] == old["url"])) {
        check.report("servers", "the routes have moved");
    }
    for (path, methods) in entries(&released["paths"]) {
        for (method, old) in entries(methods) {
            let place = format!("{method} {path}");
            match current["paths"][path].get(method) {
                Some(new) => {
                    compare_security(&mut check, &place, old, new);
                    compare_request(&mut check, &place, old, new);
                    compare_responses(&mut check, &place, old, new);
                }
                None => check.report(&place, "the route is gone"),
            }
        }
    }
    check.breaks
}

fn compare_security(check: &mut SchemaCheck, place: &str, old: &Value, new: &Value) {
    // Any one of an operation's requirements lets a caller in. Having none is the same as having an empty one.
    let ways_in = |operation: &Value| match items(&operation["security"]).cloned().collect::<Vec<_>>() {
        requirements if requirements.is_empty() => vec![json!({})],
        requirements => requirements,
    };
    let current = ways_in(new);
    for way in ways_in(old).iter().filter(|way| !current.contains(way) && !current.contains(&json!({}))) {
        check.report(place, format_args!("the security requirement {way} is no longer enough"));
    }
}

fn compare_request<'a>(check: &mut SchemaCheck<'a>, place: &str, old: &'a Value, new: &'a Value) {
    let (released, current) = (check.released, check.current);
    let old_parameters: Vec<_> = items(&old["parameters"]).map(|one| released.resolve(one)).collect();
    let new_parameters: Vec<_> = items(&new["parameters"]).map(|one| current.resolve(one)).collect();
    let is_same = |a: &Value, b: &Value| a["name"] == b["name"] && a["in"] == b["in"];
    for old in &old_parameters {
        let place = format!("{place} {}", old["name"]);
        match new_parameters.iter().find(|new| is_same(old, new)) {
            Some(new) => check.compare(&place, &old["schema"], &new["schema"], Direction::Request),
            None => check.report(&place, "the parameter is gone"),
        }
    }
    for new in new_parameters.iter().filter(|new| new["required"] == true) {
        if !old_parameters.iter().any(|old| is_same(old, new) && old["required"] == true) {
            check.report(place, format_args!("the parameter {} has become required", new["name"]));
        }
    }

    let (old, new) = (released.resolve(&old["requestBody"]), current.resolve(&new["requestBody"]));
    if new["required"] == true && old["required"] != true {
        check.report(place, "a body has become required");
    }
    compare_content(check, &format!("{place} body"), old, new, Direction::Request);
}

fn compare_responses<'a>(check: &mut SchemaCheck<'a>, place: &str, old: &'a Value, new: &'a Value) {
    for (status, old) in entries(&old["responses"]) {
        let place = format!("{place} {status}");
        let Some(new) = new["responses"].get(status) else {
            check.report(&place, "the response is gone");
            continue;
        };
        let (old, new) = (check.released.resolve(old), check.current.resolve(new));
        for (header, _) in entries(&old["headers"]).filter(|(header, _)| new["headers"].get(header).is_none()) {
            check.report(&place, format_args!("the header {header} is gone"));
        }
        compare_content(check, &place, old, new, Direction::Response);
    }
}

fn compare_content<'a>(check: &mut SchemaCheck<'a>, place: &str, old: &'a Value, new: &'a Value, direction: Direction) {
    for (media_type, old) in entries(&old["content"]) {
        match new["content"].get(media_type) {
            Some(new) if old.get("schema").is_some() => check.compare(place, &old["schema"], &new["schema"], direction),
            Some(_) => {}
            None => check.report(place, format_args!("{media_type} is gone")),
        }
    }
}

#[tokio::test]
async fn the_document_is_compatible() {
    let server = Server::empty();
    let current: Value = answer(server.request("GET", "/openapi.json")).await;
    for release in Release::all() {
        let found = breaks(&release.openapi(), &current);
        assert!(found.is_empty(), "release {}: {found:#?}", release.version());
    }
}

/// The breaks in the first release's document once `place` has `value`, or with null is removed. The place is a path
/// with spaces between its steps, and starts among the paths or the schemas.
fn breaks_with(place: &str, value: Value) -> Vec<String> {
    let released = Release::first().openapi();
    let mut current = released.clone();
    let start = if place.starts_with('/') { "/paths" } else { "/components/schemas" };
    let steps: String = place.split(' ').map(|step| format!("/{}", step.replace('/', "~1"))).collect();
    let (parent, last) = steps.rsplit_once('/').unwrap();
    match (current.pointer_mut(&format!("{start}{parent}")).expect(place), value) {
        (Value::Array(array), Value::Null) => drop(array.remove(last.parse().unwrap())),
        (Value::Array(array), value) => array.insert(last.parse().unwrap(), value),
        (Value::Object(object), Value::Null) => drop(object.remove(&last.replace("~1", "/")).expect(place)),
        (object, value) => object[last.replace("~1", "/")] = value,
    }
    breaks(&released, &current)
}

#[test]
fn each_kind_of_break_is_found() {
    let required_parameter = json!({"name": "sort", "in": "query", "required": true});
    for (place, value, expected) in [
        ("/demos", json!(null), "get /demos: the route is gone"),
        ("/rooms/{id} delete", json!(null), "delete /rooms/{id}: the route is gone"),
        ("/demos get security", json!([{"admin": []}]), "{} is no longer enough"),
        ("/classes/{id}/table post security 1", json!(null), r#"{"pupil":[]} is no longer enough"#),
        ("/scenes get parameters 0", json!(null), r#""search": the parameter is gone"#),
        ("/scenes get parameters 0", required_parameter, r#"the parameter "sort" has become required"#),
        ("/scenes get parameters 2 schema maximum", json!(100), r#""limit": maximum has become 100"#),
        ("/rooms post requestBody required", json!(true), "a body has become required"),
        ("/rooms post requestBody content text/plain", json!(null), "text/plain is gone"),
        ("/rooms post responses 201", json!(null), "post /rooms 201: the response is gone"),
        ("Command oneOf 0", json!(null), "add_mass is gone"),
        ("Move properties dx", json!(null), "(move): the field dx is gone"),
        ("Move required 0", json!("dx"), "(move): the field dx has become required"),
        ("Move properties dx type", json!("integer"), "(move).dx: number is gone"),
        ("MassPatch properties x minimum", json!(0), "(add_mass).x: minimum has become 0"),
        ("MassPatch properties radius type", json!("number"), "(add_mass).radius: null is gone"),
        ("Joining additionalProperties", json!(false), "additionalProperties has become false"),
        ("Mirror enum 0", json!(null), r#""horizontal" is gone"#),
        ("Code enum 0", json!(null), r#""bad_request" is gone"#),
        ("PastEdit properties label", json!(null), "edits[]: the field label is gone"),
        ("NewRoom required 0", json!(null), "the field id may be left out"),
        ("NewRoom properties id type", json!(["string", "null"]), "id: the answer may be null"),
        ("Version properties number type", json!("number"), "number: the answer may be number"),
    ] {
        let found = breaks_with(place, value);
        assert!(found.iter().any(|message| message.ends_with(expected)), "{place}: {found:#?}");
    }
}

#[test]
fn additions_are_no_break() {
    let new_command = json!({"type": "object", "properties": {"type": {"type": "string", "enum": ["kick"]}}});
    for (place, value) in [
        ("/modes", json!({"post": {}})),
        ("/scenes get parameters 0", json!({"name": "sort", "in": "query", "required": false})),
        ("/scenes get parameters 2 schema maximum", json!(500)),
        ("/demos get responses 304", json!({})),
        ("Command oneOf 0", new_command),
        ("Move properties dz", json!({"type": "number"})),
        ("Move required 0", json!(null)),
        ("Code enum 0", json!("too_hot")),
        ("RoomDetails required 0", json!("class")),
    ] {
        assert_eq!(breaks_with(place, value), [""; 0], "{place}");
    }
}
