//! Notices runaway growth, takes the motion back to before it began, and says what is to blame.
//!
//! Let the *vigour* be the square root of the kinetic plus elastic energy. Springs, viscosity, walls and collisions
//! can only keep or lose energy, so the vigour can honestly grow only by the drive of outside forces, which the steps
//! add up, and by edits, which are measured. A scene that is far more vigorous than that allows has blown up. How far
//! away or how fast its masses are plays no part.

mod blame;
mod trail;

use springroom_protocol::{BlowUp, Change, Scene, Settings};
use trail::Trail;

use crate::engine::{Engine, Stepped};

/// Steps between two looks at the energy.
pub const CHECK_EVERY: u64 = 16;
/// Vigour this many times the allowance is a blow-up: a hundred times the energy.
const RUNAWAY: f64 = 10.0;
/// The same for a scene that feeds itself on purpose, as with an elasticity above 1.
const RUNAWAY_IF_FED: f64 = 1e4;
/// Vigour up to this many times the allowance is put down to the solver's ordinary error.
const CALM: f64 = 2.0;
/// Growth began long before it showed. Going back this many times the span for which it showed undoes it.
const MARGIN: u64 = 4;

#[derive(Debug, Clone, Default)]
pub struct Watch {
    /// The most vigour that the scene could honestly have.
    allowance: f64,
    /// The vigour at the last look.
    vigour: f64,
    /// The vigour of every free mass moving at speed 1. Growth below this, as from rounding, is too small to see.
    floor: f64,
    /// Whether the scene adds energy by design.
    fed: bool,
    /// Whether an error estimate vouches for every step since the last look.
    vouched: bool,
    /// The last step at which the scene was calm.
    calm_at: u64,
    trail: Trail,
}

impl Watch {
    /// Takes note of an edit, so that going back keeps it.
    pub fn edited(&mut self, change: &Change, step: u64) {
        self.trail.edited(change, step);
    }

    /// Called before the first step after any edit: allows for the energy that the edits brought.
    pub fn resume(&mut self, engine: &Engine, settings: &Settings, step: u64, time: f64) {
        let vigour = engine.energy().sqrt();
        self.allowance = (self.allowance + (vigour - self.vigour).max(0.0)).min(vigour);
        self.vigour = vigour;
        self.vouched = true;
        self.floor = (0.5 * engine.bodies.free().map(|index| engine.bodies.mass[index]).sum::<f64>()).sqrt();
        self.fed = blame::feeder(engine, settings).is_some();
        self.trail.reserve(engine.bodies.len());
        if self.trail.is_empty() {
            self.calm_at = step;
            self.trail.record(engine, step, time);
        }
    }

    /// A step that is not `watched` may bring any amount of energy.
    pub fn stepped(&mut self, stepped: &Stepped, watched: bool) {
        self.allowance += if watched { stepped.growth } else { f64::INFINITY };
        self.vouched &= stepped.precise;
    }

    /// Looks at the energy, and returns whether all is well.
    pub fn check(&mut self, engine: &Engine, step: u64, time: f64) -> bool {
        if !engine.state.is_finite() {
            return false;
        }
        self.vigour = engine.energy().sqrt();
        if std::mem::replace(&mut self.vouched, true) && !self.fed {
            self.allowance = self.vigour;
        }
        let excess = self.vigour / self.allowance.max(self.floor);
        if excess > if self.fed { RUNAWAY_IF_FED } else { RUNAWAY } {
            return false;
        }
        if excess <= CALM || excess.is_nan() {
            self.calm_at = step;
        }
        // What the scene has lost it may not win back by error.
        self.allowance = self.allowance.min(self.vigour);
        self.trail.record(engine, step, time);
        true
    }

    /// After a failed check: puts the motion from before the growth in `scene`. Returns the time of that motion too.
    pub fn recover(self, engine: &Engine, scene: &mut Scene, step: u64) -> (BlowUp, f64) {
        let blow_up = blame::blame(engine, scene.settings());
        let latest = self.calm_at.saturating_sub(MARGIN * (step - self.calm_at));
        let time = self.trail.rewind(engine, scene, latest, blow_up.culprit);
        (blow_up, time)
    }
}
