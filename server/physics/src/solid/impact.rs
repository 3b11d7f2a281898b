//! Bounces, at one instant.
//!
//! An impact passes along touching masses in rounds, as in Newton's cradle. In each, the contacts that are approaching
//! are stopped together, and are then given their elasticity times that impulse again: Poisson's law.

use super::constraint::{Constraint, Key};
use super::contact::{Contact, Pair, SLOP};
use super::impulses::Bound;
use super::layout::Layout;
use super::rattle::{Cluster, Mover};
use crate::vec2::Vec2;

/// A contact that closes at less than this share of the fastest waits for a later round.
const SIMULTANEOUS: f64 = 0.01;

/// A bounce in this step between masses that have no rods.
#[derive(Debug, Clone, Copy)]
pub struct Rebound {
    time: f64,
    contact: Contact,
    elasticity: f64,
    /// At which it was opening before, so below zero.
    rate: f64,
    mass: f64,
}

impl Mover {
    /// The step holds the forces constant, and makes up for their change by a kick at its end. But the share of that kick
    /// from before a bounce belongs in the bounce. Otherwise a body of springs would gain energy at each.
    pub fn reflect_late_kicks(&mut self, layout: &Layout, kicks: &mut [Vec2]) {
        // With that share, each impact would have met another speed, and so have dissipated another amount.
        let moments =
            layout.discs.iter().zip(kicks.iter()).zip(&self.readings.moments).filter(|((disc, _), _)| disc.is_free);
        self.readings.flows.dissipated -= moments.map(|((_, kick), &moment)| kick.dot(moment)).sum::<f64>();
        if self.rebounds.is_empty() {
            return;
        }
        let plain = kicks.to_vec();
        for &Rebound { time, contact, elasticity, rate, mass } in &self.rebounds {
            let so_far = |disc: u32| kicks[disc as usize] - plain[disc as usize] * (1.0 - time / self.end);
            let extra_rate = contact.normal.dot(contact.relative(so_far));
            let impulse = -(1.0 + elasticity) * extra_rate * mass;
            self.readings.flows.dissipated += impulse * elasticity * rate;
            for (index, share) in contact.shares.into_iter().filter(|&(disc, _)| layout.disc(disc).is_free) {
                let (disc, push) = (layout.disc(index), contact.normal * (share * impulse));
                kicks[index as usize] =
                    kicks[index as usize] + Vec2::new(push.x * disc.axes.x, push.y * disc.axes.y) / disc.mass;
            }
        }
    }

    /// The rate at which a contact opens at `time`.
    pub fn opening_rate(&self, contact: &Contact, time: f64) -> f64 {
        contact.normal.dot(contact.relative(|disc| self.paths[disc as usize].velocity_at(time)))
    }

    /// A contact that is slower than this, either way, is taken to be resting. A bounce at that speed would be over in a
    /// few steps under gravity, or within one under the forces that press the two together.
    pub fn resting_speed(&self, layout: &Layout, contact: &Contact) -> f64 {
        let pressing = -contact.normal.dot(contact.relative(|disc| self.accelerations[disc as usize]));
        (2.0 * layout.gravity).max(pressing / 4.0).max(1e-9 * contact.reach / (self.end * self.end)) * self.end
    }

    pub fn bounces(&self, layout: &Layout, pair: Pair, contact: &Contact, rate: f64) -> bool {
        let is_kicked = rate < 0.0 && pair.kick(layout).is_some();
        is_kicked || (-rate > self.resting_speed(layout, contact) && pair.elasticity(layout) > 0.0)
    }

    /// Resolves the impact among a cluster's masses at its time. The pair `struck` counts as touching in any case.
    pub fn resolve_impact(&mut self, layout: &Layout, cluster: &Cluster, struck: u32, involved: &mut Vec<Constraint>) {
        let (time, size) = (cluster.time, cluster.constraints.len() + cluster.discs.len());
        // What is still approaching once the work has run out does not bounce.
        while !self.is_over_budget() {
            self.solver.work += size as u64;
            let closing = |constraint: &Constraint| {
                let Key::Contact(pair, feature) = constraint.key else { return None };
                let contact = pair.contact(feature, layout, |disc| self.paths[disc as usize].position_at(time));
                let rate = self.opening_rate(&contact, time);
                let is_touching = contact.gap <= SLOP * contact.reach || constraint.pair == Some(struck);
                (rate < 0.0 && is_touching).then(|| (-rate, self.bounces(layout, pair, &contact, rate)))
            };
            let bouncing = cluster.constraints.iter().filter_map(closing).filter(|&(_, bounces)| bounces);
            let Some(fastest) = bouncing.map(|(speed, _)| speed).reduce(f64::max) else { return };
            let takes_part = |constraint: &&Constraint| match constraint.key {
                Key::Rod(_) => true,
                // A torque with a limit gives no impulse in an instant.
                Key::Motor(motor) => layout.motors[motor as usize].max_torque.is_none(),
                Key::Contact(..) => closing(constraint).is_some_and(|(speed, _)| speed >= SIMULTANEOUS * fastest),
            };
            involved.clear();
            involved.extend(
                cluster.constraints.iter().filter(takes_part).map(|it| Constraint::new(it.key, it.pair, [0.0; 2])),
            );
            self.bounce(layout, cluster, involved);
        }
    }

    fn bounce(&mut self, layout: &Layout, cluster: &Cluster, involved: &mut [Constraint]) {
        let time = cluster.time;
        self.begin(layout, &cluster.discs, |path, _| path.velocity);
        for constraint in involved.iter_mut() {
            self.add_rows(layout, constraint, time, 0.0, time);
            self.solver.rows[constraint.row].target = self.rate_wanted(layout, constraint.key, time);
        }
        let tolerance = self.tolerances(&cluster.discs, involved).0 / 100.0;
        self.solver.solve(tolerance);
        self.kicks.clone_from(&self.solver.velocity);

        let has_joints = involved.iter().any(|constraint| constraint.pair.is_none());
        let mut is_driven = self.solver.rows.iter().any(|row| row.driven_rate != 0.0 || row.target != 0.0);
        for (constraint, frame) in involved.iter().zip(&self.frames) {
            let Key::Contact(pair, _) = constraint.key else { continue };
            let rate = self.opening_rate(&frame.contact, time);
            let bounces = self.bounces(layout, pair, &frame.contact, rate);
            let row = &mut self.solver.rows[constraint.row];
            if let Some(speed) = pair.kick(layout) {
                row.target = speed;
                is_driven = true;
            } else if bounces {
                let elasticity = pair.elasticity(layout);
                row.impulse *= 1.0 + elasticity;
                self.rebounds.extend((!has_joints).then_some(Rebound {
                    time,
                    contact: frame.contact,
                    elasticity,
                    rate,
                    mass: row.mass,
                }));
            }
            row.bound = Bound::AtLeast(row.impulse);
        }
        self.solver.restart();
        self.solver.solve(tolerance);
        self.before.clone_from(&self.solver.unconstrained);
        if !is_driven {
            self.limit_rebound();
        }

        self.kicks.fill(Vec2::ZERO);
        for (constraint, frame) in involved.iter().zip(&self.frames) {
            let (impulses, work) = self.impulses_and_work(constraint, [0.0; 2]);
            let is_kick =
                matches!(constraint.key, Key::Contact(pair, _) if pair.kick(layout).is_some() && work[0] > 0.0);
            self.readings.add(constraint.key, frame, impulses);
            self.readings.add_moment(frame, impulses, time / self.end);
            self.readings.book(is_kick || Self::is_driver(layout, constraint.key), work);
        }
        for (&disc, &velocity) in cluster.discs.iter().zip(&self.solver.velocity) {
            self.paths[disc as usize].velocity = velocity;
        }
    }

    /// With friction, Poisson's law can give a body of rods more energy than it came with. The rebound from the stopped
    /// velocities in `kicks` is then cut down until it does not.
    fn limit_rebound(&mut self) {
        let energy_at = |share: f64| {
            let blend = self.kicks.iter().zip(&self.solver.velocity);
            self.solver.kinetic_energy(blend.map(|(&stopped, &full)| stopped + (full - stopped) * share))
        };
        let most = self.solver.kinetic_energy(self.before.iter().copied()) * (1.0 + 1e-9);
        if energy_at(1.0) <= most {
            return;
        }
        let mut share = 0.0;
        for bit in (1..=30).map(|power| 1.0 / f64::from(1 << power)) {
            share += if energy_at(share + bit) <= most { bit } else { 0.0 };
        }
        for (full, &stopped) in self.solver.velocity.iter_mut().zip(&self.kicks) {
            *full = stopped + (*full - stopped) * share;
        }
    }
}
