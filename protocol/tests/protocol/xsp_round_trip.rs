//! What is written reads back to the same bits, and XSpringies can still open it.

use proptest::prelude::*;
use springroom_protocol::{
    Change, Id, Kind, Limits, Mass, MassPatch, Patch, Scene, Settings, SettingsPatch, Spring, SpringPatch, Value, xsp,
};

const KEYWORDS: [&str; 17] = [
    "cmas", "elas", "kspr", "kdmp", "fixm", "shws", "cent", "frce", "visc", "stck", "step", "prec", "adpt", "gsnp",
    "wall", "mass", "spng",
];

/// Any object that the property table allows, so that a new property is tested without a word here.
fn object<P: Patch>() -> impl Strategy<Value = P::Target>
where
    P::Target: Default + std::fmt::Debug,
{
    let number = || {
        prop_oneof![any::<f64>(), -1000.0..1000.0, (0..100).prop_map(f64::from), 0.0..1.0, Just(-0.0), Just(f64::MAX)]
    };
    let values = P::PROPERTIES.iter().map(|property| match property.kind {
        Kind::Number(_) => number().prop_map(Value::Number).boxed(),
        Kind::Choice { options } => prop::sample::select(options).prop_map(|word| Value::Text(word.into())).boxed(),
        Kind::Colour => prop_oneof![Just(Value::Unset), "[0-9a-f]{6}".prop_map(Value::Text)].boxed(),
        Kind::Flag => any::<bool>().prop_map(Value::Flag).boxed(),
        Kind::Mass => Just(Value::Mass(None)).boxed(),
        Kind::Text { .. } if property.name == "table_quantities" => {
            "(mass|period|;| ){0,1}(;period){0,2}".prop_map(Value::Text).boxed()
        }
        Kind::Text { .. } if ["instruments", "overlays"].contains(&property.name) => {
            "(ruler |trails | ){0,3}".prop_map(Value::Text).boxed()
        }
        Kind::Text { .. } => {
            prop_oneof!["\\PC{0,20}", "(mass|spng|[ms é\\\\]){0,8}", "[ #\"\\\\/;,\u{a0}\u{2028}\u{feff}a]{0,8}"]
                .prop_map(Value::Text)
                .boxed()
        }
        other => panic!("no values are made for {other:?}"),
    });
    values.map(prop::option::of).collect::<Vec<_>>().prop_map(|values| {
        let (mut patch, mut target) = (P::default(), P::Target::default());
        for (index, value) in values.into_iter().enumerate() {
            patch.set(index, value.filter(|value| P::PROPERTIES[index].check(value).is_ok()));
        }
        patch.apply(&mut target);
        target
    })
}

/// A scene numbered as the reader numbers one.
fn scenes() -> impl Strategy<Value = Scene> {
    let masses = prop::collection::vec(object::<MassPatch>(), 1..8);
    let springs = prop::collection::vec((object::<SpringPatch>(), any::<[u64; 2]>()), 0..12);
    (object::<SettingsPatch>(), any::<Option<u64>>(), masses, springs).prop_map(
        |(settings, centre, masses, springs)| {
            let count = masses.len() as u64;
            let pick = |any: u64| Id(1 + any % count);
            let number = |(id, mass): (u64, Mass)| {
                let (vx, vy) = if mass.fixed { (0.0, 0.0) } else { (mass.vx, mass.vy) };
                Mass { id: Id(id), vx, vy, ..mass }
            };
            let tie = |(id, (spring, [a, b])): (u64, (Spring, [u64; 2]))| Spring {
                id: Id(id),
                a: pick(a),
                b: pick(b),
                ..spring
            };
            let (masses, springs) = ((1..).zip(masses).map(number), (count + 1..).zip(springs).map(tie));
            Scene::new(Settings { centre: centre.map(pick), ..settings }, masses.collect(), springs.collect()).unwrap()
        },
    )
}

/// Unlike `==`, this tells 0 from -0.
fn bits(scene: &Scene) -> String {
    format!("{scene:?}")
}

/// How many objects XSpringies' Insert makes. Unless a line starts one, it looks at every four bytes of that line.
fn inserted_by_xspringies(text: &str) -> usize {
    let fours = text.lines().skip(1).flat_map(|line| line.as_bytes().chunks(4));
    fours.filter(|four| matches!(*four, b"mass" | b"spng")).count()
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_written_scene_reads_back_to_the_same_bits(scene in scenes()) {
        let file = xsp::read(xsp::write(&scene).as_bytes(), &Limits::DEFAULT).unwrap();
        prop_assert_eq!(bits(&file.scene), bits(&scene));
        prop_assert_eq!(file.warnings, vec![]);
    }

    #[test]
    fn so_does_a_scene_as_json(scene in scenes()) {
        prop_assert_eq!(bits(&serde_json::from_str(&serde_json::to_string(&scene).unwrap()).unwrap()), bits(&scene));
    }

    #[test]
    fn xspringies_can_open_what_is_written(scene in scenes()) {
        let text = xsp::write(&scene);
        prop_assert!(text.starts_with("#1.0 *** XSpringies data file\n") && text.ends_with('\n'));
        for line in text.lines().skip(1) {
            prop_assert!(line.len() >= 5, "{line:?} would swallow the next line");
            prop_assert!(line.starts_with('+') || KEYWORDS.contains(&line.split(' ').next().unwrap()), "{line}");
        }
        prop_assert_eq!(inserted_by_xspringies(&text), scene.size());
    }

    #[test]
    fn damage_is_refused_or_read_but_never_a_panic(
        scene in scenes(),
        damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..6),
        cut in any::<prop::sample::Index>(),
    ) {
        let mut bytes = xsp::write(&scene).into_bytes();
        damage.into_iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = byte);
        for bytes in [&bytes[..], &bytes[..cut.index(bytes.len())], &bytes[cut.index(bytes.len())..]] {
            match xsp::read(bytes, &Limits::DEFAULT) {
                Ok(file) => prop_assert_eq!(xsp::parse(&xsp::write(&file.scene), &Limits::DEFAULT).unwrap().scene, file.scene),
                Err(error) => prop_assert!(!error.to_string().contains(char::is_control), "{error:?}"),
            }
        }
    }
}

#[test]
fn masses_are_renumbered_and_a_plain_scene_gets_no_extra_line() {
    let text =
        "cent 30\nstep 0.05\nmass 10 1 2 0 0 1 1\nmass 20 3 4 0 0 1 1\nmass 30 5 6 0 0 -2 1\nspng 7 30 20 1 0.5 9";
    let mut scene = xsp::parse(text, &Limits::DEFAULT).unwrap().scene;
    scene.apply(&Change::Remove { masses: vec![Id(1)], springs: vec![] }).unwrap();
    assert_eq!(
        xsp::write(&scene),
        "#1.0 *** XSpringies data file\ncmas 1\nelas 1\nkspr 1\nkdmp 1\nfixm 0\nshws 1\ncent 2\nfrce 0 0 10 0\n\
         frce 1 0 5 2\nfrce 2 0 10 0\nfrce 3 0 10000 1\nfrce 4 0 0 0\nvisc 0\nstck 0\nstep 0.05\nprec 1\nadpt 0\n\
         gsnp 20 0\nwall 1 1 1 1\nmass 1 3 4 0 0 1 1\nmass 2 5 6 0 0 -2 1\nspng 1 2 1 1 0.5 9\n"
    );
    assert!(!xsp::write(&Scene::default()).contains('+'));
}

#[test]
fn a_scene_that_does_not_state_autoplay_keeps_the_behaviour_that_its_words_gave_it() {
    let read = |text: &str| xsp::parse(text, &Limits::DEFAULT).unwrap().scene;
    for (line, plays) in [
        (r#"+scene description "Drag it.""#, true),
        (r#"+scene description "PRESS Play, and watch.""#, false),
        (r#"+scene group "Lessons""#, false),
        ("+scene tool construct", false),
    ] {
        let scene = read(&format!("{}\n{line}", xsp::HEADER));
        assert_eq!(scene.settings().autoplay, plays, "{line}");
        assert!(!xsp::write(&scene).contains("autoplay"), "{line}");

        let mut json = serde_json::json!(scene);
        json["settings"].as_object_mut().unwrap().remove("autoplay").unwrap();
        assert_eq!(read(&json.to_string()), scene, "{line}, as a file in JSON");
        assert_eq!(serde_json::from_value::<Scene>(json).unwrap(), scene, "{line}, as it is stored");

        let stated = read(&format!("{}\n{line}\n+scene autoplay {}", xsp::HEADER, u8::from(!plays)));
        assert_eq!((stated.settings().autoplay, read(&xsp::write(&stated))), (!plays, stated), "{line}");
    }
}

#[test]
fn no_text_or_name_gives_xspringies_insert_a_record() {
    let read = |text: &str| xsp::parse(text, &Limits::DEFAULT).unwrap().scene;
    let masses: String = (1..=1000).map(|id| format!("mass {id} {id} 1 0 0 1 1\n+mass {id} hide_mass 1\n")).collect();
    for indent in ["", "a", "ab", "abc"] {
        // As the first release wrote it.
        let title = format!("{indent}mass 1 2 masspng spng");
        let scene = read(&format!("+scene title \"{title}\"\n{masses}+skin 1 masses 1 2 3"));
        let text = xsp::write(&scene);
        assert_eq!((&scene.settings().title, inserted_by_xspringies(&text)), (&title, 1000));
        assert_eq!(read(&text), scene);
    }
}
