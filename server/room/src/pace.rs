//! Keeps simulated time in step with real time, and slows down rather than fall behind.

use std::time::Duration;

use springroom_physics::Progress;
use springroom_protocol::Settings;

/// The most lost time that is ever made up, in seconds. It covers a late frame, and is too short to be a backlog.
const LONGEST_CATCH_UP: f64 = 0.1;
/// The pace is judged over so many seconds.
const WINDOW: f64 = 1.0;
/// No adaptive step is longer.
const LONGEST_ADAPTIVE_STEP: f64 = 0.5;

/// The solver runs up to one step ahead of the clock, and frames look back into that step.
#[derive(Debug, Default)]
pub struct Pace {
    last_tick: Option<Duration>,
    /// Simulated time still to run. Below zero, the solver is ahead.
    owed: f64,
    last_step: f64,
    /// Seconds in this window, and how many of them were given up.
    window: (f64, f64),
    /// The share of real time that was given up in the last window.
    shortfall: f64,
}

impl Pace {
    /// Takes the tick at `now`, and returns the simulated time to run.
    pub fn due(&mut self, now: Duration, settings: &Settings) -> f64 {
        let elapsed = now.saturating_sub(self.last_tick.replace(now).unwrap_or(now)).as_secs_f64();
        // After a change to a shorter step, the room must not sit out the rest of a long one.
        let ahead = if settings.is_adaptive() { LONGEST_ADAPTIVE_STEP } else { settings.time_step };
        let owed = self.owed.max(-ahead) + elapsed * settings.speed;
        self.owed = owed.min(LONGEST_CATCH_UP * settings.speed);

        let (seconds, given_up) = (self.window.0 + elapsed, self.window.1 + (owed - self.owed) / settings.speed);
        self.window = (seconds, given_up);
        if seconds >= WINDOW {
            (self.shortfall, self.window) = (given_up / seconds, (0.0, 0.0));
        }
        self.owed
    }

    pub fn ran(&mut self, progress: &Progress) {
        if progress.steps > 0 {
            (self.owed, self.last_step) = (self.owed - progress.time, progress.last_step);
        }
    }

    /// The share of the last step by which the solver is ahead of the clock.
    pub fn lead(&self) -> f64 {
        if self.owed < 0.0 { (-self.owed / self.last_step).min(1.0) } else { 0.0 }
    }

    /// How far simulated time is ahead of the clock.
    pub fn time_ahead(&self) -> f64 {
        self.lead() * self.last_step
    }

    /// The share of the scene's speed that the room reaches, rounded so that noise makes no news.
    pub fn share(&self) -> f64 {
        if self.shortfall < 0.1 { 1.0 } else { (((1.0 - self.shortfall) * 100.0).round() / 100.0).max(0.01) }
    }
}
