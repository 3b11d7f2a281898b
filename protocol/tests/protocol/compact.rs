//! A compact event decodes to the JSON that other clients get, bit for bit.

use proptest::prelude::*;
use proptest::test_runner::{Config, TestRng};
use serde_json::json;
use springroom_protocol::{
    Delta, Event, Id, Kind, Mass, ObjectKind, Objects, PropertyValues, Scene, Spring, Value, censor, compact,
};

/// Makes rows from the property tables, so that a new property or kind is tested without a word here.
struct Rows {
    random: TestRng,
    /// A property has one of this many values.
    variety: u64,
    /// One in this many properties is set.
    rarity: u64,
}

impl Rows {
    fn roll(&mut self, sides: u64) -> u64 {
        self.random.next_u64() % sides
    }

    fn value(&mut self, kind: Kind) -> Value {
        let n = self.roll(self.variety);
        match (kind, n % 11) {
            (Kind::Number(_) | Kind::Colour, 0) => Value::Unset,
            (Kind::Number(_), 1..5) => Value::Number([0.0, -0.0, f64::MAX, 5e-324][n as usize % 4]),
            (Kind::Number(_), _) => Value::Number(n as f64 / -7.0),
            (Kind::Flag, _) => Value::Flag(n % 2 == 1),
            (Kind::Mass, _) => Value::Mass(Some(Id(n))),
            (Kind::Choice { options }, _) => Value::Text(options[n as usize % options.len()].into()),
            (Kind::Colour, _) => Value::Text(format!("{:06x}", n & 0xff_ffff)),
            (Kind::Text { .. }, _) => Value::Text(format!("{}{n}", ["link ", "lié \"🧵", "liè", ""][n as usize % 4])),
            (other, _) => panic!("no values are made for {other:?}"),
        }
    }

    fn fill(&mut self, values: &mut dyn PropertyValues) {
        for (index, property) in values.properties().iter().enumerate() {
            if self.roll(self.rarity) == 0 {
                values.set_value(index, Some(self.value(property.kind)));
            }
        }
    }

    fn ids(&mut self, count: u64) -> Vec<Id> {
        (0..count).map(|row| Id(row.wrapping_add(self.roll(self.variety)))).collect()
    }

    /// The deltas that add, patch and remove some objects of each of two kinds.
    fn deltas(&mut self) -> Vec<Delta> {
        let (mut objects, mut deltas) = (Objects::default(), Vec::new());
        for among in [2, ObjectKind::ALL.len() as u64] {
            let (kind, count) = (ObjectKind::ALL[self.roll(among) as usize], self.roll(150));
            let ids = self.ids(count);
            for &id in &ids {
                let mut object = kind.default_object();
                object.set_id(id);
                (0..kind.reference_fields().len()).for_each(|field| object.set_reference(field, &self.ids(id.0 % 4)));
                self.fill(&mut *object);
                object.copy_into(&mut objects);
            }
            let mut patches = Delta::setting(Some((kind, &ids)), kind.properties()[0].name, &Value::Unset);
            patches.retain_patches(|_, patch| {
                self.fill(patch);
                true
            });
            deltas.push(patches);
        }
        deltas.extend([Delta::Remove(objects.ids()), Delta::Add(objects)]);
        deltas
    }
}

fn rows() -> impl Strategy<Value = Vec<Delta>> {
    let (variety, rarity) = (prop::sample::select(&[1, 3, 40, u64::MAX]), prop::sample::select(&[1, 4, 300]));
    (variety, rarity).prop_perturb(|(variety, rarity), random| Rows { random, variety, rarity }.deltas())
}

proptest! {
    #![proptest_config(Config { cases: crate::seeded().cases / 8, ..crate::seeded() })]

    #[test]
    fn any_changes_decode_to_their_json(deltas in rows()) {
        for event in Event::for_deltas(None, deltas) {
            for (censored, expected) in [(false, json!(event)), (true, censor(&event))] {
                let bytes = compact::encode(&event, censored);
                // As text, which tells 0 from -0.
                prop_assert_eq!(compact::decode(&bytes).unwrap().to_string(), expected.to_string());
                prop_assert_eq!(compact::decode(&bytes[..bytes.len() - 1]), None);
            }
        }
    }
}

#[test]
fn a_value_that_returns_after_many_others_is_still_right() {
    let masses = (1..=20_000).map(|id| Mass { id: Id(id), x: (id % 9000) as f64, ..Mass::default() });
    let scene = Scene::new(Default::default(), masses.collect(), Vec::new()).unwrap();
    assert!(compact::decode(&compact::encode_scene(&scene, false)).unwrap()["scene"] == json!(scene));
}

#[test]
fn a_regular_structure_costs_only_its_motion() {
    const MASSES: u64 = 2000;
    let mass = |id| {
        let [x, y, vx, vy] = [1.1, 2.3, 3.7, 5.9].map(|turn| (turn * id as f64).sin());
        Mass { id: Id(id), x, y, vx, vy, ..Mass::default() }
    };
    let ties = (1..MASSES - 50).flat_map(|a| [1, 49, 50, 51].map(|gap| (a, gap)));
    let springs = (MASSES + 1..).zip(ties).map(|(id, (a, gap))| Spring {
        id: Id(id),
        a: Id(a),
        b: Id(a + gap),
        rest_length: (gap as f64).sqrt(),
        ..Spring::default()
    });
    let scene = Scene::new(Default::default(), (1..=MASSES).map(mass).collect(), springs.collect()).unwrap();
    let bytes = compact::encode_scene(&scene, false).len() as u64;
    assert!((32 * MASSES..34 * MASSES).contains(&bytes), "{bytes}");
}
