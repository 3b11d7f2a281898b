//! Names, notes, controls and readouts in files.

use proptest::prelude::*;
use serde_json::json;
use springroom_protocol::{Change, Id, Limits, Scene, xsp};

fn parse(lines: &str) -> Result<xsp::File, xsp::Error> {
    xsp::parse(&format!("{}\n{lines}", xsp::HEADER), &Limits::DEFAULT)
}

const PAIR: &str = "mass 7 0 0 0 0 1 1\nmass 8 5 0 0 0 1 1\nspng 7 7 8 1 1 5\n";

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_text_comes_back_from_both_formats(text in "(name |text |mass|\"|\\\\|#|//|[ ;,é弹\u{a0}\u{2028}\u{feff}]){0,4}") {
        let given = json!({
            "masses": [{"name": text}, {"x": 5}],
            "springs": [{"a": 1, "b": 2}, {"a": 2, "b": 1, "name": text}],
            "notes": [{"name": text, "text": text, "colour": "ff8800"}],
            "controls": [{"springs": [4, 3], "name": text, "unit": text, "property": "damping"}],
            "readouts": [{}, {"masses": [2], "quantity": "x", "unit": text}],
        });
        let scene = xsp::parse(&given.to_string(), &Limits::DEFAULT).unwrap().scene;
        let written = xsp::write(&scene);
        let file = xsp::parse(&written, &Limits::DEFAULT).unwrap();
        prop_assert_eq!((&file.scene, file.warnings), (&scene, vec![]));
        prop_assert_eq!(&serde_json::from_value::<Scene>(json!(scene)).unwrap(), &scene);
        prop_assert!(written.contains("+format 3\n"));
    }
}

#[test]
fn each_kind_has_its_own_ids_and_what_lacks_its_object_is_left_out() {
    let lines = "spng 3 7 9 1 1 5\n+control 1 springs 7 property damping name \"a # b\" # name \"c\"\n\
                 +control 2 springs 3 property damping\n+readout 1 masses 7 quantity x";
    let xsp::File { mut scene, warnings, .. } = parse(&format!("{PAIR}{lines}")).unwrap();
    let control = scene.control(Id(4)).unwrap();
    assert_eq!((&control.springs[..], control.name.as_str()), (&[Id(3)][..], "a # b"));
    assert_eq!(scene.readout(Id(5)).unwrap().masses, [Id(1)]);
    assert_eq!(warnings[1].message, "line 7: the control is on spring 3, which is not in the file; it is left out");

    // A program of the first release knows nothing of controls.
    scene.apply(&Change::Remove { masses: vec![], springs: vec![Id(3)] }).unwrap();
    assert_eq!(scene.controls().len(), 0);
}

#[test]
fn a_fault_names_its_line_and_a_format_is_no_newer_than_it_needs_to_be() {
    for (line, cause) in [
        ("+mass 7 name \"Bob", "line 5: name: the text must be in double quotes"),
        ("+control 1 masses 7 property stiffness", "line 5: a mass has no property `stiffness`"),
        ("+readout 1 quantity period", "line 5: a readout of `period` needs `masses` or"),
        (
            &(1..=51).map(|id| format!("+readout {id} unit s\n")).collect::<String>(),
            "a scene may hold at most 50 readouts",
        ),
    ] {
        let error = parse(&format!("{PAIR}{line}")).unwrap_err().to_string();
        assert!(error.starts_with(cause), "{error}");
    }
    let notes = json!({"notes": vec![json!({}); 201]}).to_string();
    assert_eq!(xsp::parse(&notes, &Limits::DEFAULT).unwrap_err().to_string(), "a scene may hold at most 200 notes");
    for (line, format) in
        [("+mass 7 shape box", 1), ("+spng 7 kind rod", 2), ("+spng 7 name A", 3), ("+mass 7 shape cart", 3)]
    {
        assert!(
            xsp::write(&parse(&format!("{PAIR}{line}")).unwrap().scene).contains(&format!("+format {format}\n")),
            "{line}"
        );
    }
}
