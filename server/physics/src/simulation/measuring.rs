//! A simulation's instruments.

use springroom_protocol::{Probe, Sample};

use super::Simulation;
use crate::energy::Energy;
use crate::engine::Engine;
use crate::measure::{Meter, Recording, Subject};

impl Simulation {
    /// Takes samples from the next step on, or with `None` stops. The energy accounts run for as long as one of the
    /// probes is an energy. Samples of other probes that were not taken are lost.
    ///
    /// ```
    /// use springroom_physics::{Recording, Simulation};
    /// use springroom_protocol::{Id, Limits, Probe, Quantity, xsp};
    ///
    /// let falling = xsp::parse("frce 0 1 10 0\nmass 1 300 500 0 0 2 1", &Limits::DEFAULT)?.scene;
    /// let mut simulation = Simulation::new(falling);
    /// let probes = vec![Probe::of(Id(1), Quantity::Vy), Probe::energy(Quantity::Kinetic)];
    /// simulation.record(Some(Recording { probes, every: 0.5, most: 100 }));
    /// simulation.run_for(2.0)?;
    /// let samples = simulation.take_samples();
    /// assert_eq!(samples.len(), 5);
    /// assert!((samples[4].values[1].unwrap() - 400.0).abs() < 1e-9);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn record(&mut self, recording: Option<Recording>) {
        self.meter.record(recording);
    }

    /// What is being recorded.
    pub fn recording(&self) -> Option<&Recording> {
        self.meter.recording()
    }

    /// The samples since this was last called, oldest first.
    pub fn take_samples(&mut self) -> Vec<Sample> {
        self.meter.take_samples()
    }

    /// The present value of each probe. What sticks, drag and bounces add to accelerations and forces is known only
    /// after a step that was recorded.
    pub fn read(&mut self, probes: &[Probe]) -> Sample {
        let (meter, subject) = self.prepare_to_measure();
        meter.sample(probes, &subject)
    }

    /// The energy accounts. Unless an energy is being recorded, they open now.
    pub fn energy(&mut self) -> Energy {
        let (meter, subject) = self.prepare_to_measure();
        meter.energy(&subject)
    }

    /// After an edit this prepares the engine. The next step prepares it again, with the same result.
    fn prepare_to_measure(&mut self) -> (&mut Meter, Subject<'_>) {
        let engine = self.engine.get_or_insert_with(|| Engine::new(&self.scene, &self.held, &self.machine));
        if self.edited && !self.meter.is_tracking(self.revision) {
            engine.prepare(&self.scene, &self.held, &self.tethers);
        }
        (&mut self.meter, Subject { engine, scene: &self.scene, revision: self.revision, time: self.time })
    }
}
