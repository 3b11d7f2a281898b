//! Decides when a sample is due, and keeps samples until they are fetched.

use std::collections::VecDeque;

use springroom_protocol::{Probe, Sample};

/// What to record.
#[derive(Debug, Clone, PartialEq)]
pub struct Recording {
    pub probes: Vec<Probe>,
    /// There is a sample at the start, and at the end of the first step to reach each multiple of this time. Steps are
    /// never cut short for a sample. With 0, every step has one.
    pub every: f64,
    /// Of more samples than this, only the latest are kept.
    pub most: usize,
}

impl Recording {
    pub(super) fn has_energy(&self) -> bool {
        self.probes.iter().any(|probe| probe.quantity.is_energy())
    }
}

#[derive(Debug, Clone)]
pub struct Recorder {
    pub recording: Recording,
    samples: VecDeque<Sample>,
    /// The time of the last sample in this run.
    last: Option<f64>,
}

impl Recorder {
    /// Samples stay due at the times that the `earlier` recorder would have taken them.
    pub fn new(recording: Recording, earlier: Option<Self>) -> Self {
        let last = earlier.as_ref().and_then(|earlier| earlier.last);
        let same = earlier.filter(|earlier| earlier.recording.probes == recording.probes);
        Self { recording, samples: same.map(|same| same.samples).unwrap_or_default(), last }
    }

    pub fn restart(&mut self) {
        self.last = None;
    }

    pub fn is_due(&self, time: f64) -> bool {
        // The clock is a sum of steps, so it can fall a little short of the multiple that it stands for.
        let interval = |time: f64| (time / self.recording.every + 1e-4).floor();
        self.last.is_none_or(|last| time > last && (self.recording.every <= 0.0 || interval(time) > interval(last)))
    }

    pub fn push(&mut self, sample: Sample) {
        self.last = Some(sample.time);
        self.samples.push_back(sample);
        if self.samples.len() > self.recording.most {
            self.samples.pop_front();
        }
    }

    pub fn take(&mut self) -> Vec<Sample> {
        self.samples.drain(..).collect()
    }
}
