//! Takes the impacts of a step in the order of their times.
//!
//! Every mass has a predicted path, and every pair that is not a constraint has the time at which its paths meet. An
//! impact moves only the clusters that it involves on to its time, so a gas costs by its impacts and not by its size. A
//! gentle meeting needs no such cut: its contact joins a cluster, which is solved again from where it was.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Solid;
use super::constraint::{Constraint, Key};
use super::contact::{Contact, Feature, Pair, SLOP};
use super::rattle::Cluster;
use crate::vec2::Vec2;

/// The step is cut at a meeting that does not bounce only if that would cover this share of the reach in a step.
const FAST: f64 = 0.2;
/// The impacts that one mass may have in a step, times the size of its cluster. Further meetings do not bounce.
const MOST_CUTS: usize = 256;
/// How often clusters are solved again for contacts that they have gained.
const MOST_PASSES: usize = 10;

/// The fields are compared in their order. The bits of a time that is not negative are in the order of the times.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Meeting {
    time_bits: u64,
    pair: u32,
    /// It is void unless this is still the pair's.
    version: u32,
    feature: Feature,
}

#[derive(Debug, Clone, Copy, Default)]
struct PairState {
    is_constraint: bool,
    version: u32,
    /// The value of [`Queue::visit`] when it was last looked at.
    visited: u32,
}

#[derive(Debug, Clone, Default)]
pub struct Queue {
    meetings: BinaryHeap<Reverse<Meeting>>,
    pairs: Vec<PairState>,
    /// For each mass: the impacts that it has had in this step, and the last visit in which it joined one.
    cuts: Vec<u32>,
    joined: Vec<u32>,
    visit: u32,
    /// Scratch.
    group: Cluster,
    involved: Vec<Constraint>,
}

impl Solid {
    /// Whether a pair should be a constraint from `time` on: it is resting, or is about to meet gently.
    pub(super) fn is_lasting(&self, pair: Pair, contact: &Contact, time: f64) -> bool {
        let (mover, end) = (&self.mover, self.mover.end);
        let (rate, resting_speed) = (mover.opening_rate(contact, time), mover.resting_speed(&self.layout, contact));
        let is_near = contact.gap <= (SLOP * contact.reach).max((resting_speed - rate.min(0.0)) * (end - time));
        let is_gentle = rate.abs() <= resting_speed || (rate < 0.0 && !self.needs_cut(pair, contact, rate));
        is_near && is_gentle && pair.kick(&self.layout).is_none()
    }

    fn needs_cut(&self, pair: Pair, contact: &Contact, rate: f64) -> bool {
        // A cut serves to find where two things meet, which is known of two that touch.
        let is_far_and_fast = -rate * self.mover.end > FAST * contact.reach && contact.gap > SLOP * contact.reach;
        is_far_and_fast || self.mover.bounces(&self.layout, pair, contact, rate)
    }

    /// Predicts every path to the end of the step, and resolves the meetings on the way.
    pub(super) fn run_to_end(&mut self) {
        let count = self.layout.discs.len();
        let queue = &mut self.queue;
        queue.meetings.clear();
        queue.pairs.clear();
        queue.pairs.resize(self.broad_phase.pairs.len(), PairState::default());
        for list in [&mut queue.cuts, &mut queue.joined] {
            list.clear();
            list.resize(count, 0);
        }
        queue.visit = 0;
        for pair in self.clusters.list.iter().flat_map(|cluster| &cluster.constraints).filter_map(|it| it.pair) {
            queue.pairs[pair as usize].is_constraint = true;
        }
        for cluster in self.clusters.list.iter_mut().filter(|cluster| !cluster.discs.is_empty()) {
            self.mover.move_positions(&self.layout, cluster, self.mover.end);
            cluster.is_undisturbed = cluster.is_resting;
        }
        let is_awake = |&disc: &u32| self.layout.disc(disc).is_free && !self.sleepers.has(disc);
        self.schedule(&(0..count as u32).filter(is_awake).collect::<Vec<_>>());
        self.mover.work_before_impacts = self.mover.solver.work;

        for _ in 0..MOST_PASSES {
            while let Some(Reverse(meeting)) = self.queue.meetings.pop() {
                let state = self.queue.pairs[meeting.pair as usize];
                if state.version == meeting.version && !state.is_constraint {
                    self.meet(meeting);
                }
            }
            for index in 0..self.clusters.list.len() {
                self.refresh(index);
            }
            if self.queue.meetings.is_empty() {
                break;
            }
        }
    }

    /// Predicts a cluster's paths again if it has gained constraints. Returns whether it had.
    fn refresh(&mut self, index: usize) -> bool {
        let cluster = &mut self.clusters.list[index];
        if !cluster.is_stale || cluster.discs.is_empty() {
            return false;
        }
        self.mover.move_positions(&self.layout, cluster, self.mover.end);
        let discs = std::mem::take(&mut cluster.discs);
        self.schedule(&discs);
        self.clusters.list[index].discs = discs;
        true
    }

    /// Finds the next meeting of each pair of these masses, whose paths are new.
    fn schedule(&mut self, discs: &[u32]) {
        let Self { layout, mover, broad_phase, queue, sleepers, .. } = self;
        discs
            .iter()
            .for_each(|&disc| broad_phase.follow(layout, sleepers, disc, &mover.paths[disc as usize], mover.end));
        queue.pairs.resize(broad_phase.pairs.len(), PairState::default());
        queue.visit += 1;
        for &pair in discs.iter().flat_map(|&disc| broad_phase.pairs_of(disc)) {
            let state = &mut queue.pairs[pair as usize];
            if state.is_constraint || std::mem::replace(&mut state.visited, queue.visit) == queue.visit {
                continue;
            }
            state.version += 1;
            mover.solver.work += 8;
            if let Some((time, feature)) =
                broad_phase.pairs[pair as usize].time_of_impact(layout, &mover.paths, mover.end)
            {
                queue.meetings.push(Reverse(Meeting {
                    time_bits: time.to_bits(),
                    pair,
                    version: state.version,
                    feature,
                }));
            }
        }
    }

    fn meet(&mut self, meeting: Meeting) {
        let (time, pair) = (f64::from_bits(meeting.time_bits), self.broad_phase.pairs[meeting.pair as usize]);
        let contact =
            pair.contact(meeting.feature, &self.layout, |disc| self.mover.paths[disc as usize].position_at(time));
        let rate = self.mover.opening_rate(&contact, time);
        let discs = pair.discs(&self.layout).map(|disc| self.layout.disc(disc).is_free.then_some(disc));
        let may_cut = |&disc: &u32| (self.queue.cuts[disc as usize] as usize) < self.most_cuts(disc);
        let is_sudden =
            -rate * self.mover.end > FAST * contact.reach || self.mover.bounces(&self.layout, pair, &contact, rate);
        let constraint = self.constraint(Key::Contact(pair, meeting.feature), Some(meeting.pair));
        if !(is_sudden && !self.mover.is_over_budget() && discs.iter().flatten().all(may_cut)) {
            return self.join(constraint, discs);
        }
        // A cluster that has gained a constraint may no longer be on its way here.
        let mut was_stale = false;
        for disc in discs.into_iter().flatten() {
            was_stale |= self.clusters.index_of(disc).is_some_and(|index| self.refresh(index));
        }
        if !was_stale {
            self.strike(constraint, discs, time);
        }
    }

    /// Moves a cluster on to `time`, if it is not there yet.
    fn advance(&mut self, index: usize, time: f64) {
        let cluster = &mut self.clusters.list[index];
        if cluster.time < time {
            self.mover.move_positions(&self.layout, cluster, time);
            self.mover.move_velocities(&self.layout, cluster, time, |_| Vec2::ZERO);
        }
    }

    /// Makes a contact a constraint, in one cluster with all its masses.
    fn join(&mut self, constraint: Constraint, discs: [Option<u32>; 3]) {
        let time = discs.iter().flatten().map(|&disc| self.mover.paths[disc as usize].time).fold(0.0, f64::max);
        let mut whole = None;
        for disc in discs.into_iter().flatten() {
            let index = self.clusters.index_of(disc).unwrap_or_else(|| {
                self.mover.paths[disc as usize].advance_to(time);
                self.clusters.open(disc, time)
            });
            self.advance(index, time);
            whole = Some(whole.map_or(index, |whole| self.clusters.merge(whole, index)));
        }
        if let Some((index, pair)) = whole.zip(constraint.pair) {
            self.queue.pairs[pair as usize].is_constraint = true;
            self.clusters.list[index].constraints.push(constraint);
            self.clusters.list[index].is_stale = true;
        }
    }

    /// Brings a mass, and the cluster that it is in, to the group's time and into the group.
    fn gather(&mut self, disc: u32, group: &mut Cluster) {
        if !self.layout.disc(disc).is_free || self.queue.joined[disc as usize] == self.queue.visit {
            return;
        }
        let first = group.discs.len();
        if let Some(index) = self.clusters.index_of(disc) {
            self.advance(index, group.time);
            self.clusters.dissolve(index, group);
        } else {
            self.mover.paths[disc as usize].advance_to(group.time);
            group.discs.push(disc);
        }
        for &disc in &group.discs[first..] {
            self.queue.joined[disc as usize] = self.queue.visit;
            self.queue.cuts[disc as usize] += 1;
        }
    }

    /// Resolves an impact among all that touches the struck pair at `time`, directly or through others.
    fn strike(&mut self, struck: Constraint, discs: [Option<u32>; 3], time: f64) {
        let (mut group, mut involved) =
            (std::mem::take(&mut self.queue.group), std::mem::take(&mut self.queue.involved));
        group.discs.clear();
        group.constraints.clear();
        // A cluster may have been moved past the meeting, if the path that led to it was predicted again since.
        group.time = discs.iter().flatten().map(|&disc| self.mover.paths[disc as usize].time).fold(time, f64::max);
        let (time, struck_pair) = (group.time, struck.pair.unwrap_or_default());
        self.queue.visit += 1;
        self.queue.pairs[struck_pair as usize].is_constraint = true;
        group.constraints.push(struck);
        discs.into_iter().flatten().for_each(|disc| self.gather(disc, &mut group));
        let mut next = 0;
        while let Some(&disc) = group.discs.get(next) {
            next += 1;
            for at in 0..self.broad_phase.pairs_of(disc).len() {
                let index = self.broad_phase.pairs_of(disc)[at];
                let state = &mut self.queue.pairs[index as usize];
                if state.is_constraint || std::mem::replace(&mut state.visited, self.queue.visit) == self.queue.visit {
                    continue;
                }
                let (pair, paths) = (self.broad_phase.pairs[index as usize], &self.mover.paths);
                let (discs, position) = (pair.discs(&self.layout), |disc: u32| paths[disc as usize].position_at(time));
                let (feature, contact) = pair.nearest_contact(&self.layout, position);
                let is_touching =
                    contact.gap <= SLOP * contact.reach && !pair.is_covered(&contact, &self.layout, position);
                let can_join = |&disc: &u32| {
                    paths[disc as usize].time <= time
                        && (self.queue.cuts[disc as usize] as usize) < self.most_cuts(disc)
                };
                if is_touching && discs.iter().all(can_join) {
                    self.queue.pairs[index as usize].is_constraint = true;
                    group.constraints.push(self.constraint(Key::Contact(pair, feature), Some(index)));
                    discs.into_iter().for_each(|disc| self.gather(disc, &mut group));
                }
            }
        }

        self.mover.resolve_impact(&self.layout, &group, struck_pair, &mut involved);

        group.constraints.retain(|constraint| {
            let (Key::Contact(pair, feature), Some(index)) = (constraint.key, constraint.pair) else { return true };
            let contact = pair.contact(feature, &self.layout, |disc| self.mover.paths[disc as usize].position_at(time));
            let is_stopping = self.mover.opening_rate(&contact, time) < 0.0
                && (index == struck_pair || contact.gap <= SLOP * contact.reach);
            let stays = is_stopping || self.is_lasting(pair, &contact, time);
            self.queue.pairs[index as usize].is_constraint = stays;
            stays
        });
        self.clusters.group(&self.layout, &group.discs, &group.constraints, time);
        for &disc in &group.discs {
            if let Some(cluster) =
                self.clusters.index_of(disc).map(|index| &mut self.clusters.list[index]).filter(|it| it.is_stale)
            {
                self.mover.move_positions(&self.layout, cluster, self.mover.end);
            }
        }
        self.schedule(&group.discs);
        (self.queue.group, self.queue.involved) = (group, involved);
    }

    /// The impacts that a mass may have in this step. Each costs by the size of its cluster.
    fn most_cuts(&self, disc: u32) -> usize {
        (MOST_CUTS / self.clusters.of(disc).map_or(1, |cluster| cluster.discs.len())).max(2)
    }
}
