//! From a scene to a file that XSpringies opens too.

use std::fmt;

use super::records::{self, FORMAT_LINE, MASS_LINE, SCENE_LINE, SPRING_LINE, UNSET};
use super::{FORMAT, HEADER};
use crate::{
    DEFAULT_TIME_STEP, Exact, Id, Kind, MassPartsPatch, Patch, Scene, Settings, SettingsPatch, SpringPartsPatch, Value,
};

const PAIRS_ON_A_LINE: usize = 5;

/// Writes `scene` so that reading it gives the same bits. Masses and springs are each numbered from 1.
pub fn write(scene: &Scene) -> String {
    Writer { scene, mass_ids: scene.masses().map(|mass| mass.id).collect() }.to_string()
}

struct Writer<'a> {
    scene: &'a Scene,
    mass_ids: Vec<Id>,
}

impl Writer<'_> {
    fn number_of(&self, mass: Id) -> usize {
        self.mass_ids.partition_point(|&id| id <= mass)
    }

    fn spell(&self, kind: Kind, value: Value) -> String {
        match value {
            Value::Number(number) => Exact(number).to_string(),
            Value::Flag(on) => u8::from(on).to_string(),
            Value::Mass(mass) => mass.map_or("-1".into(), |id| self.number_of(id).to_string()),
            // JSON leaves a line separator as it is, and the reader would end the line there.
            Value::Text(text) if matches!(kind, Kind::Text { .. }) => {
                serde_json::json!(text).to_string().replace('\u{2028}', "\\u2028")
            }
            Value::Text(word) => word,
            Value::Unset => UNSET.into(),
        }
    }

    /// The name and value of each property that `patch` sets.
    fn pairs<P: Patch>(&self, patch: &P) -> Vec<String> {
        let pair = |(index, value): (usize, Value)| {
            format!("{} {}", P::PROPERTIES[index].name, self.spell(P::PROPERTIES[index].kind, value))
        };
        patch.values().map(pair).collect()
    }

    /// The lines for the parts of the mass or spring `number`, none of them long.
    fn parts<P: Patch<Target: Default>>(
        &self,
        f: &mut fmt::Formatter,
        keyword: &str,
        number: usize,
        parts: &P::Target,
    ) -> fmt::Result {
        let pairs = self.pairs(&P::between(&P::Target::default(), parts));
        pairs.chunks(PAIRS_ON_A_LINE).try_for_each(|pairs| writeln!(f, "{keyword} {number} {}", pairs.join(" ")))
    }

    fn settings(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let settings = self.scene.settings();
        // A file with no `step` leaves the step to the room, which needs no extra line while the default will do.
        let states_step = !settings.auto_step || settings.time_step != DEFAULT_TIME_STEP;
        let all = SettingsPatch::of(settings);
        for record in records::SETTINGS.iter().filter(|record| states_step || record.keyword != "step") {
            f.write_str(record.keyword)?;
            record.force.map_or(Ok(()), |number| write!(f, " {number}"))?;
            for name in record.properties {
                let spell = |index: usize| Some(self.spell(SettingsPatch::PROPERTIES[index].kind, all.get(index)?));
                write!(f, " {}", SettingsPatch::index_of(name).and_then(spell).as_deref().unwrap_or("0"))?;
            }
            writeln!(f)?;
        }

        let mut extras = SettingsPatch::between(&Settings { auto_step: !states_step, ..Settings::default() }, settings);
        extras.retain(|index, _| records::is_extra(index));
        let any_parts =
            self.scene.masses_with_parts().next().is_some() || self.scene.springs_with_parts().next().is_some();
        if any_parts || !extras.is_empty() {
            writeln!(f, "{FORMAT_LINE} {FORMAT}")?;
        }
        self.pairs(&extras).into_iter().try_for_each(|pair| writeln!(f, "{SCENE_LINE} {pair}"))
    }
}

impl fmt::Display for Writer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{HEADER}")?;
        self.settings(f)?;
        for (number, mass) in (1..).zip(self.scene.masses()) {
            let signed_mass = if mass.fixed { -mass.mass } else { mass.mass };
            let [x, y, vx, vy, m, e] = [mass.x, mass.y, mass.vx, mass.vy, signed_mass, mass.elasticity].map(Exact);
            writeln!(f, "mass {number} {x} {y} {vx} {vy} {m} {e}")?;
            if mass.parts.is_set() {
                self.parts::<MassPartsPatch>(f, MASS_LINE, number, &mass.parts)?;
            }
        }
        for (number, spring) in (1..).zip(self.scene.springs()) {
            let (a, b) = (self.number_of(spring.a), self.number_of(spring.b));
            let [stiffness, damping, rest] = [spring.stiffness, spring.damping, spring.rest_length].map(Exact);
            writeln!(f, "spng {number} {a} {b} {stiffness} {damping} {rest}")?;
            if spring.parts.is_set() {
                self.parts::<SpringPartsPatch>(f, SPRING_LINE, number, &spring.parts)?;
            }
        }
        Ok(())
    }
}
