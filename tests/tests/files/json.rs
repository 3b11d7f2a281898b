//! Scenes as JSON.

use springroom_protocol::{Code, Id, Limits, Refusal, xsp};
use springroom_tests::scene;

const BY_HAND: &str = include_str!("../../fuzz/found/reader/pendulum.json");

#[test]
fn every_demo_comes_back_from_json_bit_for_bit() {
    for (name, text) in springroom_demos::all() {
        let demo = scene(&text);
        assert_eq!(scene(&serde_json::to_string(&demo).unwrap()), demo, "{name}");
    }
}

#[test]
fn what_is_left_out_is_filled_in_and_ids_are_kept() {
    let utf16: Vec<u8> =
        format!("\u{feff}\r\n{}", BY_HAND.replace("7,", "7.0,")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let file = xsp::read(&utf16, &Limits::DEFAULT).unwrap();
    let spring = file.scene.spring(Id(9)).unwrap();
    assert_eq!((spring.a, spring.b, spring.stiffness, spring.rest_length), (Id(7), Id(8), 20.0, 100.0));
    assert!(file.scene.mass(Id(7)).unwrap().fixed && !file.scene.settings().auto_step);
    assert_eq!([7, 8, 9].map(|id| file.line_of(Id(id))), [Some(5), Some(6), Some(8)]);
}

#[test]
fn a_fault_is_named_with_its_line() {
    let limits = Limits { masses: 3, ..Limits::DEFAULT };
    for (right, wrong, code, message) in [
        ("\"x\": 360", "\"x\": \"360\"", Code::BadFile, "line 5: masses[1]: x must be"),
        ("\"x\": 360", "\"mass\": 0", Code::BadFile, "line 5: masses[1]: mass must be"),
        ("\"x\": 360", "\"z\": 360", Code::BadFile, "line 5: masses[1]: there is no property `z`"),
        ("\"x\": 360", "\"id\": 7", Code::BadFile, "line 5: masses[1]: id 7 is used twice"),
        ("\"id\": 7", "\"id\": 18446744073709551615", Code::BadFile, "line 4: masses[0]: an id must be a whole number"),
        ("\"id\": 7", "\"id\": 0", Code::BadFile, "line 4: masses[0]: an id must be a whole number"),
        ("\"b\": 8", "\"b\": 8, \"b\": 7", Code::BadFile, "line 7: springs[0]: duplicate field `b`"),
        ("\"b\": 8", "\"b\": 3", Code::BadFile, "line 7: springs[0]: there is no mass 3"),
        ("\"gravity\": true", "\"centre\": 1", Code::BadFile, "line 2: settings: there is no mass 1"),
        ("\"springs\"", "\"links\"", Code::BadFile, "line 7: this is not a scene in JSON: unknown field `links`"),
        ("true },", "true }", Code::BadFile, "line 5: this is not a scene in JSON: expected `,`"),
        ("true },", "true }, {}, {},", Code::Limit, "a scene may hold at most 3 masses"),
        (BY_HAND, "{\"x\": 1}", Code::BadFile, "line 1: this is not a scene in JSON: unknown field `x`"),
    ] {
        let refusal = Refusal::from(xsp::parse(&BY_HAND.replace(right, wrong), &limits).unwrap_err());
        assert!(refusal.code == code && refusal.message.starts_with(message), "{wrong}: {refusal}");
    }
}

#[test]
fn settings_alone_make_a_scene() {
    let scene = xsp::parse(r#"{"settings": {"gravity": true}}"#, &Limits::DEFAULT).unwrap().scene;
    assert!(scene.settings().gravity && scene.size() == 0);
}
