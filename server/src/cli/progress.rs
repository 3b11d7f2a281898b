//! A progress bar for long runs. It is drawn only on a terminal, and on standard error.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use springroom_physics::Progress;

use crate::runs::clip::Watcher;

const LENGTH: u64 = 1000;
/// A run shorter than this shows no bar.
const DELAY: Duration = Duration::from_millis(500);
/// The units of work between two reads of the clock.
const STRIDE: u64 = 100_000;

pub struct Bar {
    bar: ProgressBar,
    began: Instant,
    next_clock_check: u64,
}

impl Bar {
    pub fn new() -> Self {
        let style =
            ProgressStyle::with_template("{wide_bar} {percent:>3}%, {eta} left").expect("the template is valid");
        Self { bar: ProgressBar::new(LENGTH).with_style(style), began: Instant::now(), next_clock_check: 0 }
    }

    /// `share` is how much of the run is done, from 0 to 1.
    pub fn show(&mut self, progress: &Progress, share: f64) {
        let work = progress.work + progress.steps;
        if work >= self.next_clock_check {
            self.next_clock_check = work + STRIDE;
            self.show_progress(share);
        }
    }
}

impl Watcher for Bar {
    fn show_progress(&self, share: f64) {
        if self.began.elapsed() > DELAY {
            self.bar.set_position((share * LENGTH as f64) as u64);
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
