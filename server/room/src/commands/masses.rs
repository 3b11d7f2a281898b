//! Setting masses' properties, and what that means for the start that `back_to_start` returns to.

use springroom_protocol::{Code, Id, Mass, MassPatch, Point, Refusal};

use super::Transaction;
use super::design::Intent;
use crate::record::{Motion, Record, motion_of};

/// The start takes the values that are set.
pub fn as_set(_: &Mass, patch: &MassPatch, start: Motion) -> Option<Motion> {
    let new = [patch.x, patch.y, patch.vx, patch.vy, patch.parts.clock];
    Some(std::array::from_fn(|n| new[n].unwrap_or(start[n])))
}

/// The start shifts as far as the mass does. A wreck that is moved then moves the design, and does not become it.
pub fn as_shifted(mass: &Mass, patch: &MassPatch, start @ [x, y, ..]: Motion) -> Option<Motion> {
    let (x, y) = (patch.x.map(|to| x + (to - mass.x)), patch.y.map(|to| y + (to - mass.y)));
    as_set(mass, &MassPatch { x, y, ..patch.clone() }, start)
}

fn check_finite<'a>(starts: impl Iterator<Item = &'a Motion>) -> Result<(), Refusal> {
    if starts.flatten().all(|value| value.is_finite()) {
        return Ok(());
    }
    Err(Code::BadValue.because("that would put a mass's starting place beyond the finite numbers"))
}

impl Transaction<'_> {
    /// Notes where those of `masses` that have not run are, so that they can move without taking their start along.
    pub fn pin_starts(&mut self, masses: impl IntoIterator<Item = Id>) -> Result<(), Refusal> {
        let state = self.state();
        let unlisted = masses.into_iter().filter(|id| !state.start().contains_key(id));
        self.record(Record::Start(
            unlisted.filter_map(|id| Some((id, Some(motion_of(state.scene().mass(id)?))))).collect(),
        ))
    }

    /// Gives masses a start, and leaves them where they are.
    pub fn set_starts(&mut self, starts: Vec<(Id, Motion)>) -> Result<(), Refusal> {
        check_finite(starts.iter().map(|(_, start)| start))?;
        // Undo then has a start to put back, wherever the masses have got to by then.
        self.pin_starts(starts.iter().map(|&(id, _)| id))?;
        self.edit(Record::Start(starts.into_iter().map(|(id, start)| (id, Some(start))).collect()))
    }

    /// Whether to move `mass` now is to change the design. While the room runs, moving a free mass is only play. A
    /// stated intent does not depend on that, and [`Self::set_masses`] sees to it.
    pub(super) fn is_design(&self) -> impl Fn(&Mass) -> bool + use<> {
        let is_play = self.state().is_running() && self.intent == Intent::Unstated;
        move |mass| mass.fixed || !is_play
    }

    /// Sets masses' properties. `redesign` gives each its new start, or `None` where the edit is only play. Play is
    /// nobody's work, and so stands in the way of nobody's undo.
    pub fn set_masses(
        &mut self,
        mut edits: Vec<(Id, MassPatch)>,
        redesign: impl Fn(&Mass, &MassPatch, Motion) -> Option<Motion>,
    ) -> Result<(), Refusal> {
        let (mut starts, mut radii, mut is_work) = (Vec::new(), Vec::new(), false);
        let mut kept_start = false;
        for (id, patch) in &mut edits {
            let mass = self.mass(*id)?;
            if patch.parts.driver.is_some_and(|driver| driver != mass.parts.driver) {
                patch.parts.clock.get_or_insert(0.0);
            }
            let start = self.state().start().get(id).copied();
            let mut new_start = redesign(mass, patch, start.unwrap_or_else(|| motion_of(mass)));
            if self.intent == Intent::Play && start.is_some() {
                kept_start |= new_start.take().is_some() && (mass.fixed || !self.state().is_running());
            }
            // A mass that has not run takes its start along, even in the moment between `play` and the first step.
            is_work |= new_start.is_some() || start.is_none();
            if patch.fixed.unwrap_or(mass.fixed) {
                let still = |new: Option<f64>, old: f64| (new.is_some() || old != 0.0).then_some(0.0);
                (patch.vx, patch.vy) = (still(patch.vx, mass.vx), still(patch.vy, mass.vy));
            }
            if let Some(start) = start.filter(|_| patch.sets_motion() || patch.parts.clock.is_some()) {
                starts.push((*id, Some(new_start.unwrap_or(start))));
            }
            let resizes = patch.mass.is_some() || patch.fixed.is_some() || patch.parts.radius.is_some();
            radii.extend((resizes && patch.x.or(patch.y).is_none()).then(|| (*id, mass.radius())));
        }
        check_finite(starts.iter().flat_map(|(_, start)| start))?;
        self.effects.kept_start |= kept_start;
        self.claiming_if(is_work, |this| {
            this.edit(Record::Start(starts))?;
            this.change(edits.into_iter().collect())
        })?;
        self.unguarded(|this| this.claiming_if(false, |this| this.keep_inside(&radii)))
    }

    /// Moves masses that have grown from `radii` clear of the walls that they were inside. Walls are one-way, so a mass
    /// that grew while it lay on the floor would otherwise fall through.
    fn keep_inside(&mut self, radii: &[(Id, f64)]) -> Result<(), Refusal> {
        let (state, settings) = (self.state(), self.state().scene().settings());
        let walls = [
            (settings.wall_left, settings.wall_right, settings.width),
            (settings.wall_bottom, settings.wall_top, settings.height),
        ];
        let (mut starts, mut moves) = (Vec::new(), Vec::new());
        for &(id, old) in radii.iter().filter(|&&(id, _)| state.holder(id).is_none()) {
            let mass = self.mass(id)?;
            let new = mass.radius();
            let cleared = |position: [f64; 2]| {
                [0, 1].map(|axis| match (walls[axis], position[axis]) {
                    ((true, _, _), at) if (old..new).contains(&at) => new,
                    ((_, true, size), at) if at <= size - old && at > size - new => size - new,
                    (_, at) => at,
                })
            };
            let [x, y] = cleared([mass.x, mass.y]);
            moves.extend(([x, y] != [mass.x, mass.y]).then(|| (id, MassPatch::position(Point { x, y }))));
            if let Some(&[x, y, vx, vy, clock]) = state.start().get(&id).filter(|_| new > old) {
                let [x, y] = cleared([x, y]);
                starts.push((id, Some([x, y, vx, vy, clock])));
            }
        }
        self.edit(Record::Start(starts))?;
        self.change(moves.into_iter().collect())
    }
}
