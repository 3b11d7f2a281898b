//! The scene: masses, springs and settings, and the changes that edit them.

mod change;
mod colour;
mod declare;
#[doc(hidden)]
pub mod groups;
mod objects;
mod parts;
mod patch;
mod property;
mod schema;
mod secrets;
mod sparse;
mod templates;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

pub use change::{Change, MassEdit, SpringEdit};
pub use colour::Colour;
pub use objects::*;
pub use parts::*;
pub use patch::Patch;
pub use property::{BadValue, Exact, Kind, Property, Range, Si, Value, excerpt};
pub use secrets::{Secret, censor};
use serde::{Deserialize, Serialize, Serializer};
pub use sparse::Sparse;
use ts_rs::TS;
use utoipa::ToSchema;

/// Names a mass or a spring. The two share one series, and a room never gives an id twice.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS, ToSchema)]
pub struct Id(pub u64);

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Why a change does not fit a scene.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    #[error("there is no mass {0}")]
    NoMass(Id),
    #[error("there is no spring {0}")]
    NoSpring(Id),
    #[error("id {0} is used twice")]
    Repeated(Id),
    #[error("mass {0} cannot go while a spring or the centre refers to it")]
    InUse(Id),
    #[error(transparent)]
    BadValue(#[from] BadValue),
}

/// Masses, springs and settings. Every value is in range, every reference resolves, and objects stand in the order
/// of their ids, which is also their order in files, in frames and in the solver's sums.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[serde(try_from = "Unchecked")]
pub struct Scene {
    settings: Settings,
    #[serde(serialize_with = "as_list")]
    #[ts(as = "Vec<Mass>")]
    #[schema(value_type = Vec<Mass>)]
    masses: BTreeMap<Id, Mass>,
    #[serde(serialize_with = "as_list")]
    #[ts(as = "Vec<Spring>")]
    #[schema(value_type = Vec<Spring>)]
    springs: BTreeMap<Id, Spring>,
    /// A (mass, spring) pair for each end of each spring.
    #[serde(skip)]
    ends: BTreeSet<(Id, Id)>,
    /// The objects that have parts, so that finding them costs nothing in a scene with none.
    #[serde(skip)]
    with_parts: BTreeSet<Id>,
}

fn as_list<T: Serialize, S: Serializer>(objects: &BTreeMap<Id, T>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(objects.values())
}

#[derive(Deserialize)]
struct Unchecked {
    settings: Settings,
    masses: Vec<Mass>,
    springs: Vec<Spring>,
}

impl TryFrom<Unchecked> for Scene {
    type Error = SceneError;

    fn try_from(scene: Unchecked) -> Result<Self, SceneError> {
        Self::new(scene.settings, scene.masses, scene.springs)
    }
}

impl Scene {
    /// Checks the pieces and puts them together.
    pub fn new(settings: Settings, masses: Vec<Mass>, springs: Vec<Spring>) -> Result<Self, SceneError> {
        let mut scene = Self::default();
        scene.apply(&Change::Add { masses, springs })?;
        scene.apply(&SettingsPatch::of(&settings).into())?;
        Ok(scene)
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn masses(&self) -> impl ExactSizeIterator<Item = &Mass> + DoubleEndedIterator + Clone {
        self.masses.values()
    }

    pub fn springs(&self) -> impl ExactSizeIterator<Item = &Spring> + DoubleEndedIterator + Clone {
        self.springs.values()
    }

    pub fn mass(&self, id: Id) -> Option<&Mass> {
        self.masses.get(&id)
    }

    pub fn spring(&self, id: Id) -> Option<&Spring> {
        self.springs.get(&id)
    }

    /// The springs that end on `mass`.
    pub fn springs_on(&self, mass: Id) -> impl Iterator<Item = Id> {
        self.ends.range((mass, Id(0))..=(mass, Id(u64::MAX))).map(|&(_, spring)| spring)
    }

    pub fn masses_with_parts(&self) -> impl Iterator<Item = &Mass> + Clone {
        self.with_parts.iter().filter_map(|id| self.masses.get(id))
    }

    pub fn springs_with_parts(&self) -> impl Iterator<Item = &Spring> + Clone {
        self.with_parts.iter().filter_map(|id| self.springs.get(id))
    }

    pub fn contains(&self, id: Id) -> bool {
        self.masses.contains_key(&id) || self.springs.contains_key(&id)
    }

    /// The number of masses and springs together.
    pub fn size(&self) -> usize {
        self.masses.len() + self.springs.len()
    }

    /// The highest id in use, or 0.
    pub fn last_id(&self) -> Id {
        self.masses.keys().next_back().max(self.springs.keys().next_back()).copied().unwrap_or_default()
    }

    /// Takes over what a solver has worked out: `[x, y, vx, vy]` for each mass in order, and its next time step.
    /// The solver answers for these being finite.
    #[doc(hidden)]
    pub fn set_motion(&mut self, mut motion: impl FnMut(usize, &Mass) -> [f64; 4], time_step: f64) {
        for (index, mass) in self.masses.values_mut().enumerate() {
            [mass.x, mass.y, mass.vx, mass.vy] = motion(index, mass);
        }
        self.settings.time_step = time_step;
    }

    /// Applies `change` whole or not at all, and returns the change that undoes it.
    pub fn apply(&mut self, change: &Change) -> Result<Change, SceneError> {
        self.check(change)?;
        let inverse = match change {
            Change::Add { masses, springs } => {
                self.masses.extend(masses.iter().map(|mass| (mass.id, mass.clone())));
                self.springs.extend(springs.iter().map(|spring| (spring.id, spring.clone())));
                self.ends.extend(springs.iter().flat_map(|spring| [(spring.a, spring.id), (spring.b, spring.id)]));
                Change::Remove {
                    masses: masses.iter().map(|mass| mass.id).collect(),
                    springs: springs.iter().map(|spring| spring.id).collect(),
                }
            }
            Change::Remove { masses, springs } => {
                let springs: Vec<_> = springs.iter().filter_map(|id| self.springs.remove(id)).collect();
                for spring in &springs {
                    self.ends.remove(&(spring.a, spring.id));
                    self.ends.remove(&(spring.b, spring.id));
                }
                Change::Add { masses: masses.iter().filter_map(|id| self.masses.remove(id)).collect(), springs }
            }
            Change::SetMasses { masses } => masses
                .iter()
                .filter_map(|edit| Some((edit.id, edit.patch.apply(self.masses.get_mut(&edit.id)?))))
                .collect(),
            Change::SetSprings { springs } => springs
                .iter()
                .filter_map(|edit| Some((edit.id, edit.patch.apply(self.springs.get_mut(&edit.id)?))))
                .collect(),
            Change::SetSettings { settings } => settings.apply(&mut self.settings).into(),
        };
        self.index_parts(change);
        Ok(inverse)
    }

    fn index_parts(&mut self, change: &Change) {
        let touched: Vec<Id> = match change {
            Change::Add { masses, springs } => {
                let masses = masses.iter().filter(|mass| mass.parts.is_set()).map(|mass| mass.id);
                masses.chain(springs.iter().filter(|spring| spring.parts.is_set()).map(|spring| spring.id)).collect()
            }
            Change::Remove { masses, springs } => [masses.as_slice(), springs].concat(),
            Change::SetMasses { masses } => {
                masses.iter().filter(|edit| edit.patch.parts.is_set()).map(|edit| edit.id).collect()
            }
            Change::SetSprings { springs } => {
                springs.iter().filter(|edit| edit.patch.parts.is_set()).map(|edit| edit.id).collect()
            }
            Change::SetSettings { .. } => Vec::new(),
        };
        for id in touched {
            let has_parts =
                self.mass(id).is_some_and(|m| m.parts.is_set()) || self.spring(id).is_some_and(|s| s.parts.is_set());
            _ = if has_parts { self.with_parts.insert(id) } else { self.with_parts.remove(&id) };
        }
    }

    fn check(&self, change: &Change) -> Result<(), SceneError> {
        let need_mass = |id| self.mass(id).map(drop).ok_or(SceneError::NoMass(id));
        let need_spring = |id| self.spring(id).map(drop).ok_or(SceneError::NoSpring(id));
        match change {
            Change::Add { masses, springs } => {
                let ids = masses.iter().map(|mass| mass.id).chain(springs.iter().map(|spring| spring.id));
                if let Some(id) = distinct(ids)?.into_iter().find(|&id| self.contains(id)) {
                    return Err(SceneError::Repeated(id));
                }
                let new = distinct(masses.iter().map(|mass| mass.id))?;
                masses.iter().try_for_each(|mass| MassPatch::of(mass).check())?;
                for spring in springs {
                    SpringPatch::of(spring).check()?;
                    [spring.a, spring.b]
                        .into_iter()
                        .filter(|end| new.binary_search(end).is_err())
                        .try_for_each(need_mass)?;
                }
            }
            Change::Remove { masses, springs } => {
                let going = distinct(springs.iter().copied())?;
                going.iter().copied().try_for_each(need_spring)?;
                for id in distinct(masses.iter().copied())? {
                    need_mass(id)?;
                    let tied = self.springs_on(id).any(|spring| going.binary_search(&spring).is_err());
                    if tied || self.settings.centre == Some(id) {
                        return Err(SceneError::InUse(id));
                    }
                }
            }
            Change::SetMasses { masses } => {
                distinct(masses.iter().map(|edit| edit.id))?.into_iter().try_for_each(need_mass)?;
                masses.iter().try_for_each(|edit| edit.patch.check())?;
            }
            Change::SetSprings { springs } => {
                distinct(springs.iter().map(|edit| edit.id))?.into_iter().try_for_each(need_spring)?;
                springs.iter().try_for_each(|edit| edit.patch.check())?;
            }
            Change::SetSettings { settings } => {
                settings.check()?;
                settings.centre.flatten().map_or(Ok(()), need_mass)?;
            }
        }
        Ok(())
    }
}

impl Property {
    /// The property of masses, springs or the settings that has this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        let tables = [MassPatch::PROPERTIES, SpringPatch::PROPERTIES, SettingsPatch::PROPERTIES];
        tables.into_iter().flatten().find(|property| property.name == name)
    }
}

/// Sorts `ids`, refusing any that comes twice.
fn distinct(ids: impl Iterator<Item = Id>) -> Result<Vec<Id>, SceneError> {
    let mut ids: Vec<_> = ids.collect();
    ids.sort_unstable();
    match ids.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(SceneError::Repeated(pair[0])),
        None => Ok(ids),
    }
}
