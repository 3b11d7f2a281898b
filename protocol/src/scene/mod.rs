//! The scene: objects of several kinds, the settings, and the deltas that edit them.

mod change;
mod colour;
mod control;
mod course;
mod declare;
mod declare_kinds;
mod delta;
mod hinge;
mod keys;
mod kinds;
pub(crate) mod legacy;
mod names;
mod note;
mod object;
mod objects;
mod parts;
mod patch;
mod property;
mod readout;
mod schema;
mod secrets;
mod skin;
mod sparse;
mod templates;
mod values;
mod warm_start;

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fmt;

pub use change::Change;
pub use colour::Colour;
pub use control::*;
pub use course::*;
pub use hinge::*;
pub use keys::*;
pub use kinds::*;
pub use names::Names;
pub use note::*;
pub use object::{Geometry, Identity, MOST_CHOSEN, Reference, SceneObject};
pub use objects::*;
pub use parts::*;
pub use patch::Patch;
pub(crate) use patch::read_values;
pub use property::{BadValue, Exact, Kind, Property, Range, Si, TemplateFor, Value, excerpt};
pub use readout::*;
pub use secrets::{Secret, censor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
pub use skin::*;
pub use sparse::Sparse;
use utoipa::ToSchema;
pub use values::PropertyValues;
pub use warm_start::WarmStart;

/// Names an object. All kinds share one series, and a room never gives an id twice.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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
    #[error("mass {0} cannot go while another object or the centre refers to it")]
    InUse(Id),
    #[error(transparent)]
    BadValue(#[from] BadValue),
    /// For the kinds that have no variant of their own.
    #[error("there is no {} {}", .0.name(), .1)]
    NoObject(ObjectKind, Id),
    /// Each value is in its range, but something else is wrong with it.
    #[error("{0}")]
    Invalid(String),
}

impl SceneError {
    /// The error for an id that names no object of `kind`.
    pub fn missing(kind: ObjectKind, id: Id) -> Self {
        match kind {
            ObjectKind::Mass => Self::NoMass(id),
            _ if kind == ObjectKind::Spring => Self::NoSpring(id),
            _ => Self::NoObject(kind, id),
        }
    }
}

/// Objects and settings. Every value is in range, every reference resolves, and the objects of each kind stand in the
/// order of their ids, which is also their order in files, in frames and in the solver's sums.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(try_from = "UncheckedScene")]
#[cfg_attr(feature = "typescript", ts(as = "UncheckedScene"))]
pub struct Scene {
    settings: Settings,
    objects: Collections,
    /// A (target, object) pair for each target that each object refers to.
    references: BTreeSet<(Id, Id)>,
    /// The objects that have parts, so that finding them costs nothing in a scene with none.
    with_parts: BTreeSet<Id>,
    /// Those of them that hide a value. A room asks at every edit whether there are any.
    hiding: BTreeSet<Id>,
    /// Those that the solver asks for after every edit, so that it need not search a whole cloth of ropes.
    masses_with_parts: BTreeSet<Id>,
    special_links: BTreeSet<Id>,
    wave_followers: BTreeSet<Id>,
    warm_starts: warm_start::WarmStarts,
}

impl Serialize for Scene {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("settings", &self.settings)?;
        self.objects.serialize_into(&mut map)?;
        if !self.warm_starts().is_empty() {
            map.serialize_entry("warm_starts", self.warm_starts())?;
        }
        map.end()
    }
}

impl TryFrom<UncheckedScene> for Scene {
    type Error = SceneError;

    fn try_from(scene: UncheckedScene) -> Result<Self, SceneError> {
        let (settings, objects, warm_starts) = scene.into_parts();
        let mut scene = Self::with_objects(settings, objects)?;
        scene.set_warm_starts(warm_starts);
        Ok(scene)
    }
}

impl Scene {
    /// Checks the pieces and puts them together.
    pub fn new(settings: Settings, masses: Vec<Mass>, springs: Vec<Spring>) -> Result<Self, SceneError> {
        Self::with_objects(settings, Objects::new(masses, springs))
    }

    /// As [`Self::new`], for objects of any kinds.
    pub fn with_objects(settings: Settings, objects: Objects) -> Result<Self, SceneError> {
        let mut scene = Self::default();
        scene.apply_delta(&Delta::Add(objects))?;
        scene.apply_delta(&SettingsPatch::of(&settings).into())?;
        Ok(scene)
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// All objects, kind after kind.
    pub fn objects(&self) -> impl Iterator<Item = &dyn SceneObject> + Clone {
        self.objects.iter()
    }

    pub fn object(&self, id: Id) -> Option<&dyn SceneObject> {
        self.objects.get(id)
    }

    /// The objects that have these ids. An id that names nothing is passed over.
    pub fn objects_by_id(&self, ids: impl IntoIterator<Item = Id>) -> impl Iterator<Item = &dyn SceneObject> {
        ids.into_iter().filter_map(|id| self.object(id))
    }

    /// The objects that refer to `target`, and so cannot stay without it.
    pub fn dependents(&self, target: Id) -> impl Iterator<Item = Id> {
        self.references.range((target, Id(0))..=(target, Id(u64::MAX))).map(|&(_, object)| object)
    }

    /// `ids`, and all that would go with them: a mass's links, and those links' controls too.
    pub fn with_dependents(&self, ids: impl IntoIterator<Item = Id>) -> BTreeSet<Id> {
        let (mut all, mut reached) = (BTreeSet::new(), Vec::from_iter(ids));
        while let Some(id) = reached.pop() {
            if all.insert(id) {
                reached.extend(self.dependents(id));
            }
        }
        all
    }

    /// The objects that join `mass` to others: its dependents, but for annotations.
    pub fn joins_on(&self, mass: Id) -> impl Iterator<Item = Id> {
        self.dependents(mass).filter(|&id| self.object(id).is_some_and(|object| !object.kind().is_annotation()))
    }

    /// The masses that hang together with `seeds`, by springs, hinges or skins. It does not spread through an anchored
    /// mass, and leaves those out.
    pub fn creature_of(&self, seeds: impl IntoIterator<Item = Id>) -> BTreeSet<Id> {
        self.spread(&Vec::from_iter(seeds), &mut Default::default(), true).into_iter().collect()
    }

    /// The springs that end on any of `masses`, each once, in the order of their ids.
    pub fn springs_of(&self, masses: &BTreeSet<Id>) -> impl Iterator<Item = &Spring> {
        let ids: BTreeSet<_> = masses.iter().flat_map(|&mass| self.dependents(mass)).collect();
        ids.into_iter().filter_map(|id| self.spring(id))
    }

    /// The springs that end on `mass`.
    pub fn springs_on(&self, mass: Id) -> impl Iterator<Item = Id> {
        self.dependents(mass).filter(|&id| self.spring(id).is_some())
    }

    /// The objects that have anything that XSpringies has not, in the order of their ids.
    pub fn objects_with_parts(&self) -> impl Iterator<Item = &dyn SceneObject> {
        self.objects_by_id(self.with_parts.iter().copied())
    }

    pub fn masses_with_parts(&self) -> impl Iterator<Item = &Mass> + Clone {
        self.masses_with_parts.iter().filter_map(|&id| self.mass(id))
    }

    pub fn springs_with_parts(&self) -> impl Iterator<Item = &Spring> + Clone {
        self.with_parts.iter().filter_map(|&id| self.spring(id))
    }

    /// The sticks and rods, and the links that have a pull key or a wave of their own.
    #[doc(hidden)]
    pub fn special_links(&self) -> impl Iterator<Item = &Spring> + Clone {
        self.special_links.iter().filter_map(|&id| self.spring(id))
    }

    /// Whether any muscle follows the scene's wave.
    #[doc(hidden)]
    pub fn is_wave_followed(&self) -> bool {
        !self.wave_followers.is_empty()
    }

    pub fn contains(&self, id: Id) -> bool {
        self.object(id).is_some()
    }

    /// The number of objects of all kinds together.
    pub fn size(&self) -> usize {
        self.objects.len()
    }

    /// How many references its objects have in all.
    pub(crate) fn reference_count(&self) -> usize {
        self.references.len()
    }

    /// The highest id in use, or 0.
    pub fn last_id(&self) -> Id {
        self.objects.last_id().unwrap_or_default()
    }

    /// Makes `object` rest as this scene's masses stand. See [`Geometry::relax`].
    pub fn relax(&self, object: &mut dyn SceneObject) -> Result<(), SceneError> {
        let masses = object.typed_references().filter(|&(kind, _)| kind == ObjectKind::Mass);
        let masses = masses.map(|(_, id)| self.mass(id).ok_or(SceneError::NoMass(id)));
        let masses = masses.collect::<Result<Vec<_>, _>>()?;
        object.relax(&masses);
        Ok(())
    }

    /// Takes over what a solver has worked out: `[x, y, vx, vy]` for each mass in order, and its next time step.
    /// The solver answers for these being finite.
    #[doc(hidden)]
    pub fn set_motion(&mut self, mut motion: impl FnMut(usize, &Mass) -> [f64; 4], time_step: f64) {
        for (index, mass) in self.objects.masses.values_mut().enumerate() {
            [mass.x, mass.y, mass.vx, mass.vy] = motion(index, mass);
        }
        self.settings.time_step = time_step;
    }

    /// Likewise takes over the phase of a link's own wave, if it has one. The solver answers for its range.
    #[doc(hidden)]
    pub fn set_own_phase(&mut self, link: Id, phase: f64) {
        if let Some(link) = self.objects.springs.get_mut(&link).filter(|link| link.has_own_wave()) {
            link.parts.own_phase = phase;
        }
    }

    /// The same for the contraction of a link that has a pull key.
    #[doc(hidden)]
    pub fn set_contraction(&mut self, link: Id, contraction: f64) {
        if let Some(link) = self.objects.springs.get_mut(&link).filter(|link| link.parts.pull_key != DriveKey::None) {
            link.parts.contraction = contraction;
        }
    }

    /// Applies `delta` whole or not at all, and returns the delta that undoes it.
    pub fn apply_delta(&mut self, delta: &Delta) -> Result<Delta, SceneError> {
        self.check(delta)?;
        Ok(match delta {
            Delta::Add(objects) => {
                self.objects.insert(objects);
                for object in objects.iter() {
                    self.references.extend(object.references().map(|target| (target, object.id())));
                    if object.has_parts() {
                        self.reindex(object.id());
                    }
                }
                Delta::Remove(objects.ids())
            }
            Delta::Remove(ids) => {
                let removed = self.objects.remove(ids);
                for object in removed.iter() {
                    if object.has_parts() {
                        self.reindex(object.id());
                    }
                    for target in object.references() {
                        self.references.remove(&(target, object.id()));
                    }
                }
                Delta::Add(removed)
            }
            Delta::SetSettings { settings } => settings.apply(&mut self.settings).into(),
            _ => {
                let inverse = self.objects.patch(delta).expect("every other delta patches a kind");
                for (id, _) in delta.patches().filter(|(_, patch)| patch.sets_parts()) {
                    self.reindex(id);
                }
                inverse
            }
        })
    }

    /// Brings the sets of objects with parts up to date for an object that has come, gone or changed.
    fn reindex(&mut self, id: Id) {
        let with_parts = self.objects.get(id).filter(|object| object.has_parts());
        let hides = with_parts.is_some_and(|object| object.hides_any());
        let is_mass = with_parts.is_some_and(|object| object.kind() == ObjectKind::Mass);
        let link = with_parts.and_then(|_| self.spring(id));
        let is_special = link.is_some_and(|link| {
            matches!(link.parts.kind, LinkKind::Stick | LinkKind::Rod)
                || link.parts.pull_key != DriveKey::None
                || link.has_own_wave()
        });
        let follows_wave = link.is_some_and(|link| link.parts.muscle > 0.0 && !link.has_own_wave());
        for (index, is_member) in [
            (&mut self.with_parts, with_parts.is_some()),
            (&mut self.hiding, hides),
            (&mut self.masses_with_parts, is_mass),
            (&mut self.special_links, is_special),
            (&mut self.wave_followers, follows_wave),
        ] {
            if is_member {
                index.insert(id);
            } else {
                index.remove(&id);
            }
        }
    }

    fn require(&self, kind: ObjectKind, id: Id) -> Result<(), SceneError> {
        self.object(id).filter(|object| object.kind() == kind).map(drop).ok_or(SceneError::missing(kind, id))
    }

    fn check(&self, delta: &Delta) -> Result<(), SceneError> {
        match delta {
            Delta::Add(objects) => self.check_addition(objects),
            Delta::Remove(ids) => self.check_removal(ids),
            Delta::SetSettings { settings } => {
                settings.check()?;
                settings.table_quantities.as_deref().map_or(Ok(()), check_quantities)?;
                let instruments = settings.instruments.as_deref().filter(|words| words.trim() != "none");
                check_words("instruments", instruments, INSTRUMENTS)?;
                check_words("overlays", settings.overlays.as_deref(), OVERLAYS)?;
                settings.centre.flatten().map_or(Ok(()), |id| self.require(ObjectKind::Mass, id))
            }
            _ => {
                let kind = delta.patched_kind().expect("every other delta patches a kind");
                distinct(delta.patches().map(|(id, _)| id))?.into_iter().try_for_each(|id| self.require(kind, id))?;
                delta.patches().try_for_each(|(_, patch)| patch.check_values())?;
                let mut annotations = delta.patches().filter(|_| kind.is_annotation());
                annotations.try_for_each(|(id, patch)| self.check_patched(id, patch))
            }
        }
    }

    /// Checks that the values of the object `id` would still fit together with those of `patch`.
    #[doc(hidden)]
    pub fn check_patched(&self, id: Id, patch: &dyn PropertyValues) -> Result<(), SceneError> {
        Objects::from_iter(self.object(id)).iter_mut().try_for_each(|copy| {
            patch.entries().into_iter().for_each(|(index, _, value)| copy.set_value(index, Some(value)));
            copy.check_together().map_err(SceneError::Invalid)
        })
    }

    fn check_addition(&self, objects: &Objects) -> Result<(), SceneError> {
        if let Some(id) = distinct(objects.iter().map(|object| object.id()))?.into_iter().find(|&id| self.contains(id))
        {
            return Err(SceneError::Repeated(id));
        }
        // Nearly all references are to masses, so the other kinds are sorted only if one is asked for.
        let (new_masses, new_objects) = (distinct(objects.masses.iter().map(|mass| mass.id))?, OnceCell::new());
        let is_new = |&(kind, id): &(ObjectKind, Id)| match kind {
            ObjectKind::Mass => new_masses.binary_search(&id).is_ok(),
            _ => new_objects
                .get_or_init(|| BTreeSet::from_iter(objects.iter().map(|it| (it.kind(), it.id()))))
                .contains(&(kind, id)),
        };
        for object in objects.iter() {
            object.check_references().map_err(SceneError::Invalid)?;
            object.check_values()?;
            object.typed_references().filter(|it| !is_new(it)).try_for_each(|(kind, id)| self.require(kind, id))?;
            object.check_together().map_err(SceneError::Invalid)?;
        }
        Ok(())
    }

    fn check_removal(&self, ids: &ObjectIds) -> Result<(), SceneError> {
        for &kind in ObjectKind::ALL.iter().rev() {
            distinct(ids.of_kind(kind).iter().copied())?.into_iter().try_for_each(|id| self.require(kind, id))?;
        }
        let going = distinct(ids.iter())?;
        let is_in_use = |&&target: &&Id| {
            self.settings.centre == Some(target) || self.dependents(target).any(|id| going.binary_search(&id).is_err())
        };
        match going.iter().find(is_in_use).and_then(|&id| self.object(id)).map(|it| (it.kind(), it.id())) {
            Some((ObjectKind::Mass, id)) => Err(SceneError::InUse(id)),
            Some((kind, id)) => {
                Err(SceneError::Invalid(format!("{} {id} cannot go while another object refers to it", kind.name())))
            }
            None => Ok(()),
        }
    }
}

impl Property {
    /// The properties of every kind of object, and then those of the settings.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        static ALL: std::sync::LazyLock<Vec<&Property>> = std::sync::LazyLock::new(|| {
            ObjectKind::ALL.iter().flat_map(|kind| kind.properties()).chain(SettingsPatch::PROPERTIES).collect()
        });
        ALL.iter().copied()
    }

    /// The first of [`Self::all`] that has this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|property| property.name == name)
    }
}

fn check_quantities(names: &str) -> Result<(), SceneError> {
    match names.split(';').map(str::trim).find(|name| !name.is_empty() && crate::ColumnQuantity::named(name).is_none())
    {
        Some(name) => {
            Err(SceneError::Invalid(format!("table_quantities names `{}`, which no column can hold", excerpt(name))))
        }
        None => Ok(()),
    }
}

/// Checks that a setting's list has only `known` words.
fn check_words(setting: &str, words: Option<&str>, known: &[&str]) -> Result<(), SceneError> {
    let Some(word) = words.unwrap_or_default().split_whitespace().find(|word| !known.contains(word)) else {
        return Ok(());
    };
    Err(SceneError::Invalid(format!("{setting} names `{}`, which is not one of {}", excerpt(word), known.join(", "))))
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
