//! Solvers advance positions and velocities. They know the forces, drag and constraints only as a [`System`].

mod cash_karp;
mod rk4;
mod symplectic;

use cash_karp::CashKarp;
use rk4::Rk4;
use springroom_protocol::{DEFAULT_TIME_STEP, Settings, Solver};

use crate::bodies::{Phase, Vectors};
use crate::machine::Executor;
use crate::step::Fused;

/// What a solver integrates.
pub trait System {
    /// What runs the loops over the masses.
    fn executor(&self) -> &Executor;

    /// Writes the accelerations in the state `at`, which is `time` into the step.
    fn accelerate(&mut self, at: &Phase, time: f64, out: &mut Vectors);

    /// The same, and then does `fused`, which may overwrite them.
    fn accelerate_fused(&mut self, at: &Phase, time: f64, out: &mut Vectors, fused: Fused) {
        self.accelerate(at, time, out);
        fused.run_alone(self.executor(), out);
    }

    /// Takes away what drag takes in the time `h`.
    fn apply_drag(&mut self, velocity: &mut Vectors, h: f64);

    /// Lets the constraints correct `state`.
    fn project(&mut self, state: &mut Phase);
}

/// A step that was taken.
#[derive(Debug, Clone, Copy)]
pub struct Accepted {
    pub h: f64,
    pub next_h: f64,
    /// Whether its estimated error was within the scene's precision.
    pub precise: bool,
}

/// The method that a scene's settings come to.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Method {
    #[default]
    Rk4,
    CashKarp {
        precision: f64,
    },
    Euler,
    Verlet,
}

/// A method, its step, and its scratch arrays, so that a step allocates nothing.
#[derive(Debug, Clone, Default)]
pub struct Integrator {
    method: Method,
    /// The step to take next. The adaptive method changes it.
    pub time_step: f64,
    acceleration: Vectors,
    rk4: Rk4,
    cash_karp: CashKarp,
}

impl Integrator {
    pub fn prepare(&mut self, settings: &Settings, masses: usize, springs: usize) {
        (self.method, self.time_step) = match settings.solver {
            Solver::Euler => (Method::Euler, settings.time_step),
            Solver::Verlet => (Method::Verlet, settings.time_step),
            _ if !settings.is_adaptive() => (Method::Rk4, settings.time_step),
            _ if springs > 0 => (Method::CashKarp { precision: settings.precision }, settings.time_step),
            // With nothing to adapt to, XSpringies goes back to its default step.
            _ => (Method::Rk4, DEFAULT_TIME_STEP),
        };
        let is_symplectic = matches!(self.method, Method::Euler | Method::Verlet);
        self.acceleration.iter_mut().for_each(|axis| axis.resize(if is_symplectic { masses } else { 0 }));
        self.rk4.resize(if self.method == Method::Rk4 { masses } else { 0 });
        self.cash_karp.resize(if self.is_adaptive() { masses } else { 0 });
    }

    pub fn is_adaptive(&self) -> bool {
        matches!(self.method, Method::CashKarp { .. })
    }

    /// The step that it will try next.
    pub fn full_step(&self) -> f64 {
        if self.is_adaptive() { self.time_step.clamp(cash_karp::SHORTEST, cash_karp::LONGEST) } else { self.time_step }
    }

    /// The method is stable while the step times the fastest rate in the scene is at most this.
    pub fn stability_limit(&self) -> f64 {
        match self.method {
            Method::Euler | Method::Verlet => symplectic::STABILITY_LIMIT,
            Method::Rk4 | Method::CashKarp { .. } => rk4::STABILITY_LIMIT,
        }
    }

    /// Whether a step of `h` is sure to be stable for a motion whose fastest rate is `rate`.
    pub fn is_stable(&self, h: f64, rate: f64) -> bool {
        h * rate <= self.stability_limit()
    }

    /// Writes the state after one step, of `at_most`, to `next`. It may overwrite the velocities in `now`.
    pub fn step(&mut self, now: &mut Phase, next: &mut Phase, at_most: f64, system: &mut impl System) -> Accepted {
        let h = self.time_step.min(at_most);
        let mut accepted = Accepted { h, next_h: self.time_step, precise: false };
        match self.method {
            Method::Euler => symplectic::euler(now, next, h, &mut self.acceleration, system),
            Method::Verlet => symplectic::verlet(now, next, h, &mut self.acceleration, system),
            // Half of the drag before and half after is accurate to the second order, and stable however strong.
            Method::Rk4 => {
                system.apply_drag(&mut now.velocity, h / 2.0);
                self.rk4.step(now, next, h, system);
                system.apply_drag(&mut next.velocity, h / 2.0);
                system.project(next);
            }
            Method::CashKarp { precision } => {
                accepted = self.cash_karp.step(now, next, self.time_step, at_most, precision, system);
                system.apply_drag(&mut next.velocity, accepted.h);
                system.project(next);
            }
        }
        self.time_step = accepted.next_h;
        accepted
    }
}

/// `to = from + rates scale`, where `from` is `to` itself if there is no other.
#[inline(always)]
fn add_scaled(to: &mut [f64], from: Option<&[f64]>, rates: &[f64], scale: f64) {
    if let Some(from) = from {
        for ((to, from), rate) in to.iter_mut().zip(from).zip(rates) {
            *to = from + rate * scale;
        }
    } else {
        for (to, rate) in to.iter_mut().zip(rates) {
            *to += rate * scale;
        }
    }
}
