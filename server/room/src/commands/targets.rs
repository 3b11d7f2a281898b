//! Finding the objects that a command means: by id, by the ref of an earlier command, or by name.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use springroom_protocol::{Code, Command, Delta, Id, ObjectKind, Refusal, Scene, SceneObject, Target, Value};

use super::Transaction;

#[derive(Default)]
pub struct Targets {
    pub refs: HashMap<Target, Id>,
    pub names: NameIndex,
    /// The kind of object that the present command takes, unless it takes several.
    kind: Option<ObjectKind>,
}

impl Targets {
    pub fn expect_those_of(&mut self, command: &Command) {
        use Command::*;
        self.kind = match command {
            AddSpring(_) | AddHinge(_) | AddSkin(_) | ChangeMasses(_) => Some(ObjectKind::Mass),
            Grab(_) | Carry(_) | Tug(_) | Take(_) | Push(_) => Some(ObjectKind::Mass),
            ChangeSprings(_) => Some(ObjectKind::Spring),
            ChangeHinges(_) => Some(ObjectKind::Hinge),
            ChangeSkins(_) => Some(ObjectKind::Skin),
            ChangeNotes(_) => Some(ObjectKind::Note),
            ChangeControls(_) | SetControl(_) => Some(ObjectKind::Control),
            ChangeReadouts(_) => Some(ObjectKind::Readout),
            ChangeEntrant(_) | Withdraw(_) => Some(ObjectKind::Entrant),
            _ => None,
        };
    }

    fn find(&self, scene: &Scene, kind: Option<ObjectKind>, target: &Target) -> Result<Id, Refusal> {
        let unknown = |and: &str| Code::NoSuchObject.because(format!("no earlier command has the ref {target}{and}"));
        let name = match (self.refs.get(target), target) {
            (Some(&id), _) => return Ok(id),
            (None, &Target::Number(id @ 0..)) => return Ok(Id(id.cast_unsigned())),
            (None, Target::Number(_)) => return Err(unknown("")),
            (None, Target::Name(name)) => name.trim(),
        };
        match self.names.first_two(scene, kind, name)[..] {
            [] => Err(unknown(&format!(", and no {} has that name", kind.map_or("object", ObjectKind::name)))),
            [(_, only)] => Ok(only),
            [one, other, ..] => {
                let [one, other] = [one, other].map(|(kind, id)| format!("{} {id}", kind.name()));
                Err(Code::BadRequest.because(format!("both {one} and {other} are named {target}; give an id")))
            }
        }
    }
}

type Bearers = HashMap<String, BTreeSet<(ObjectKind, Id)>>;

/// The objects that have each name, and some that have lost it. It is made when the first name is looked up.
#[derive(Default)]
pub struct NameIndex(RefCell<Option<Bearers>>);

impl NameIndex {
    /// Takes note of the names that `change` is about to give, so that the scene need not be indexed again.
    pub fn note(&mut self, scene: &Scene, change: &Delta) {
        let Some(bearers) = self.0.get_mut() else { return };
        if let Delta::Add(objects) = change {
            index(bearers, objects.iter());
        }
        for (id, patch) in change.patches() {
            if let (Some(Value::Text(name)), Some(object)) = (patch.value_of("name"), scene.object(id)) {
                bearers.entry(name.trim().to_owned()).or_default().insert((object.kind(), id));
            }
        }
    }

    /// It forgets those that it finds to have lost the name, so that no look-up passes over them again.
    fn first_two(&self, scene: &Scene, kind: Option<ObjectKind>, name: &str) -> Vec<(ObjectKind, Id)> {
        let mut all = self.0.borrow_mut();
        let all = all.get_or_insert_with(|| {
            let mut all = Bearers::new();
            index(&mut all, scene.objects_with_parts());
            all
        });
        let Some(bearers) = all.get_mut(name) else { return Vec::new() };
        let candidates = match kind {
            Some(kind) => bearers.range((kind, Id(0))..=(kind, Id(u64::MAX))),
            None => bearers.range::<(ObjectKind, Id), _>(..),
        };
        let (mut found, mut lost) = (Vec::new(), Vec::new());
        for &(kind, id) in candidates {
            if found.len() == 2 {
                break;
            } else if scene.object(id).is_some_and(|it| it.kind() == kind && it.name().as_deref() == Some(name)) {
                found.push((kind, id));
            } else {
                lost.push((kind, id));
            }
        }
        for bearer in &lost {
            bearers.remove(bearer);
        }
        found
    }
}

fn index<'a>(bearers: &mut Bearers, objects: impl Iterator<Item = &'a dyn SceneObject>) {
    for (name, object) in objects.filter_map(|object| Some((object.name()?, object))) {
        bearers.entry(name).or_default().insert((object.kind(), object.id()));
    }
}

impl Transaction<'_> {
    /// Runs `work` with an index that outlasts this transaction. Drop that if the transaction fails.
    pub fn with_names<T>(&mut self, names: &mut NameIndex, work: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.targets.names, names);
        let result = work(self);
        std::mem::swap(&mut self.targets.names, names);
        result
    }

    pub fn resolve(&self, target: &Target) -> Result<Id, Refusal> {
        self.targets.find(self.state().scene(), self.targets.kind, target)
    }

    /// As [`Self::resolve`], for a command that has a list for each kind.
    pub(super) fn resolve_as(&self, kind: ObjectKind, target: &Target) -> Result<Id, Refusal> {
        self.targets.find(self.state().scene(), Some(kind), target)
    }

    /// The ids in order, each once.
    pub fn resolve_all(&self, targets: &[Target]) -> Result<BTreeSet<Id>, Refusal> {
        targets.iter().map(|target| self.resolve(target)).collect()
    }

    /// As [`Self::resolve_all`], and each must be an object in the scene.
    pub fn selection(&self, targets: &[Target]) -> Result<BTreeSet<Id>, Refusal> {
        let ids = self.resolve_all(targets)?;
        match ids.iter().find(|&&id| !self.state().scene().contains(id)) {
            Some(id) => Err(Code::NoSuchObject.because(format!("there is no mass or spring {id}"))),
            None => Ok(ids),
        }
    }
}
