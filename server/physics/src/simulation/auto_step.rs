//! The automatic time step.

use springroom_protocol::{Delta, SettingsPatch};

use super::Simulation;
use crate::engine::Engine;
use crate::stability;

impl Simulation {
    /// The longest of 0.025 and its halves that is stable and accurate for the scene's stiffness and damping.
    /// With solid contacts it also suits gravity, and starts from 1/240 if the scene is in SI units.
    pub fn accurate_step(&mut self) -> f64 {
        let engine = self.engine.get_or_insert_with(|| Engine::new(&self.scene, &self.held, &self.machine));
        let links = engine.forces.springs.update_rates(&engine.bodies);
        stability::accurate_step(&self.scene, &engine.bodies, links, stability::longest_step(&self.scene))
    }

    /// Makes [`Self::run`], [`Self::run_for`] and [`Self::run_while`] apply [`Self::auto_step_change`] themselves, as a
    /// room does: now, and after each edit.
    pub fn set_auto_stepping(&mut self, is_on: bool) {
        self.auto_stepping = is_on;
        self.follow_auto_step();
    }

    pub(super) fn follow_auto_step(&mut self) {
        if let Some(delta) = self.auto_stepping.then(|| self.auto_step_change()).flatten() {
            self.apply_delta(&delta).expect("an automatic step is in range");
        }
    }

    /// The edit that sets the time step to [`Self::accurate_step`], if the scene has `auto_step` on, is not adaptive,
    /// and has another step. Unless [told to](Self::set_auto_stepping), running never changes the step: ask before running, and [apply](Self::apply_delta)
    /// the edit. It is left to the caller so that a journal can hold it like any other.
    ///
    /// The step is worked out at the first call, and at the first after each [`Self::apply_delta`]. Other calls return `None`
    /// and cost nothing.
    ///
    /// ```
    /// use springroom_physics::Simulation;
    /// use springroom_protocol::{Limits, xsp};
    ///
    /// let stiff = "mass 1 100 100 0 0 -1 1\nmass 2 200 100 0 0 1 1\nspng 1 1 2 10000 0 90";
    /// let mut simulation = Simulation::new(xsp::parse(stiff, &Limits::DEFAULT)?.scene);
    /// if let Some(change) = simulation.auto_step_change() {
    ///     simulation.apply_delta(&change)?;
    /// }
    /// assert_eq!(simulation.scene().settings().time_step, 0.025 / 8.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn auto_step_change(&mut self) -> Option<Delta> {
        let is_due = std::mem::take(&mut self.auto_step_due);
        let settings = self.scene.settings();
        if !is_due || !settings.auto_step || settings.is_adaptive() {
            return None;
        }
        let (present, accurate) = (settings.time_step, self.accurate_step());
        (accurate != present).then(|| SettingsPatch { time_step: Some(accurate), ..SettingsPatch::default() }.into())
    }
}
