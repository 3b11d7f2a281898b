//! Who drives which machine, and the keys that they hold. Only the latest keys count, and a tick applies them.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use springroom_physics::HeldKeys;
use springroom_protocol::{Delta, DriveKey, Event, Id, MemberId, Role, Scene, SpringPatch, TakenMachine};

use super::Room;
use crate::io::ConnectionId;
use crate::record::Record;
use crate::structure::Structure;

/// One connection's keys.
#[derive(Default)]
struct Keyboard {
    held: Vec<DriveKey>,
    /// Those that have been down since the last solver step. So even the shortest tap lasts for one.
    pressed: Vec<DriveKey>,
}

#[derive(Default)]
pub struct Driving {
    keyboards: BTreeMap<ConnectionId, Keyboard>,
    /// The motors and links of each driver's machine that are bound to keys.
    bound: BTreeMap<MemberId, Vec<Id>>,
    /// Whether `bound` may be out of date.
    machines_changed: bool,
    /// Whether the next tick has keys to apply.
    keys_changed: bool,
    /// What the members were last told.
    told: Vec<TakenMachine>,
}

impl Driving {
    /// The scene, the drivers or the members have changed.
    pub fn mark_stale(&mut self) {
        self.machines_changed = true;
    }

    /// The room has been rebuilt from the store, with the drivers and keys of another time.
    pub fn reapply(&mut self) {
        self.mark_stale();
        self.keys_changed = true;
    }

    pub fn needs_tick(&self) -> bool {
        self.keys_changed
    }

    pub fn set_keys(&mut self, connection: ConnectionId, held: &[DriveKey]) {
        let keyboard = self.keyboards.entry(connection).or_default();
        let keys = || DriveKey::ALL.iter().copied();
        keyboard.held = keys().filter(|key| held.contains(key)).collect();
        keyboard.pressed = keys().filter(|key| held.contains(key) || keyboard.pressed.contains(key)).collect();
        self.keys_changed = true;
    }

    /// For a connection that has gone, or whose rights have changed.
    pub fn let_go(&mut self, connection: ConnectionId) {
        self.keys_changed |= self.keyboards.remove(&connection).is_some();
        self.mark_stale();
    }

    /// Forgets the keys that are already up again.
    pub fn end_taps(&mut self) {
        for keyboard in self.keyboards.values_mut().filter(|keyboard| keyboard.pressed != keyboard.held) {
            keyboard.pressed.clone_from(&keyboard.held);
            self.keys_changed = true;
        }
    }

    /// What follows a snapshot, if any machine is taken.
    pub fn news(&self) -> Option<Event> {
        (!self.told.is_empty()).then(|| Event::Machines { taken: self.told.clone() })
    }
}

/// Members learn of contractions when the room pauses, but only for links that have a key by then. This has the others'.
pub fn last_contractions(changes: &[Delta], scene: &Scene) -> Option<Delta> {
    let edits = changes.iter().flat_map(|it| if let Delta::SetSprings { springs } = it { &springs[..] } else { &[] });
    let unbound = edits.filter(|edit| edit.patch.parts.pull_key == Some(DriveKey::None));
    let links = unbound.filter_map(|edit| scene.spring(edit.id));
    let delta: Delta = links.map(|link| (link.id, SpringPatch::contraction(link.parts.contraction))).collect();
    (delta.size() > 0).then_some(delta)
}

impl Room {
    /// Frees each machine that has gone, has been joined to another that is taken, or whose driver may no longer play.
    pub(super) fn settle_machines(&mut self) {
        if !self.driving.machines_changed {
            return;
        }
        let (scene, mut taken) = (self.state.scene(), BTreeSet::new());
        let (mut bound, mut freed) = (BTreeMap::new(), Vec::new());
        for (member, &id) in self.state.drivers() {
            let may_play = self.connections.all().any(|it| it.member.id == *member && it.member.role >= Role::Play);
            if may_play && scene.mass(id).is_some_and(|mass| !mass.fixed) && !taken.contains(&id) {
                let masses = Structure::machine(scene, id).masses;
                let joins = masses.iter().flat_map(|&mass| scene.joins_on(mass));
                bound.insert(member.clone(), joins.filter(|&object| scene.keys_of(object).is_some()).collect());
                taken.extend(masses);
            } else {
                freed.push(member.clone());
            }
        }
        freed.into_iter().for_each(|member| self.record_internal(Record::Driver(member, None)));
        self.driving.machines_changed = false;
        self.driving.keys_changed |= bound != self.driving.bound || !self.state.keys().is_empty();
        self.driving.bound = bound;

        let drivers = self.state.drivers().iter();
        let taken: Vec<_> = drivers.map(|(member, &id)| TakenMachine::new(member.clone(), id)).collect();
        if taken != self.driving.told {
            self.driving.told.clone_from(&taken);
            self.connections.broadcast(Event::Machines { taken });
        }
    }

    /// Journals the keys as the solver takes them: by motor and link, so that a replay needs no members or machines.
    pub(super) fn apply_keys(&mut self) {
        self.settle_machines();
        if !take(&mut self.driving.keys_changed) {
            return;
        }
        let mut pressed = BTreeMap::<_, Vec<DriveKey>>::new();
        for (&connection, keyboard) in &self.driving.keyboards {
            if let Some(client) = self.connections.get(connection) {
                pressed.entry(&client.member.id).or_default().extend(&keyboard.pressed);
            }
        }
        let mut keys = HeldKeys::new();
        for (member, objects) in &self.driving.bound {
            let is_pressed = |key: &DriveKey| pressed.get(member).is_some_and(|keys| keys.contains(key));
            let held = |id| self.scene().keys_of(id).into_iter().flatten().filter(is_pressed).collect();
            keys.extend(objects.iter().map(|&id| (id, held(id))));
        }
        if keys != *self.state.keys() {
            self.record_internal(Record::Keys(keys));
        }
    }
}
