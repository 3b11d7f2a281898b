//! Running a scene by itself and taking samples, for `POST /run` and `springroom run --csv` alike.

use std::str::FromStr;

use springroom_physics::{Recording, Simulation};
use springroom_protocol::http::Samples;
use springroom_protocol::{Code, Id, Probe, Quantity, Refusal, Sample, Scene, excerpt};

use crate::formats::csv::Dialect;

/// The time between samples, unless the caller says.
pub const DEFAULT_INTERVAL: f64 = 0.1;

/// Probes as people write them: `x:2,force:3,kinetic`.
#[derive(Debug, Clone)]
pub struct Probes(Vec<Probe>);

impl FromStr for Probes {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        text.split(',').map(probe).collect::<Result<_, _>>().map(Self)
    }
}

fn probe(text: &str) -> Result<Probe, Refusal> {
    let invalid = |why: String| Code::BadRequest.because(format!("the probe `{}`: {why}", excerpt(text)));
    let (name, id) = text.split_once(':').map_or((text, None), |(name, id)| (name, Some(id)));
    let quantity =
        serde_json::from_value(excerpt(name.trim()).to_string().into()).map_err(|error| invalid(error.to_string()))?;
    let id = id
        .map(|id| id.trim().parse().map(Id))
        .transpose()
        .map_err(|_| invalid("an id must follow the colon".into()))?;
    let probe = Probe { quantity, id };
    probe.check().map(|()| probe).map_err(|refusal| invalid(format!("{refusal}; write it as in `x:2` or `kinetic`")))
}

fn heading(probe: &Probe) -> String {
    let name = serde_json::json!(probe.quantity).as_str().unwrap_or_default().to_owned();
    probe.id.map_or_else(|| name.clone(), |id| format!("{name}:{id}"))
}

fn check(scene: &Scene, probe: &Probe) -> Result<(), Refusal> {
    let Some(id) = probe.id else { return Ok(()) };
    let Some(kind) = probe.quantity.object_kind() else { return Ok(()) };
    let (found, kind) = (scene.object(id).is_some_and(|object| object.kind() == kind), kind.name());
    let hint =
        "in an .xsp file, masses are numbered from 1 in their order, and springs, hinges and skins go on from there";
    let missing = || format!("the probe `{}`: the scene has no {kind} {id}; {hint}", heading(probe));
    found.then_some(()).ok_or_else(|| Code::NoSuchObject.because(missing()))
}

pub struct Sampler {
    probes: Vec<Probe>,
}

impl Sampler {
    /// Makes `simulation` record `probes`, or by default the position of each free mass. `duration` is the longest that
    /// it will run, and is used to check the number of values beforehand.
    pub fn attach(
        simulation: &mut Simulation,
        probes: Option<Probes>,
        every: f64,
        duration: f64,
        most_values: usize,
    ) -> Result<Self, Refusal> {
        if !(every > 0.0 && every.is_finite()) {
            return Err(Code::BadValue.because("`every` must be a number above 0"));
        }
        let scene = simulation.scene();
        let free = scene.masses().filter(|mass| !mass.fixed);
        let places = free.flat_map(|mass| [Quantity::X, Quantity::Y].map(|axis| Probe::of(mass.id, axis)));
        let probes: Vec<_> = probes.map_or_else(|| places.collect(), |Probes(probes)| probes);
        probes.iter().try_for_each(|probe| check(scene, probe))?;
        let interval = if scene.settings().is_adaptive() { every } else { every.max(scene.settings().time_step) };
        let most = most_values / (probes.len() + 1);
        if (duration / interval).ceil() + 1.0 > most as f64 {
            return Err(Code::Limit.because(format!(
                "a run may give at most {most_values} values (--max-run-values); name fewer probes, sample less \
                 often, or run for less time"
            )));
        }
        simulation.record(Some(Recording { probes: probes.clone(), every, most: usize::MAX }));
        Ok(Self { probes })
    }

    /// The samples, the last of which is where the run ended.
    pub fn finish(self, simulation: &mut Simulation) -> Samples {
        let mut samples = simulation.take_samples();
        if samples.last().is_none_or(|last| last.time < simulation.time()) {
            samples.push(simulation.read(&self.probes));
        }
        // The clock is a sum of steps, and would show 0.3 as 0.30000000000000004.
        let row =
            |Sample { time, values, .. }| [format!("{time:.9e}").parse().ok()].into_iter().chain(values).collect();
        let columns = ["time".into()].into_iter().chain(self.probes.iter().map(heading)).collect();
        Samples { columns, rows: samples.into_iter().map(row).collect() }
    }
}

pub fn csv(Samples { columns, rows }: Samples, dialect: Dialect) -> Vec<u8> {
    let cells = |row: Vec<_>| row.into_iter().map(|value| dialect.number(value)).collect();
    dialect.write("", [columns].into_iter().chain(rows.into_iter().map(cells)))
}
