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
/// The same where a spring is unstable all by itself. Dead walls can stop its growth short of the usual mark.
const RUNAWAY_IF_UNSTABLE: f64 = 3.0;
/// The same for a scene that feeds itself on purpose, as with muscles or an elasticity above 1.
const RUNAWAY_IF_FED: f64 = 1e4;
/// The same for one whose step may be unstable as well.
const RUNAWAY_IF_FED_AND_STIFF: f64 = 100.0;
/// Vigour up to this many times the allowance is put down to the solver's ordinary error.
const CALM: f64 = 2.0;
/// Growth began long before it showed. Going back this many times the span for which it showed undoes it.
const MARGIN: u64 = 4;

/// The vigour of a set of masses that no others can pass energy to.
#[derive(Debug, Clone, Copy, Default)]
struct Account {
    /// The most vigour that they could honestly have.
    allowance: f64,
    /// The vigour at the last look.
    vigour: f64,
    /// Their vigour if all moved at speed 1. Growth below this, as from rounding, is too small to see.
    floor: f64,
}

#[derive(Debug, Clone, Default)]
pub struct Watch {
    /// The masses that springs or collisions join, and the loose ones. Were they one account, a single stray mass at a
    /// great speed would hide whatever the springs did.
    accounts: [Account; 2],
    /// If so, no mass is loose.
    collisions: bool,
    /// The excess that is a blow-up in this scene.
    runaway: f64,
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
        let bodies = &engine.bodies;
        self.collisions = settings.collisions;
        let floors =
            self.roots(engine, 0.0, |index| if bodies.is_free(index) { 0.5 * bodies.mass[index] } else { 0.0 });
        let vigours = self.vigours(engine);
        for ((account, vigour), floor) in self.accounts.iter_mut().zip(vigours).zip(floors) {
            let allowance = (account.allowance + (vigour - account.vigour).max(0.0)).min(vigour);
            *account = Account { allowance, vigour, floor };
        }
        self.vouched = true;
        self.runaway = match blame::feeder(engine, settings) {
            None if !engine.integrator.is_adaptive() && blame::has_unstable_spring(engine) => RUNAWAY_IF_UNSTABLE,
            None => RUNAWAY,
            Some(_) if blame::surely_holds(engine, settings, engine.integrator.time_step) => RUNAWAY_IF_FED,
            Some(_) if engine.integrator.is_adaptive() => RUNAWAY_IF_FED,
            Some(_) => RUNAWAY_IF_FED_AND_STIFF,
        };
        self.trail.reserve(engine);
        if self.trail.is_empty() {
            self.calm_at = step;
            self.trail.record(engine, step, time);
        }
    }

    /// For each account, the root of the sum of `energy` over its masses. The first also has the `elastic` energy.
    fn roots(&self, engine: &Engine, elastic: f64, energy: impl Fn(usize) -> f64 + Sync) -> [f64; 2] {
        let degrees = engine.forces.springs.degrees();
        let add = |[joined, loose]: [f64; 2], index| match self.collisions || degrees[index] > 0 {
            true => [joined + energy(index), loose],
            false => [joined, loose + energy(index)],
        };
        let [joined, loose] =
            engine.forces.crew.reduce([], |span, []| span.fold([0.0; 2], add), |a, b| [a[0] + b[0], a[1] + b[1]]);
        [(elastic + joined).sqrt(), loose.sqrt()]
    }

    fn vigours(&self, engine: &Engine) -> [f64; 2] {
        let [vx, vy] = &engine.state.velocity;
        self.roots(engine, engine.elastic_energy(), |i| 0.5 * engine.bodies.mass[i] * (vx[i] * vx[i] + vy[i] * vy[i]))
    }

    /// A step that is not `watched` may bring any amount of energy.
    pub fn stepped(&mut self, stepped: &Stepped, watched: bool) {
        let growth = if watched { stepped.growth } else { f64::INFINITY };
        self.accounts.iter_mut().for_each(|account| account.allowance += growth);
        self.vouched &= stepped.precise;
    }

    /// Looks at the energy, and returns whether all is well.
    pub fn check(&mut self, engine: &Engine, step: u64, time: f64) -> bool {
        let trusted = std::mem::replace(&mut self.vouched, true) && self.runaway == RUNAWAY;
        let (vigours, mut excess) = (self.vigours(engine), 0.0_f64);
        for (account, vigour) in self.accounts.iter_mut().zip(vigours) {
            if trusted {
                account.allowance = vigour;
            }
            // `max` passes over the NaN of an empty account, and that of one which was always past measuring.
            excess = excess.max(vigour / account.allowance.max(account.floor));
            // What the scene has lost it may not win back by error.
            (account.allowance, account.vigour) = (account.allowance.min(vigour), vigour);
        }
        if !engine.state.is_finite() || excess > self.runaway {
            return false;
        }
        if excess <= CALM {
            self.calm_at = step;
        }
        self.trail.record(engine, step, time);
        true
    }

    /// After a failed check: puts the motion from before the growth in `scene`. Returns the time of that motion too.
    pub fn recover(self, engine: &Engine, scene: &mut Scene, step: u64) -> (BlowUp, f64) {
        let blow_up = blame::blame(engine, scene);
        let latest = self.calm_at.saturating_sub(MARGIN * (step - self.calm_at));
        let time = self.trail.rewind(engine, scene, latest, blow_up.culprit);
        (blow_up, time)
    }
}
