//! Messages, against literal JSON.

use serde_json::json;
use springroom_protocol::*;

fn parse(text: &str) -> Result<ClientMessage, String> {
    serde_json::from_str(text).map_err(|error| error.to_string())
}

#[test]
fn the_contracts_messages_are_understood() {
    let hello = Hello { protocol: 1, key: "k".into(), name: "Ada".into(), token: None, frames: FrameFormat::Binary };
    assert_eq!(
        parse(r#"{"type": "hello", "protocol": 1, "key": "k", "name": "Ada"}"#),
        Ok(ClientMessage::Hello(hello))
    );

    let values = MassPatch { x: Some(100.0), y: Some(200.0), ..MassPatch::default() };
    assert_eq!(
        parse(r#"{"type": "command", "seq": 1, "command": {"type": "add_mass", "x": 100, "y": 200}}"#),
        Ok(ClientMessage::Command {
            seq: 1,
            command: Command::AddMass(AddMass { reference: None, values }),
            gesture: None
        })
    );
}

#[test]
fn answers_are_written_as_the_contract_has_them() {
    let ack = Event::Ack { seq: 1, result: Outcome { id: Some(Id(7)), ..Outcome::default() } };
    assert_eq!(json!(ack), json!({"type": "ack", "seq": 1, "result": {"id": 7}}));
    let error = Event::error(Some(2), Code::BadValue.because("no"));
    assert_eq!(json!(error), json!({"type": "error", "seq": 2, "code": "bad_value", "message": "no"}));
}

#[test]
fn only_the_parts_that_are_set_are_written() {
    let mut mass = Mass { id: Id(1), ..Mass::default() };
    let mut expected =
        json!({"id": 1, "x": 0.0, "y": 0.0, "vx": 0.0, "vy": 0.0, "mass": 1.0, "elasticity": 1.0, "fixed": false});
    assert_eq!(json!(mass), expected);
    let patch: MassPatch = serde_json::from_value(json!({"radius": 5, "colour": "FF8800", "rail": "none"})).unwrap();
    let inverse = patch.apply(&mut mass);
    (expected["radius"], expected["colour"]) = (json!(5.0), json!("ff8800"));
    assert_eq!((json!(mass), json!(inverse)), (expected, json!({"radius": null, "colour": null, "rail": "none"})));
}

#[test]
fn null_clears_and_absence_keeps() {
    let Ok(ClientMessage::Presence(news)) = parse(r#"{"type": "presence", "cursor": null}"#) else { panic!() };
    let mut presence =
        Presence { cursor: Some(Some(Point::default())), draft: Some(Some(Id(3))), ..Presence::default() };
    presence.update(&news);
    assert_eq!(json!(presence), json!({"cursor": null, "draft": 3}));
}

#[test]
fn a_slip_in_a_command_is_named() {
    for (command, holds) in [
        (r#"{"type": "add_mass", "x": "1", "y": 2}"#, r#"x must be a finite number, not "1""#),
        (r#"{"type": "add_spring", "a": 1, "b": 2, "stifness": 3}"#, "no property `stifness`; there are stiffness,"),
        (r#"{"type": "add_spring", "a": 1}"#, "missing field `b`"),
        (r#"{"type": "add_spring", "a": 1.5, "b": 2}"#, "expected an id or a ref"),
        (r#"{"type": "delete", "id": 1}"#, "unknown field `id`, expected `ids`"),
        (
            r#"{"type": "change_springs", "ids": [1], "kind": "beam"}"#,
            "kind must be one of spring, rope, strut, stick, seek",
        ),
        (r#"{"type": "explode"}"#, "unknown variant `explode`"),
    ] {
        let error = serde_json::from_str::<Command>(command).unwrap_err().to_string();
        assert!(error.contains(holds), "{error}");
    }
}
