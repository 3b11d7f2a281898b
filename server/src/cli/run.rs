//! `springroom run`.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use springroom_physics::Simulation;
use springroom_protocol::xsp;

use super::limits::SceneLimits;
use super::machine::MachineSettings;
use super::{Outcome, print};
use crate::scene_file;

#[derive(Args)]
#[command(group(ArgGroup::new("length").required(true)))]
pub struct Run {
    /// An .xsp file, gzipped or not, or - for standard input
    file: PathBuf,
    /// Solver steps to take; accepted ones, when adaptive
    #[arg(long, value_name = "N", group = "length")]
    steps: Option<u64>,
    /// Time units to run for; the last step is shortened to end there
    #[arg(long, value_name = "T", group = "length", value_parser = duration)]
    time: Option<f64>,
    #[command(flatten)]
    machine: MachineSettings,
    /// Write here instead of to standard output; gzipped if the name ends in .gz
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    limits: SceneLimits,
}

fn duration(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|time: &f64| time.is_finite() && *time >= 0.0).ok_or("it must be a number, 0 or more")
}

impl Run {
    pub fn execute(self) -> Outcome {
        let mut file = scene_file::read(&self.file, &(&self.limits).into())?;
        let mut simulation = Simulation::new(std::mem::take(&mut file.scene));
        simulation.set_machine(&self.machine.machine());
        let ran = match self.time {
            Some(time) => simulation.run_for(time),
            None => simulation.run(self.steps.unwrap_or_default()),
        };
        if let Err(blow_up) = ran {
            let line = file.line_of(blow_up.culprit).unwrap_or(1);
            return Err(format!("{}: line {line}: {blow_up}", self.file.display()).into());
        }
        match self.output.filter(|path| path != "-") {
            Some(path) => Ok(scene_file::write(&path, simulation.scene())?),
            None => print(&xsp::write(simulation.scene())),
        }
    }
}
