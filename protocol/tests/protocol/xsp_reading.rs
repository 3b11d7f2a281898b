//! What the reader forgives, warns of and refuses.

use std::io::Write;

use springroom_protocol::xsp::{self, Error, HEADER};
use springroom_protocol::{Id, Limits, Scene};

const BODY: &str =
    "cent 2\nfrce 0 1 9.5 -15\nmass 1 320 500 0 0 -1 1\nmass 2 380.5 440 -2.5 0 1 0.5\nspng 1 1 2 8 0.5 70\n";

fn clean() -> String {
    format!("{HEADER}\n{BODY}")
}

fn read(bytes: impl AsRef<[u8]>) -> Result<xsp::File, Error> {
    xsp::read(bytes.as_ref(), &Limits::DEFAULT)
}

fn scene(text: &str) -> Scene {
    read(text).unwrap().scene
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_record_lands_in_its_property() {
    let scene = scene(
        "cmas 2\nelas 0.3\nkspr 4\nkdmp 5\nfixm 4\nshws 0\ncent 9\nfrce 0 1 6 7\nfrce 1 1 8 9\nfrce 2 1 10 11\n\
         frce 3 1 12 13\nfrce 4 1 0 0\nvisc 14\nstck 15\nstep 0.16\nprec 17\nadpt 1\ngsnp 18 1\nwall 1 0 1 0\n\
         mass 5 1 2 3 4 -5 0.6\nmass 9 7 8 9 10 11 0.12\nspng 3 9 5 13 14 15",
    );
    let expected = serde_json::json!({
        "settings": {
            "title": "", "description": "", "width": 642.0, "height": 550.0, "speed": 3.0, "auto_step": false,
            "new_mass": 2.0, "new_elasticity": 0.3, "new_stiffness": 4.0, "new_damping": 5.0, "new_fixed": true,
            "show_springs": false, "centre": 2, "gravity": true, "gravity_strength": 6.0, "gravity_direction": 7.0,
            "centring": true, "centring_strength": 8.0, "centring_damping": 9.0,
            "attraction": true, "attraction_strength": 10.0, "attraction_exponent": 11.0,
            "repulsion": true, "repulsion_strength": 12.0, "repulsion_exponent": 13.0, "collisions": true,
            "viscosity": 14.0, "stickiness": 15.0, "time_step": 0.16, "precision": 17.0, "adaptive": true,
            "grid_size": 18.0, "grid_snap": true,
            "wall_top": true, "wall_left": false, "wall_right": true, "wall_bottom": false,
        },
        "masses": [
            {"id": 1, "x": 1.0, "y": 2.0, "vx": 0.0, "vy": 0.0, "mass": 5.0, "elasticity": 0.6, "fixed": true},
            {"id": 2, "x": 7.0, "y": 8.0, "vx": 9.0, "vy": 10.0, "mass": 11.0, "elasticity": 0.12, "fixed": false},
        ],
        "springs": [{"id": 3, "a": 2, "b": 1, "stiffness": 13.0, "damping": 14.0, "rest_length": 15.0}],
    });
    assert_eq!(scene, serde_json::from_value(expected).unwrap());
}

#[test]
fn untidy_files_give_the_clean_scene_and_no_warning() {
    let text = clean();
    let utf16 = |unit: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(unit).collect::<Vec<_>>();
    let with_mark = format!("\u{feff}{text}");
    let body_only = |from: &str, to: &str| format!("{HEADER}\n{}", BODY.replace(from, to)).into_bytes();
    let variants: Vec<(&str, Vec<u8>)> = vec![
        ("old Mac line ends", text.replace('\n', "\r").into()),
        ("doubled carriage returns", text.replace('\n', "\r\r\n").into()),
        ("UTF-16 BE", utf16(u16::to_be_bytes, &with_mark)),
        ("UTF-16 LE without a mark", utf16(u16::to_le_bytes, &text)),
        ("UTF-16 BE without a mark", utf16(u16::to_be_bytes, &text)),
        ("UTF-32", with_mark.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect()),
        ("Latin-1 comment", [text.as_bytes(), b"# caf\xe9\n"].concat()),
        ("gzipped UTF-16", gzip(&utf16(u16::to_le_bytes, &with_mark))),
        ("gzipped twice", gzip(&gzip(text.as_bytes()))),
        ("two gzip members", [gzip(&text.as_bytes()[..50]), gzip(&text.as_bytes()[50..])].concat()),
        ("no-break spaces", text.replace(' ', "\u{a0}").into()),
        ("typographic minus", text.replace('-', "\u{2212}").into()),
        ("Ctrl-Z and padding", format!("{text}\x1a\0\0\0").into()),
        ("semicolons", body_only(" ", ";")),
        ("commas", body_only(" ", ",")),
        ("commas and spaces", body_only(" ", ", ")),
        ("a spreadsheet's padding", body_only("\n", ";;;\n")),
        (
            "quoted decimal commas",
            text.replace("mass 2 380.5 440 -2.5 0 1 0.5", r#"mass,2,"380,5",440,"-2,5",0,1,"0,5""#).into(),
        ),
        ("slash comments", body_only("\n", " // note 3\n")),
        ("ids as decimals", body_only("spng 1 1 2", "spng 1.0 1.0 2.0")),
        ("a setting twice, alike", format!("{text}cent 2\nfrce 0 1 9.50 -15\n").into()),
        ("a title that starts with a keyword", format!("Mass on a spring, step 2\nStep one: open it\n{text}").into()),
        ("a second header", format!("{text}{HEADER}\n").into()),
    ];
    for (name, bytes) in variants {
        let file = read(bytes).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!((file.scene, file.warnings), (scene(&text), vec![]), "{name}");
    }
}

#[test]
fn a_comma_before_three_digits_is_settled_by_the_rest_of_the_file() {
    let x = |text: &str| read(text).map(|file| file.scene.mass(Id(1)).unwrap().x).map_err(|error| error.to_string());
    assert_eq!(x("mass 1 1,250 2,5 0 0 1 1"), Ok(1.25));
    assert_eq!(x("mass 1 0,250 2 0 0 1 1"), Ok(0.25));
    assert_eq!(x("mass 1 1.250 2 0 0 1 1"), Ok(1.25));
    for unclear in ["mass 1 1,250 2 0 0 1 1", "mass 1 1,250 2.5 0 0 1 1", "mass 1 1.250 2,5 0 0 1 1"] {
        let message = x(unclear).unwrap_err();
        assert!(message.starts_with("line 1: x: ") && message.contains("could be 1250 or 1.250"), "{message}");
    }
}

#[test]
fn what_is_passed_over_is_a_warning_that_names_its_line() {
    for (line, holds) in [
        ("zoom 2", "`zoom` is not a known record"),
        ("spng 2 1 12 5 0 10", "mass 12, which is not in the file"),
        ("frce 7 1 0 0", "forces 0 to 4"),
        ("visc 0 as in a vacuum", "from `as` on is ignored"),
        ("+mass 2 flavour 3", "no part `flavour`"),
        ("+spng 9 kind rope", "spring 9 is not in the file"),
        ("+scene flavour 3", "no property `flavour`"),
        ("\x1b[2Jwipe", "`\\u{1b}[2Jwipe`"),
    ] {
        let file = read(format!("{}{line}\n", clean())).unwrap();
        assert_eq!(file.scene, scene(&clean()), "{line}");
        let [warning] = &file.warnings[..] else { panic!("{line}: {:?}", file.warnings) };
        assert!(
            warning.line == 7 && warning.message.starts_with("line 7: ") && warning.message.contains(holds),
            "{warning:?}"
        );
    }

    let file = read(clean().replace("cent 2", "cent 3")).unwrap();
    assert_eq!(file.scene.settings().centre, None);
    assert!(file.warnings[0].message.starts_with("line 2: the centre, mass 3,"));
}

#[test]
fn endless_warnings_are_counted_rather_than_listed() {
    let warnings = read(clean() + &"zoom\n".repeat(1000)).unwrap().warnings;
    assert_eq!(warnings.len(), 101);
    assert_eq!(warnings[100].message, "line 107: this and other lines have 900 more warnings");
}

#[test]
fn a_broken_or_ambiguous_line_is_refused_with_its_cause() {
    for (line, holds) in [
        ("mass 3 1 2 0 0 1", "takes 7 values"),
        ("mass 3 1 000 2 0 0 1 1", "the line has more"),
        ("mass 3 inf 2 0 0 1 1", "x: `inf` is not a finite number"),
        ("mass 3 1e999 2 0 0 1 1", "not a finite number"),
        ("mass 3 1.000,5 2 0 0 1 1", "`1.000,5` is not a number"),
        ("mass 3.5 1 2 0 0 1 1", "id: `3.5` is not a whole number"),
        ("mass 99999999999999999999999 1 2 0 0 1 1", "too large"),
        ("mass 3 1 2 0 0 1 -1", "elasticity must be a number, 0 or more, not -1"),
        ("spng 1 2 1 1 1 1", "spring 1 is already on line 6"),
        ("spng 2 2 1 -4 1 1", "stiffness must be a number, 0 or more, not -4"),
        ("frce 0 1 3 -15", "gravity_strength already has another value on line 3"),
        ("cent 1", "centre already has another value on line 2"),
        ("step -0.1", "time_step must be a number from 1e-9 to 1000, not -0.1"),
        ("prec 0", "precision must be"),
        ("wall 1 1", "takes 4 values"),
        ("+mass 2 velocity_kept 1.5", "velocity_kept must be a number from 0 to 1, not 1.5"),
        ("+mass 2 rail diagonal", "rail must be one of none, vertical, horizontal"),
        ("+mass 2 longest 2.5", "longest must be a whole number from 1 to 1000"),
        ("+spng 1 colour red", "colour must be six hexadecimal digits"),
        ("+mass 2 radius", "each followed by a value"),
        ("+mass 2 radius 3 radius 4", "radius already has another value"),
        ("+format 99", "newer Springroom"),
        ("+scene title Bridge", "double quotes"),
        ("+scene width", "name and its value"),
        ("frce gravity true magnitude=10 direction=0", "GoSpringies"),
    ] {
        let message = read(format!("{}{line}\n", clean())).expect_err(line).to_string();
        assert!(message.starts_with("line 7: ") && message.contains(holds), "{line}: {message}");
    }
}

#[test]
fn other_kinds_of_file_are_named() {
    for (text, holds) in [
        (" \n\u{feff}\r\n", "empty"),
        ("Mass is what a spring moves.\nspring is in March", "not an XSpringies file"),
        ("PK\x03\x04....", "zip archive"),
        ("{\\rtf1 mass 1 1 1 0 0 1 1}", "rich text"),
        ("mass m1 100 100 2\nmass m2 100 200 2", "Duke"),
        ("gravity 90 20\nviscosity 0.8", "Duke"),
        ("wall 1 25 2\nwall 3 60 1.5", "line 1: `wall 1 25 2` is in the dialect of the Duke"),
        ("visc 0\nwall 1 1 1", "`wall` takes 4 values"),
        (&format!("{HEADER}\nwall 1 1 1"), "`wall` takes 4 values"),
        (&format!("{HEADER}\nmass 1 100 300 -1 0.5"), "GoSpringies"),
        ("mass 1 2 3 4 5 6 7 8 9\n+format 4", "newer Springroom"),
        ("#2.0 *** XSpringies data file\n", "version 2"),
        (&format!("mass 1 1 1 0 0 1 1\n{HEADER}"), "line 1: a record stands above the header"),
    ] {
        let message = read(text).expect_err(text).to_string();
        assert!(message.contains(holds), "{text}: {message}");
    }
    assert_eq!(scene(HEADER), Scene::default());
}

#[test]
fn the_download_of_the_largest_room_is_within_the_limit_on_a_file() {
    let limits = Limits::DEFAULT;
    // One hundredth of such a room, with long ids and numbers, and with parts on every object.
    let (first, long) = (1_000_000_000, 1.0 / 3000.0);
    let mass = |n| {
        serde_json::json!({"id": first + n, "x": long, "y": long, "vx": long, "vy": long, "mass": long, "elasticity": long,
                           "radius": long, "friction": long, "colour": "ff8800"})
    };
    let spring = serde_json::json!({"a": first, "b": first + 1, "stiffness": long, "damping": long, "rest_length": long,
                                    "muscle": long, "muscle_phase": long, "breaks_at": long, "colour": "ff8800"});
    let masses: Vec<_> = (0..limits.masses / 100).map(mass).collect();
    let part = scene(&serde_json::json!({"masses": masses, "springs": vec![spring; limits.links / 100]}).to_string());
    for text in [serde_json::to_string(&part).unwrap(), xsp::write(&part)] {
        assert!((limits.scene_bytes..xsp::length::limit(text.as_bytes(), &limits)).contains(&(100 * text.len())));
        assert_eq!(xsp::length::limit(text.as_bytes(), &Limits { scene_bytes: 1 << 20, ..limits }), 1 << 20);
    }
    for start in ["", "{", HEADER] {
        let padded = start.to_owned() + &" ".repeat(xsp::length::START);
        assert_eq!(xsp::length::limit(padded.as_bytes(), &limits), limits.scene_bytes);
    }
}

#[test]
fn limits_are_named_and_a_gzip_bomb_is_cut_off() {
    let refusal = |bytes: &[u8], limits| match xsp::read(bytes, &limits) {
        Err(Error::Limit(refusal)) => refusal.message,
        other => panic!("{other:?}"),
    };
    let text = clean();
    assert!(refusal(text.as_bytes(), Limits { masses: 1, ..Limits::DEFAULT }).contains("--max-masses"));
    assert!(refusal(text.as_bytes(), Limits { links: 0, ..Limits::DEFAULT }).contains("--max-links"));
    let bomb = gzip(&gzip(&vec![b' '; 4 << 20]));
    assert!(refusal(&bomb, Limits { scene_bytes: 100_000, ..Limits::DEFAULT }).contains("--max-scene-bytes"));
    assert!(
        xsp::read(text.as_bytes(), &Limits { masses: 2, links: 1, scene_bytes: text.len(), ..Limits::DEFAULT }).is_ok()
    );
}

#[test]
fn ids_are_found_and_repeats_refused_whether_or_not_they_count_upwards() {
    let masses: String = [7, 8, 20, 9, i64::MIN].map(|id| format!("mass {id} 0 0 0 0 1 1\n")).concat();
    let read = |more: &str| xsp::parse(&format!("{masses}{more}"), &Limits::DEFAULT);
    let scene = read("spng 2 9 8 1 1 1\nspng 1 20 -9223372036854775808 1 1 1").unwrap().scene;
    assert!(scene.springs().map(|spring| [spring.a.0, spring.b.0]).eq([[4, 2], [3, 5]]));
    for (more, message) in [
        ("mass 8 0 0 0 0 1 1", "mass 8 is already on line 2"),
        ("mass 9 0 0 0 0 1 1", "mass 9 is already on line 4"),
        ("spng 2 7 8 1 1 1\nspng 1 7 8 1 1 1\nspng 1 7 8 1 1 1", "spring 1 is already on line 7"),
    ] {
        assert!(read(more).unwrap_err().to_string().contains(message), "{more}");
    }
}

#[test]
fn lines_that_were_joined_are_refused_rather_than_read_as_a_comment() {
    for joined in [clean().replace('\n', ""), clean().replace('\n', " "), BODY.replace('\n', "")] {
        assert!(read(&joined).unwrap_err().to_string().contains("lost its line ends"), "{joined}");
    }
    assert_eq!(scene(HEADER), Scene::default());
    assert_eq!(scene("mass 1 5 5 0 0 1 1 # mass 1").size(), 1);
}

#[test]
fn json_with_a_point_in_every_number_gives_the_same_warm_starts() {
    let with = |point: &str| {
        let start =
            format!(r#""object": 1{point}, "other": 0{point}, "feature": 2{point}, "normal": 9, "friction": 0"#);
        scene(&format!(r#"{{"masses": [{{"id": 1{point}, "x": 5, "y": 5}}], "warm_starts": [{{{start}}}]}}"#))
    };
    assert_eq!(with("").warm_starts().len(), 1);
    assert_eq!(with(".0").warm_starts(), with("").warm_starts());
}
