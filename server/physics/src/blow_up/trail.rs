//! Earlier motion to go back to: many recent moments, and ever fewer old ones.

use std::collections::BTreeMap;

use springroom_protocol::{Change, Driver, Id, Mass, MassPatch, Scene, SpringPatch};

use super::{CHECK_EVERY, blame};
use crate::bodies::Phase;
use crate::engine::Engine;
use crate::parts::Memory;

/// The `n`th moment goes in the slot given by `n`'s trailing zeros, as the discs of the Towers of Hanoi move. So each
/// slot is about twice as old as the one before, and twelve reach back at least 16,000 steps.
const SLOTS: usize = 12;
/// An older moment in which the culprit has this many times less energy shows that growth was already under way.
const STILL_GROWING: f64 = 100.0;

#[derive(Debug, Clone, Default)]
struct Moment {
    /// `None` while the slot is unused.
    step: Option<u64>,
    time: f64,
    time_step: f64,
    /// The masses' ids, sorted, and the index of each in `state`.
    ids: Vec<Id>,
    order: Vec<u32>,
    state: Phase,
    memory: Memory,
}

#[derive(Debug, Clone, Default)]
pub struct Trail {
    slots: [Moment; SLOTS],
    recorded: u64,
    last_step: u64,
    /// For each mass, the step and value of the last edit to each of x, y, vx and vy.
    placed: BTreeMap<Id, [Option<(u64, f64)>; 4]>,
    /// The step at which each broken link snapped.
    snapped: BTreeMap<Id, u64>,
}

impl Trail {
    pub fn is_empty(&self) -> bool {
        self.recorded == 0
    }

    /// Makes room, so that recording allocates nothing.
    pub fn reserve(&mut self, engine: &Engine) {
        let count = engine.bodies.len();
        for moment in &mut self.slots {
            moment.memory.clocks.reserve(engine.memory.clocks.len().saturating_sub(moment.memory.clocks.len()));
            moment.ids.reserve(count.saturating_sub(moment.ids.len()));
            moment.order.reserve(count.saturating_sub(moment.order.len()));
            moment.state.arrays_mut().into_iter().for_each(|array| array.reserve(count));
        }
    }

    /// Keeps the present moment, unless the last one is only a few steps old.
    pub fn record(&mut self, engine: &Engine, step: u64, time: f64) {
        if self.is_empty() || step >= self.last_step + CHECK_EVERY {
            let moment = &mut self.slots[(self.recorded.trailing_zeros() as usize).min(SLOTS - 1)];
            (moment.step, moment.time, moment.time_step) = (Some(step), time, engine.integrator.time_step);
            engine.bodies.sorted_ids().clone_into(&mut moment.ids);
            moment.order.clear();
            moment.order.extend(engine.bodies.in_order().map(|index| index as u32));
            moment.state.copy_from(&engine.state);
            moment.memory.copy_from(&engine.memory);
            (self.recorded, self.last_step) = (self.recorded + 1, step);
        }
    }

    pub fn edited(&mut self, change: &Change, step: u64) {
        if self.is_empty() {
            return;
        }
        self.slots.iter_mut().for_each(|moment| moment.memory.edited(change));
        let mut place = |id, patch: &MassPatch| {
            let fields = self.placed.entry(id).or_default().iter_mut();
            for (field, value) in fields.zip([patch.x, patch.y, patch.vx, patch.vy]) {
                *field = value.map(|value| (step, value)).or(*field);
            }
        };
        match change {
            Change::Add { masses, .. } => masses.iter().for_each(|mass| place(mass.id, &MassPatch::motion_of(mass))),
            Change::SetMasses { masses } => {
                masses.iter().filter(|edit| edit.patch.sets_motion()).for_each(|edit| place(edit.id, &edit.patch));
            }
            Change::Remove { masses, .. } => masses.iter().for_each(|id| _ = self.placed.remove(id)),
            Change::SetSprings { springs } => {
                let snapping = springs.iter().filter(|edit| edit.patch.parts.broken == Some(true));
                self.snapped.extend(snapping.map(|edit| (edit.id, step)));
            }
            Change::SetSettings { settings } => {
                self.slots
                    .iter_mut()
                    .for_each(|moment| moment.time_step = settings.time_step.unwrap_or(moment.time_step));
            }
        }
    }

    /// A mass's motion at `moment`, with the edits made to it since.
    fn motion(&self, moment: &Moment, id: Id) -> [f64; 4] {
        // A mass that the moment lacks was added later, so that all four of its values were placed.
        let then = moment.ids.binary_search(&id).map_or([0.0; 4], |rank| moment.state.get(moment.order[rank] as usize));
        let placed = self.placed.get(&id).copied().unwrap_or_default();
        std::array::from_fn(|n| {
            placed[n].filter(|&(step, _)| Some(step) >= moment.step).map_or(then[n], |(_, value)| value)
        })
    }

    /// Gives the free masses in `scene` their motion at step `latest` or earlier, and returns the time then.
    pub fn rewind(&self, engine: &Engine, scene: &mut Scene, latest: u64, culprit: Id) -> f64 {
        let mut moments: Vec<_> = self.slots.iter().filter(|moment| moment.step.is_some()).collect();
        moments.sort_by_key(|moment| moment.step);
        let mut chosen = moments.partition_point(|moment| moment.step <= Some(latest)).saturating_sub(1);
        // Honest energy elsewhere in the scene can hide growth for a long time. The culprit's own cannot.
        let energy = |moment| blame::energy(engine, culprit, |index| self.motion(moment, engine.bodies.ids[index]));
        while chosen > 0 && energy(moments[chosen - 1]) * STILL_GROWING < energy(moments[chosen]) {
            chosen -= 1;
        }

        let moment = moments[chosen];
        let time_step = if scene.settings().is_adaptive() { moment.time_step } else { scene.settings().time_step };
        let motion = |rank, mass: &Mass| {
            let moves = engine.bodies.is_free(engine.bodies.index_at(rank)) || mass.parts.driver == Driver::Sine;
            if moves { self.motion(moment, mass.id) } else { [mass.x, mass.y, mass.vx, mass.vy] }
        };
        scene.set_motion(motion, time_step);
        moment.memory.write_to(scene);
        let breakable = |id| scene.spring(id).is_some_and(|link| link.parts.breaks_at.is_some());
        let since = self.snapped.iter().filter(|&(&id, &step)| Some(step) > moment.step && breakable(id));
        let mending = since.map(|(&id, _)| (id, SpringPatch::broken(false))).collect();
        scene.apply(&mending).expect("those links are in the scene");
        moment.time
    }
}
