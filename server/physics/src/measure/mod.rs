//! Measurements: probes of masses and links, and the energy accounts.
//!
//! ```
//! use springroom_physics::{Recording, Simulation};
//! use springroom_protocol::{Id, Limits, Probe, Quantity, xsp};
//!
//! let falling = xsp::parse("frce 0 1 10 0\nmass 1 300 500 0 0 2 1", &Limits::DEFAULT)?.scene;
//! let mut simulation = Simulation::new(falling);
//! let probes = vec![Probe::of(Id(1), Quantity::Vy), Probe::energy(Quantity::Kinetic)];
//! simulation.record(Some(Recording { probes, every: 0.5, most: 100 }));
//! simulation.run_for(2.0)?;
//! let samples = simulation.take_samples();
//! assert_eq!(samples.len(), 5);
//! assert!((samples[4].values[1].unwrap() - 400.0).abs() < 1e-9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Nothing here writes to the engine, so measuring cannot change the motion. It reads a [`Model`] of its own, and so
//! does not depend on how the solver lays out its links.

mod accounts;
mod fields;
mod gauge;
mod links;
mod model;
mod probes;
mod recorder;

use std::collections::BTreeSet;

pub use accounts::Energy;
pub use gauge::Gauge;
use model::Model;
use probes::Reader;
use recorder::Recorder;
pub use recorder::Recording;
use springroom_protocol::{Id, Probe, Sample, Scene};

use crate::Simulation;
use crate::engine::Engine;

/// A simulation's measuring gear. While nothing is recorded, a step does nothing for it.
#[derive(Debug, Clone, Default)]
pub struct Meter {
    gauge: Option<Box<Gauge>>,
    recorder: Option<Recorder>,
    /// The [`Simulation::revision`] that the gauge has surveyed.
    surveyed: Option<u64>,
    run: u64,
}

/// What is measured. The engine is prepared for the scene.
pub struct Subject<'a> {
    pub engine: &'a Engine,
    pub scene: &'a Scene,
    pub held: &'a BTreeSet<Id>,
    pub revision: u64,
    pub time: f64,
}

impl Meter {
    pub fn has_surveyed(&self, revision: u64) -> bool {
        self.surveyed == Some(revision)
    }

    /// The clock was set: a new run begins, with new accounts.
    pub fn restart(&mut self) {
        (self.run, self.gauge, self.surveyed) = (self.run + 1, None, None);
        self.recorder.iter_mut().for_each(Recorder::restart);
    }

    fn gauge(&mut self, subject: &Subject) -> &mut Gauge {
        let gauge = self.gauge.get_or_insert_default();
        if self.surveyed.replace(subject.revision) != Some(subject.revision) {
            gauge.survey(Model::new(subject), subject.engine);
        }
        gauge
    }

    fn sample(&mut self, probes: &[Probe], subject: &Subject) -> Sample {
        let run = self.run;
        let mut reader = Reader::new(self.gauge(subject), subject.engine);
        Sample { run, time: subject.time, values: probes.iter().map(|probe| reader.read(probe)).collect() }
    }

    fn sample_if_due(&mut self, subject: &Subject) {
        if let Some(mut recorder) = self.recorder.take_if(|recorder| recorder.is_due(subject.time)) {
            recorder.push(self.sample(&recorder.recording.probes, subject));
            self.recorder = Some(recorder);
        }
    }

    /// The gauge that is to watch the coming step, if anything is being recorded.
    pub fn before_step(&mut self, subject: &Subject) -> Option<&mut Gauge> {
        if self.recorder.is_none() {
            (self.gauge, self.surveyed) = (None, None);
            return None;
        }
        self.sample_if_due(subject);
        let accounting = self.recorder.as_ref().is_some_and(|recorder| recorder.recording.has_energy());
        let gauge = self.gauge(subject);
        gauge.start(subject.engine, accounting);
        Some(gauge)
    }

    /// Returns about how much work measuring the step was.
    pub fn after_step(&mut self, subject: &Subject) -> u64 {
        let Some(work) = self.gauge.as_mut().map(|gauge| gauge.finish(subject.engine)) else { return 0 };
        self.sample_if_due(subject);
        work
    }
}

impl Simulation {
    /// Takes samples from the next step on, or with `None` stops. The energy accounts run for as long as one of the
    /// probes is an energy. Samples of other probes that were not taken are lost.
    pub fn record(&mut self, recording: Option<Recording>) {
        let meter = self.meter_mut();
        meter.recorder = recording.map(|recording| Recorder::new(recording, meter.recorder.take()));
    }

    /// What is being recorded.
    pub fn recording(&self) -> Option<&Recording> {
        self.meter().recorder.as_ref().map(|recorder| &recorder.recording)
    }

    /// The samples since this was last called, oldest first.
    pub fn take_samples(&mut self) -> Vec<Sample> {
        self.meter_mut().recorder.as_mut().map(Recorder::take).unwrap_or_default()
    }

    /// The present value of each probe. What sticks, drag and bounces add to accelerations and forces is known only
    /// after a step that was recorded.
    pub fn read(&mut self, probes: &[Probe]) -> Sample {
        let (meter, subject) = self.under_measurement();
        meter.sample(probes, &subject)
    }

    /// The energy accounts. Unless an energy is being recorded, they open now.
    pub fn energy(&mut self) -> Energy {
        let (meter, subject) = self.under_measurement();
        meter.gauge(&subject).energy(subject.engine)
    }
}
