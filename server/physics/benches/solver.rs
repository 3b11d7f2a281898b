//! What one step of one spring costs, on each set of instructions and with threads, beside a plain loop.
//!
//! `cargo bench -p springroom-physics --bench solver [WORD...]`

mod support;

use springroom_physics::{Instructions, Machine};
use springroom_protocol::{Scene, SettingsPatch, Solver};
use support::scenes::{cloth, net, shuffled};
use support::timing::{race, wanted};
use support::{baseline, stepping};

/// Steps in one call, as in a long run.
const STEPS: u64 = 32;

fn with(mut scene: Scene, settings: SettingsPatch) -> Scene {
    scene.apply(&SettingsPatch { time_step: Some(0.0125), ..settings }.into()).expect("the settings are in range");
    scene
}

fn main() {
    let cores = std::thread::available_parallelism().expect("the number of cores is known");
    let mut machines: Vec<_> =
        Instructions::available().map(|set| (set.to_string(), Machine::default().with_instructions(set))).collect();
    machines.push((format!("{cores} threads"), Machine::whole()));
    let titles: String = machines.iter().map(|(title, _)| format!("{title:>16}")).collect();
    println!("ns for a step of a spring, and how many times faster than the plain loop that is\n");
    println!("{:<34}{:>12}{titles}", "scene", "plain loop");

    // The plain loop has only RK4, gravity and springs.
    let row = |name: &str, scene: &dyn Fn() -> Scene, steps: u64, compared: bool| {
        let Some(scene) = wanted(name).then(scene) else { return };
        let jobs = machines.iter().map(|(_, machine)| stepping(&scene, machine, steps));
        let mut times = race(jobs.chain(compared.then(|| baseline(&scene))).collect());
        let plain = times.pop_if(|_| compared);
        let cell = |time: &f64| plain.map_or(format!("{time:.1}"), |plain| format!("{time:.1} ({:.1}x)", plain / time));
        let cells: String = times.iter().map(|time| format!("{:>16}", cell(time))).collect();
        println!("{name:<34}{:>12}{cells}", plain.map_or(String::new(), |time| format!("{time:.1}")));
    };
    for side in [12, 100, 200] {
        row(&format!("cloth {side}"), &|| cloth(side), STEPS, true);
    }
    row("cloth 14, two steps a call", &|| cloth(14), 2, true);
    row("cloth 200, shuffled ids", &|| shuffled(&cloth(200)), STEPS, true);
    for side in [12, 100] {
        row(&format!("net {side}"), &|| net(side), STEPS, true);
    }
    row("net 200, shuffled ids", &|| shuffled(&net(200)), STEPS, true);
    let none = SettingsPatch::default;
    for (name, settings) in [
        ("Euler", SettingsPatch { solver: Some(Solver::Euler), ..none() }),
        ("Verlet", SettingsPatch { solver: Some(Solver::Verlet), ..none() }),
        ("adaptive", SettingsPatch { adaptive: Some(true), ..none() }),
        ("attraction", SettingsPatch { attraction: Some(true), attraction_strength: Some(0.1), ..none() }),
    ] {
        row(&format!("cloth 100, {name}"), &|| with(cloth(100), settings.clone()), STEPS, false);
    }
}
