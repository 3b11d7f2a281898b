//! Moves masses out of overlaps, and rods back to their lengths, without giving them any speed.
//!
//! That is needed after an edit or a drag, and now and then for what the solver's tolerance has let build up.

use super::constraint::{Constraint, Key};
use super::contact::{Contact, SLOP};
use super::layout::Layout;
use super::rattle::{Cluster, Mover};
use crate::vec2::Vec2;

/// A rod whose length is out by no more than this share is left alone.
const ROD_SLOP: f64 = 2e-5;
/// The share of an overlap that one step takes away. A hand pushes things the whole way, or it would pass through them.
const PARTING_RATE: f64 = 0.2;
const MOST_ITERATIONS: usize = 6;
/// No mass moves by more than this many times the largest error at once. A chain that is nearly straight would ask for
/// far more, to little effect.
const MOST_LEVERAGE: f64 = 20.0;

/// The gap that a constraint should be brought to, if it is out by enough to need that.
pub fn goal(layout: &Layout, key: Key, contact: &Contact) -> Option<f64> {
    let Contact { gap, reach, .. } = *contact;
    match key {
        Key::Rod(_) => (gap.abs() > ROD_SLOP * reach.max(1e-3)).then_some(0.0),
        Key::Motor(_) => None,
        Key::Contact(..) => (gap < -SLOP * reach).then(|| {
            let is_pushed = key.discs(layout).iter().any(|&disc| layout.disc(disc).is_held);
            let left = if is_pushed { 0.0 } else { gap * (1.0 - PARTING_RATE) };
            (left + SLOP * reach / 2.0).min(0.0)
        }),
    }
}

impl Mover {
    fn contact_now(&self, layout: &Layout, key: Key) -> Contact {
        key.frame(layout, &self.waves, 0.0, |disc| self.paths[disc as usize].position).contact
    }

    /// The sum of the squares of the errors, and the largest.
    fn errors(&self, layout: &Layout, constraints: &[Constraint], goals: &[f64]) -> (f64, f64) {
        constraints.iter().zip(goals).fold((0.0, 0.0_f64), |(sum, largest), (constraint, goal)| {
            let error = goal - self.contact_now(layout, constraint.key).gap;
            let error = if constraint.pair.is_some() { error.max(0.0) } else { error.abs() };
            (sum + error * error, largest.max(error))
        })
    }

    /// Corrects a cluster of rods and contacts by the Gauss-Newton method. Returns whether anything moved.
    pub fn correct(&mut self, layout: &Layout, cluster: &mut Cluster) -> bool {
        let contacts: Vec<_> =
            cluster.constraints.iter().map(|it| (it.key, self.contact_now(layout, it.key))).collect();
        if contacts.iter().all(|(key, contact)| goal(layout, *key, contact).is_none()) {
            return false;
        }
        let as_it_is = |key, contact: &Contact| if matches!(key, Key::Rod(_)) { 0.0 } else { contact.gap.min(0.0) };
        let goals: Vec<_> =
            contacts.iter().map(|(key, it)| goal(layout, *key, it).unwrap_or(as_it_is(*key, it))).collect();
        let has_rods = cluster.constraints.iter().any(|constraint| constraint.pair.is_none());
        let (mut error, first_largest) = self.errors(layout, &cluster.constraints, &goals);
        let (mut largest, mut has_moved) = (first_largest, false);

        for _ in 0..if has_rods { MOST_ITERATIONS } else { 1 } {
            self.begin(layout, &cluster.discs, |_, _| Vec2::ZERO);
            for (constraint, goal) in cluster.constraints.iter_mut().zip(&goals) {
                let frame = constraint.key.frame(layout, &self.waves, 0.0, |disc| self.paths[disc as usize].position);
                constraint.add_correction_row(&mut self.solver, layout, &frame, &self.place).target =
                    goal - frame.contact.gap;
            }
            self.solver.solve(1e-3 * largest);
            let furthest = self.solver.velocity.iter().map(|shift| shift.length()).fold(0.0, f64::max);
            let start: Vec<_> = cluster.discs.iter().map(|&disc| self.paths[disc as usize].position).collect();
            let mut share = (MOST_LEVERAGE * largest / furthest).min(1.0);
            let improved = (0..4).find_map(|_| {
                for ((&disc, &start), &shift) in cluster.discs.iter().zip(&start).zip(&self.solver.velocity) {
                    self.paths[disc as usize].position = start + shift * share;
                }
                share /= 4.0;
                Some(self.errors(layout, &cluster.constraints, &goals)).filter(|errors| errors.0 < 0.999 * error)
            });
            let Some(errors) = improved else {
                // The constraints contradict each other, and this is as near as they come.
                cluster.discs.iter().zip(start).for_each(|(&disc, start)| self.paths[disc as usize].position = start);
                break;
            };
            (error, largest) = errors;
            has_moved = true;
            if largest < 1e-4 * first_largest {
                break;
            }
        }
        has_moved
    }
}
