//! `springroom run`.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use springroom_physics::{Progress, Simulation};
use springroom_protocol::{Scene, xsp};
use springroom_room::run_race;

use super::limits::SceneLimits;
use super::machine::MachineSettings;
use super::progress::Bar;
use super::{CliResult, print};
use crate::formats::csv::Dialect;
use crate::formats::{scene_file, standings};
use crate::runs::probes::Probes;
use crate::runs::sampling::{self, DEFAULT_INTERVAL, Sampler};

#[derive(Args)]
#[command(group(ArgGroup::new("length").required(true)), group(ArgGroup::new("table").args(["csv", "race"])))]
pub struct Run {
    /// An .xsp file or a scene in JSON, gzipped or not, or - for standard input
    file: PathBuf,
    /// Solver steps to take; accepted ones, when adaptive
    #[arg(long, value_name = "N", group = "length")]
    steps: Option<u64>,
    /// Time units to run for, at the automatic step if the scene has that on; the last step is shortened to end there
    #[arg(long, value_name = "T", group = "length", value_parser = duration)]
    time: Option<f64>,
    /// Run the race that the scene is set up for, with nobody driving, and write its results as CSV
    #[arg(long, group = "length")]
    race: bool,
    #[command(flatten)]
    machine: MachineSettings,
    /// Write here instead of to standard output; gzipped if the name ends in .gz
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Write samples of the motion as CSV, instead of the scene
    #[arg(long)]
    csv: bool,
    /// What to sample, by id or name, as in x:2,force:Rope,kinetic [default: the x and y of each free mass]
    #[arg(long, value_name = "LIST", requires = "csv")]
    probes: Option<Probes>,
    /// The time between samples; a step is never shortened for one
    #[arg(long, value_name = "T", requires = "csv", default_value_t = DEFAULT_INTERVAL, value_parser = interval)]
    every: f64,
    /// Which spreadsheets the CSV is for
    #[arg(long, requires = "table", default_value = "comma")]
    dialect: Dialect,
    #[command(flatten)]
    limits: SceneLimits,
    /// Values in the CSV, all of which are held in memory
    #[arg(long, value_name = "N", default_value_t = 50_000_000)]
    max_run_values: usize,
}

fn duration(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|time: &f64| time.is_finite() && *time >= 0.0).ok_or("it must be a number, 0 or more")
}

fn interval(text: &str) -> Result<f64, &'static str> {
    duration(text).ok().filter(|&time| time > 0.0).ok_or("it must be a number above 0")
}

fn write(output: Option<PathBuf>, result: Vec<u8>) -> CliResult {
    match output.filter(|path| path != "-") {
        Some(path) => Ok(scene_file::write(&path, &result)?),
        None => print(result),
    }
}

impl Run {
    pub fn execute(self) -> CliResult {
        let mut file = scene_file::read(&self.file, &(&self.limits).into())?;
        scene_file::warnings(&self.file, &file).for_each(|warning| eprintln!("{warning}"));
        if self.race {
            return self.race(file.scene);
        }
        let name = self.file.display();
        let steps = self.steps.unwrap_or(u64::MAX);
        // An adaptive step has no set length, so there this is only a guess.
        let duration = self.time.unwrap_or(steps as f64 * file.scene.settings().time_step);
        let mut simulation = Simulation::new(std::mem::take(&mut file.scene));
        simulation.set_auto_stepping(self.time.is_some());
        simulation.set_machine(&self.machine.machine());
        let sample = || Sampler::attach(&mut simulation, self.probes, self.every, duration, self.max_run_values);
        let sampler = self.csv.then(sample).transpose().map_err(|refusal| format!("{name}: {refusal}"))?;

        let mut bar = Bar::new();
        let keep_running = move |so_far: &Progress| {
            bar.show(so_far, self.time.map_or(so_far.steps as f64 / steps as f64, |time| so_far.time / time));
            so_far.steps < steps
        };
        if let Err(blow_up) = simulation.run_while(self.time.unwrap_or(f64::INFINITY), keep_running) {
            return Err(format!("{name}: line {}: {blow_up}", file.line_of(blow_up.culprit).unwrap_or(1)).into());
        }

        let result = match sampler {
            Some(sampler) => sampling::csv(sampler.finish(&mut simulation), self.dialect),
            None => xsp::write(simulation.scene()).into(),
        };
        write(self.output, result)
    }

    fn race(self, scene: Scene) -> CliResult {
        let (name, settings, mut bar) = (self.file.display(), scene.settings().clone(), Bar::new());
        let time_limit = scene.courses().next().map_or(1.0, |course| course.time_limit);
        let show = move |so_far: &Progress| bar.show(so_far, so_far.time / time_limit);
        let race = run_race(scene, (&self.limits).into(), &self.machine.machine(), show);
        let race = race.map_err(|refusal| format!("{name}: {refusal}"))?;
        race.notice.iter().for_each(|notice| eprintln!("{name}: {notice}"));
        write(self.output, standings::csv(&race, &settings, self.dialect))
    }
}
