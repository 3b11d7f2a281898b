//! Scores a structure, as in the bridge lesson: the load at which its first link breaks.

use springroom_protocol::{Delta, Driver, Id, Mass, MassPatch, Scene, Status};

use crate::locks::spent;
use crate::observer::{Observer, Summary};

/// The first link has broken under a rising load, in a fair test.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LoadTestResult {
    /// What all load drivers together were pushing with, in newtons if the scene has a scale.
    pub load: f64,
    /// The length of the links that count against a budget, in metres if so.
    pub length: f64,
}

struct FirstBreak {
    result: LoadTestResult,
    /// The clock of each load driver at that step.
    clocks: Vec<(Id, f64)>,
}

/// Reports a [`LoadTestResult`] for each run that began with no load, and that nobody held or edited on the way.
pub struct LoadTest {
    report: Box<dyn Fn(LoadTestResult) + Send + Sync>,
    is_fair: bool,
    /// Seen in the transaction that is under way.
    uncommitted: Vec<FirstBreak>,
}

impl LoadTest {
    /// `report` is called during a room's turn, and so must not block.
    pub fn new(report: impl Fn(LoadTestResult) + Send + Sync + 'static) -> Self {
        Self { report: Box::new(report), is_fair: false, uncommitted: Vec::new() }
    }
}

fn loaded_masses(scene: &Scene) -> impl Iterator<Item = &Mass> {
    scene.masses_with_parts().filter(|mass| mass.parts.driver == Driver::Load)
}

impl Observer for LoadTest {
    fn begin(&mut self) {
        self.uncommitted.clear();
    }

    fn step_event(&mut self, scene: &Scene, delta: &Delta) {
        let Delta::SetSprings { springs } = delta else { return };
        let snaps = springs.iter().any(|edit| edit.patch.parts.broken == Some(true));
        if !snaps || scene.springs_with_parts().any(|link| link.parts.broken) {
            return;
        }
        let loads = loaded_masses(scene).map(|mass| mass.parts.load_rate * mass.parts.clock);
        let Some(load) = loads.reduce(|a, b| a + b) else { return };
        let settings = scene.settings();
        self.uncommitted.push(FirstBreak {
            result: LoadTestResult { load: settings.to_si(load), length: settings.to_si(spent(scene)) },
            clocks: loaded_masses(scene).map(|mass| (mass.id, mass.parts.clock)).collect(),
        });
    }

    fn commit(&mut self, summary: &Summary) -> Vec<Delta> {
        self.is_fair = if summary.is_at_start {
            loaded_masses(summary.scene).all(|mass| mass.parts.clock == 0.0)
        } else {
            self.is_fair && !summary.is_interfered_with
        };
        let mut exact_loads = Vec::new();
        for FirstBreak { result, clocks } in self.uncommitted.drain(..) {
            if self.is_fair {
                (self.report)(result);
            }
            // A `step` command ends paused, which sends every clock anyway. A running room's frames carry none.
            if !summary.is_by_member {
                let clocks = clocks.into_iter().filter(|&(id, _)| summary.scene.contains(id));
                exact_loads.push(clocks.map(|(id, clock)| (id, MassPatch::clock(clock))).collect());
            }
        }
        exact_loads
    }

    fn amend_status(&self, status: &mut Status) {
        status.fair_test = self.is_fair;
    }
}
