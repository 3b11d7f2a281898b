//! Moves a cluster by RATTLE, which keeps rods' lengths exactly and, like Verlet's method, does not drift in energy.
//!
//! Over a span `τ`, with `a` the accelerations by all other forces:
//!
//! 1. Positions: `v½ = v + τ a / 2 + M⁻¹ Jᵀ P₁` and `x' = x + τ v½`. `J` is that of `x`, and `P₁` is such that at `x'`
//!    every rod has its length and no gap is negative.
//! 2. Velocities: `v' = v½ + τ a' / 2 + M⁻¹ J'ᵀ (P - P₁)`, such that no rod stretches and no contact approaches. The
//!    bounds hold for the whole impulse `P`.

use super::constraint::{Constraint, Frame, Key};
use super::contact::{Contact, Path};
use super::impact::Rebound;
use super::impulses::{Bound, ImpulseSolver};
use super::layout::{Layout, Rod};
use super::readings::Readings;
use crate::step::WavePhases;
use crate::vec2::Vec2;

/// A span shorter than this share of the step is not worth moving by.
const SHORTEST_SPAN: f64 = 1e-7;
/// How often the targets of the position half are renewed, as they depend on its result.
const MOST_REFINEMENTS: usize = 8;
/// The share of the speed across a rod that its steadying inertia keeps. Losing a little calms a chain that zigzags.
const STEADYING_KEPT: f64 = 0.9;

/// At rest, forces that change by less than this share in a step are kept. A stress that friction has locked into a rod
/// ebbs by half as much, and would keep it awake for thousands of steps.
const UNCHANGED_FORCE: f64 = 2e-3;

/// The work after which a step takes no more impacts: so much for each mass, and some to spare.
const WORK_EACH: u64 = 4000;
const SPARE_WORK: u64 = 200_000;

/// Free masses that constraints join, all at the same time in the step.
#[derive(Debug, Clone, Default)]
pub struct Cluster {
    pub discs: Vec<u32>,
    pub constraints: Vec<Constraint>,
    pub time: f64,
    /// Whether it has gained constraints since its paths were predicted.
    pub is_stale: bool,
    /// Whether it stays exactly as it is for this step.
    pub is_resting: bool,
    /// Whether it has rested since the step began, with the same constraints and the same forces in them.
    pub is_undisturbed: bool,
}

impl Cluster {
    /// Whether the step that has just ended would leave it the same again.
    pub fn is_steady(&self) -> bool {
        self.is_undisturbed && !self.is_stale && !self.discs.is_empty()
    }
}

/// The masses' motion during one step, and the scratch space for moving clusters.
#[derive(Debug, Clone, Default)]
pub struct Mover {
    /// The length of the step.
    pub end: f64,
    pub waves: WavePhases,
    /// For a mass in a cluster, the acceleration is that which leads to its predicted end.
    pub paths: Vec<Path>,
    /// By the forces, at the start of the step.
    pub accelerations: Vec<Vec2>,
    pub readings: Readings,
    pub rebounds: Vec<Rebound>,
    pub solver: ImpulseSolver,
    /// The solver's work up to there depends on what sleeps, and so must not count towards the budget.
    pub work_before_impacts: u64,
    /// Each mass's index in the solver.
    pub place: Vec<u32>,
    pub frames: Vec<Frame>,
    /// By the index in the solver.
    pub before: Vec<Vec2>,
    pub kicks: Vec<Vec2>,
}

/// The rate along its normal at which a round contact, or a rod, goes from `distance` to `distance + change` in `span`,
/// while its ends move `across` it at this speed. It is written so that nothing cancels.
#[inline]
fn rate_on_arc(distance: f64, change: f64, across: f64, span: f64) -> f64 {
    let goal = distance + change;
    let sideways = (across * span).abs().min(0.7 * goal);
    let sum = (goal * goal - sideways * sideways).sqrt() + distance;
    if sum > 0.0 { (change * (goal + distance) - sideways * sideways) / (span * sum) } else { 0.0 }
}

impl Mover {
    /// Starts a problem for `discs`. `velocity` gives each one's with no impulse.
    pub fn begin(&mut self, layout: &Layout, discs: &[u32], velocity: impl Fn(&Path, Vec2) -> Vec2) {
        self.place.resize(self.paths.len(), 0);
        (0..).zip(discs).for_each(|(place, &disc)| self.place[disc as usize] = place);
        let velocity = |disc: u32| velocity(&self.paths[disc as usize], self.accelerations[disc as usize]);
        self.solver.begin(discs.iter().map(|&disc| (layout.disc(disc).mass, velocity(disc))));
        self.frames.clear();
    }

    /// Adds a constraint's rows as things stand at `time`. Driven masses have their velocity of `driven_time`.
    pub fn add_rows(&mut self, layout: &Layout, constraint: &mut Constraint, time: f64, span: f64, driven_time: f64) {
        let frame = constraint.key.frame(layout, &self.waves, time, |disc| self.paths[disc as usize].position_at(time));
        let driven = |disc: u32| self.paths[disc as usize].velocity_at(driven_time);
        constraint.add_rows(&mut self.solver, layout, &frame, span, &self.place, driven);
        self.frames.push(frame);
    }

    /// The error in a velocity that a solve may leave, and the speed below which the cluster is taken to be at rest.
    /// Both grow with the number of contacts, since a large pile never quite stops creeping.
    pub fn tolerances(&self, discs: &[u32], constraints: &[Constraint]) -> (f64, f64) {
        let largest = |of: &dyn Fn(usize) -> Vec2| {
            discs.iter().map(|&disc| of(disc as usize).length_squared()).fold(0.0, f64::max).sqrt()
        };
        let (kick, speed) =
            (largest(&|disc| self.accelerations[disc]) * self.end, largest(&|disc| self.paths[disc].velocity));
        let contacts = constraints.iter().filter(|constraint| constraint.pair.is_some()).count() as f64;
        if contacts == 0.0 {
            // Nothing dissipates here, so errors would add up for ever. And a pendulum on its head must still fall.
            return (1e-7 * kick + 1e-8 * speed, 1e-8 * kick);
        }
        let error = kick * (1e-7 * (1.0 + contacts / 4.0)).min(1e-4) + 2e-5 * speed;
        (error, kick * (1e-6 * (1.0 + 4.0 * contacts)).min(1e-2))
    }

    /// Whether this step has done so much work that it must do without further bounces.
    pub fn is_over_budget(&self) -> bool {
        self.solver.work - self.work_before_impacts > SPARE_WORK + WORK_EACH * self.paths.len() as u64
    }

    pub fn is_driver(layout: &Layout, key: Key) -> bool {
        match key {
            Key::Rod(rod) => layout.rods[rod as usize].is_muscle,
            Key::Motor(motor) => !layout.motors[motor as usize].is_idle,
            Key::Contact(..) => false,
        }
    }

    /// The first half. It bends the cluster's paths so that they lead to its positions at the time `to`.
    pub fn move_positions(&mut self, layout: &Layout, cluster: &mut Cluster, to: f64) {
        let (from, span) = (cluster.time, to - cluster.time);
        cluster.is_stale = false;
        cluster.is_resting = false;
        cluster.is_undisturbed = false;
        if span < SHORTEST_SPAN * self.end {
            cluster
                .discs
                .iter()
                .for_each(|&disc| self.paths[disc as usize].acceleration = self.accelerations[disc as usize]);
            cluster.constraints.iter_mut().for_each(|it| *it = Constraint::new(it.key, it.pair, it.force));
            return;
        }
        self.begin(layout, &cluster.discs, |path, acceleration| path.velocity + acceleration * (span / 2.0));
        self.before.clear();
        self.before.extend(cluster.discs.iter().map(|&disc| self.paths[disc as usize].velocity));
        for constraint in &mut cluster.constraints {
            constraint.steadying = self.steadying(layout, constraint, from, span);
            self.add_rows(layout, constraint, from, span / 2.0, from + span / 2.0);
            for (row, force) in self.solver.rows[constraint.rows()].iter_mut().zip(constraint.force) {
                row.impulse = force * span / 2.0;
            }
        }

        let (tolerance, rest_speed) = self.tolerances(&cluster.discs, &cluster.constraints);
        self.solver.velocity.clone_from(&self.before);
        self.aim(layout, cluster, span);
        let mut last_change = f64::INFINITY;
        for _ in 0..MOST_REFINEMENTS {
            self.solver.solve(tolerance);
            let change = self.aim(layout, cluster, span);
            if change <= 3.0 * tolerance || change > last_change / 2.0 {
                break;
            }
            last_change = change;
        }

        let is_still = |velocity: &Vec2| velocity.length_squared() <= rest_speed * rest_speed;
        let is_driven = self.solver.rows.iter().any(|row| row.driven_rate != 0.0)
            || cluster
                .constraints
                .iter()
                .any(|it| Self::is_driver(layout, it.key) && self.solver.rows[it.row].target != 0.0);
        cluster.is_resting = span == self.end
            && !is_driven
            && self.before.iter().all(|&velocity| velocity == Vec2::ZERO)
            && self.solver.velocity.iter().all(is_still);
        for (index, &disc) in cluster.discs.iter().enumerate() {
            let change = if cluster.is_resting { Vec2::ZERO } else { self.solver.velocity[index] - self.before[index] };
            self.paths[disc as usize].acceleration = change * (2.0 / span);
        }
        self.kicks.clear();
        self.kicks.extend(cluster.discs.iter().map(|&disc| self.accelerations[disc as usize] * (-span / 2.0)));
        for constraint in &mut cluster.constraints {
            (constraint.first_impulse, constraint.first_work) = self.impulses_and_work(constraint, [0.0; 2]);
        }
    }

    /// Tension `T` makes a rod of length `L` swing back like a spring of stiffness `T / L` across it. Where that is too
    /// stiff for the step, as in a light chain under a great load, just enough inertia is added to keep it stable.
    fn steadying(&self, layout: &Layout, constraint: &Constraint, time: f64, span: f64) -> Option<[f64; 2]> {
        let Key::Rod(rod) = constraint.key else { return None };
        if constraint.force[0] >= 0.0 {
            return None;
        }
        let ends = layout.rods[rod as usize].ends;
        let [a, b] = ends.map(|end| &self.paths[end as usize]);
        let (length, direction) = (b.position_at(time) - a.position_at(time)).length_and_direction();
        let mobility: f64 =
            ends.iter().map(|&end| layout.disc(end)).filter(|disc| disc.is_free).map(|disc| 1.0 / disc.mass).sum();
        let inertia = -constraint.force[0] * span * span / length - 1.0 / mobility;
        let across = direction.cross(b.velocity_at(time) - a.velocity_at(time));
        (inertia > 0.0).then(|| [inertia.min(1e8 / mobility), STEADYING_KEPT * across])
    }

    /// Sets the rows' targets for the solver's velocities, and returns by how much those that matter have changed.
    fn aim(&mut self, layout: &Layout, cluster: &Cluster, span: f64) -> f64 {
        let (from, mut largest) = (cluster.time, 0.0_f64);
        for (constraint, frame) in cluster.constraints.iter().zip(&self.frames) {
            let velocity = |disc: u32| match layout.disc(disc).is_free {
                true => self.solver.velocity[self.place[disc as usize] as usize],
                false => self.paths[disc as usize].velocity_at(from + span / 2.0),
            };
            let Contact { gap, normal, reach, is_round, .. } = frame.contact;
            let target = match constraint.key {
                // A rod keeps the length that it has. An error is mended apart from the motion, where it adds no speed.
                Key::Rod(_) if reach == 0.0 => 0.0,
                Key::Rod(rod) => {
                    let Rod { ends: [a, b], muscle, stroke, .. } = layout.rods[rod as usize];
                    let length = |time| muscle.rest_length(&self.waves, time);
                    let growth = match stroke {
                        Some(it) => it.shorten(length(from + span), from + span) - it.shorten(length(from), from),
                        None => length(from + span) - reach,
                    };
                    rate_on_arc(gap + reach, growth.max(-gap - reach), normal.cross(velocity(b) - velocity(a)), span)
                }
                Key::Motor(motor) => layout.motors[motor as usize].speed,
                Key::Contact(..) if is_round => {
                    rate_on_arc(gap + reach, -gap.max(0.0), normal.cross(frame.contact.relative(velocity)), span)
                }
                Key::Contact(pair, feature) => {
                    // A link that turns sweeps its face along. A wall, and a link that stands still, do not.
                    let turns = frame.contact.shares[1..]
                        .iter()
                        .any(|&(end, _)| end != pair.disc && velocity(end) != Vec2::ZERO);
                    let moved = |disc: u32| self.paths[disc as usize].position_at(from) + velocity(disc) * span;
                    let swept = || {
                        normal.dot(frame.contact.relative(velocity))
                            - (pair.contact(feature, layout, moved).gap - gap) / span
                    };
                    -gap.max(0.0) / span + if turns { swept() } else { 0.0 }
                }
            };
            let row = &mut self.solver.rows[constraint.row];
            let old = std::mem::replace(&mut row.target, target);
            let is_slack = row.bound == Bound::AtLeast(0.0)
                && row.impulse == 0.0
                && row.rate_of(&self.solver.velocity) + row.driven_rate >= target;
            largest = largest.max(if is_slack { 0.0 } else { (target - old).abs() });
            if let Some([_, across]) = constraint.steadying.filter(|_| reach > 0.0) {
                self.solver.rows[constraint.row + 1].target = across;
            }
        }
        largest
    }

    /// A constraint's impulses beyond `earlier` ones, the kinetic energy that they gave, and driven masses' share of it.
    ///
    /// An impulse `P` gives `P (u + u') / 2`, where `u` and `u'` are its row's rates before and after. The other forces'
    /// work is counted along the path, which has the velocity `v½` throughout. That leaves a further `∓ P J a τ / 4` for
    /// the first and the second half, which `kicks` supplies.
    pub fn impulses_and_work(&self, constraint: &Constraint, earlier: [f64; 2]) -> ([f64; 2], [f64; 2]) {
        let (mut impulses, mut work) = ([0.0; 2], [0.0; 2]);
        for (index, row) in self.solver.rows[constraint.rows()].iter().enumerate() {
            impulses[index] = row.impulse - earlier[index];
            let rates = row.rate_of(&self.before) + row.rate_of(&self.solver.velocity) + row.rate_of(&self.kicks);
            work[0] += impulses[index] * rates / 2.0;
            work[1] -= impulses[index] * row.driven_rate;
        }
        (impulses, work)
    }

    /// The second half, at the time `to` that [`Self::move_positions`] aimed for. `late_kick` gives the velocity that a
    /// mass gains because the forces have changed since the start of the step.
    pub fn move_velocities(
        &mut self,
        layout: &Layout,
        cluster: &mut Cluster,
        to: f64,
        late_kick: impl Fn(u32) -> Vec2,
    ) {
        let (from, span) = (cluster.time, to - cluster.time);
        if cluster.is_resting {
            return self.stay_at_rest(layout, cluster);
        }
        let (tolerance, rest_speed) = self.tolerances(&cluster.discs, &cluster.constraints);
        let is_still = |velocity: Vec2| velocity.length_squared() <= rest_speed * rest_speed;
        let was_still = cluster.discs.iter().all(|&disc| is_still(self.paths[disc as usize].velocity));
        self.begin(layout, &cluster.discs, |path, acceleration| {
            path.velocity_at(from + span / 2.0) + acceleration * (span / 2.0)
        });
        self.before.clear();
        self.kicks.clear();
        for (&disc, unconstrained) in cluster.discs.iter().zip(&mut self.solver.unconstrained) {
            *unconstrained = *unconstrained + late_kick(disc);
            self.before.push(self.paths[disc as usize].velocity_at(from + span / 2.0));
            self.kicks.push(self.accelerations[disc as usize] * (span / 2.0) + late_kick(disc));
        }
        for constraint in &mut cluster.constraints {
            self.add_rows(layout, constraint, to, span, to);
            let Contact { gap, reach, .. } = self.frames[self.frames.len() - 1].contact;
            for (index, first) in constraint.rows().zip(constraint.first_impulse) {
                self.solver.take_back(index, first);
                self.solver.rows[index].impulse = 2.0 * first;
            }
            let target = self.rate_wanted(layout, constraint.key, to);
            let rows = &mut self.solver.rows[constraint.rows()];
            rows[0].target = target;
            if constraint.pair.is_some() && constraint.first_impulse[0] == 0.0 && gap > 1e-7 * reach {
                rows[0].bound = Bound::Within(0.0);
            }
            if let Some([_, across]) = constraint.steadying.filter(|_| reach > 0.0) {
                rows[1].target = across;
            }
        }
        self.solver.solve(tolerance);

        let is_touching =
            cluster.constraints.iter().any(|it| it.pair.is_some() && self.solver.rows[it.row].impulse > 0.0);
        for (constraint, frame) in cluster.constraints.iter_mut().zip(&self.frames) {
            let (first, first_work) = (constraint.first_impulse, constraint.first_work);
            let (second, second_work) = self.impulses_and_work(constraint, first);
            self.readings.add(constraint.key, frame, [first[0] + second[0], first[1] + second[1]]);
            self.readings.add_moment(frame, first, from / self.end);
            // At the end of the step, the work of the second half already allows for the late kick.
            self.readings.add_moment(frame, second, if to < self.end { to / self.end } else { 0.0 });
            let (is_driver, work) =
                (Self::is_driver(layout, constraint.key), [0, 1].map(|n| first_work[n] + second_work[n]));
            // By itself a rod does no work, and what it seems to do is the solver's error. But it loses energy in a jerk.
            let is_jerked = (first[0] - second[0]).abs() > 0.5 * (first[0].abs() + second[0].abs());
            // A motor that brakes is no driver, but its work is real.
            let is_powered = is_driver || matches!(constraint.key, Key::Motor(_));
            let counts =
                is_powered || is_touching || is_jerked || constraint.pair.is_some() || constraint.steadying.is_some();
            self.readings.book(is_driver, if counts { work } else { [work[1]; 2] });
            // A landing is in only one half, and a short span says little. Neither is a good start for the next step.
            if span > self.end / 2.0 {
                let steady = if first[0] * second[0] <= 0.0 {
                    [0.0; 2]
                } else if first[0].abs() < second[0].abs() {
                    first
                } else {
                    second
                };
                let is_even = (first[0] - second[0]).abs() <= 0.5 * first[0].abs().max(second[0].abs());
                constraint.force =
                    [0, 1].map(|n| if is_even { (first[n] + second[n]) / span } else { 2.0 * steady[n] / span });
            }
        }
        let is_driven = self
            .solver
            .rows
            .iter()
            .any(|row| row.driven_rate != 0.0 || (row.target != 0.0 && row.bound != Bound::None));
        let stops = was_still && !is_driven && self.solver.velocity.iter().all(|&velocity| is_still(velocity));
        for (&disc, &velocity) in cluster.discs.iter().zip(&self.solver.velocity) {
            let path = &mut self.paths[disc as usize];
            path.advance_to(to);
            path.velocity = if stops { Vec2::ZERO } else { velocity };
            path.acceleration = self.accelerations[disc as usize];
        }
        cluster.time = to;
    }

    /// The rate that a constraint's main row should have at `time`.
    pub fn rate_wanted(&self, layout: &Layout, key: Key, time: f64) -> f64 {
        match key {
            Key::Rod(rod) => {
                let Rod { muscle, stroke, .. } = &layout.rods[rod as usize];
                let rate = muscle.rest_length_rate(&self.waves, time);
                stroke.map_or(rate, |stroke| stroke.rate(muscle.rest_length(&self.waves, time), rate, time))
            }
            Key::Motor(motor) => layout.motors[motor as usize].speed,
            Key::Contact(..) => 0.0,
        }
    }

    /// Forces that are as good as unchanged are kept to the bit, so that the next step is the very same.
    fn stay_at_rest(&mut self, layout: &Layout, cluster: &mut Cluster) {
        let found = |constraint: &Constraint| constraint.first_impulse.map(|impulse| 2.0 * impulse / self.end);
        let (mut largest, mut change) = (0.0_f64, 0.0_f64);
        for constraint in &cluster.constraints {
            for (new, old) in found(constraint).into_iter().zip(constraint.force) {
                largest = largest.max(new.abs());
                change = change.max((new - old).abs());
            }
        }
        if change > UNCHANGED_FORCE * largest {
            cluster.constraints.iter_mut().for_each(|constraint| constraint.force = found(constraint));
            cluster.is_undisturbed = false;
        }
        self.readings.add_resting(layout, &cluster.constraints, &self.paths, &self.waves);
        cluster.discs.iter().for_each(|&disc| self.paths[disc as usize].time = self.end);
        cluster.time = self.end;
    }
}
