//! How costs grow from 10,000 masses to 100,000, on one thread.
//!
//! `cargo bench -p springroom-physics --bench growth [WORD...]`

mod support;

use std::hint::black_box;

use springroom_physics::{Machine, Simulation};
use springroom_protocol::{Change, Id, Limits, LinkKind, Mass, MassPatch, Scene, Settings, SpringPatch, xsp};
use support::scenes::{cloth, gas, net, shuffled};
use support::timing::{Job, race, wanted};
use support::{baseline, stepping, with_parts};

/// The server's, since where the arrays lie bears on the large scenes.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SIDES: [usize; 2] = [100, 316];

fn row(name: &str, job: impl Fn(usize) -> Job<'static>) {
    if wanted(name) {
        let times = race(SIDES.map(job).into());
        println!("{name:<44}{:>10.1}{:>10.1}{:>8.2}", times[0], times[1], times[1] / times[0]);
    }
}

/// A row for the solver, and one for the plain loop, which must give the same motion.
fn springs(name: &str, scene: fn(usize) -> Scene) {
    row(&format!("a step of a spring, {name}"), |side| stepping(&scene(side), &Machine::default(), 16));
    row(&format!("  the plain loop, {name}"), |side| baseline(&scene(side)));
}

fn ropes(side: usize) -> Scene {
    with_parts(&cloth(side), |parts, _, _| parts.kind = LinkKind::Rope)
}

/// The masses and springs of `scene`, in Soda Constructor's first format.
fn soda_model(scene: &Scene) -> String {
    let masses = scene.masses().map(|it| format!("<mass id='m{}' x='{}' y='{}' vx='0' vy='0'/>\n", it.id, it.x, it.y));
    let springs =
        scene.springs().map(|it| format!("<spring a='m{}' b='m{}' restlength='{}'/>\n", it.a, it.b, it.rest_length));
    let (masses, springs) = (String::from_iter(masses), String::from_iter(springs));
    format!("<model><container width='900' height='900'/><nodes>{masses}</nodes><links>{springs}</links></model>")
}

fn loading(text: String) -> Job<'static> {
    Box::new(move || xsp::parse(&text, &Limits::DEFAULT).expect("what was written is read").scene.size() as u64)
}

fn saving(scene: Scene) -> Job<'static> {
    Box::new(move || {
        black_box(xsp::write(&scene));
        scene.size() as u64
    })
}

fn laying_out(scene: Scene) -> Job<'static> {
    Box::new(move || {
        Simulation::new(scene.clone()).run(1).expect("the scene is stable");
        scene.size() as u64
    })
}

/// What a running room does for an edit and then for its undoing: applies it, checks the time step, and takes a step.
fn editing(scene: &Scene, mut change: Option<Change>) -> Job<'static> {
    let mut simulation = Simulation::new(scene.clone());
    Box::new(move || {
        if let Some(change) = &mut change {
            *change = simulation.apply(change).expect("the edit fits");
            black_box(simulation.accurate_step());
        }
        simulation.run(1).expect("the scene is stable").steps
    })
}

fn edits(links: &str, scene: Scene) {
    let mass = Id(50_000);
    let springs: Vec<_> = scene.springs_on(mass).collect();
    let new = Mass { id: Id(scene.last_id().0 + 1), x: 20.0, y: 500.0, ..Mass::default() };
    let edits = [
        ("no edit", None),
        ("change a mass", Some([(mass, MassPatch { mass: Some(5.0), ..MassPatch::default() })].into_iter().collect())),
        (
            "change a spring",
            Some([(springs[0], SpringPatch { damping: Some(2.0), ..SpringPatch::default() })].into_iter().collect()),
        ),
        ("add or remove a loose mass", Some(Change::Add { masses: vec![new], springs: Vec::new() })),
        ("remove or restore a mass and its springs", Some(Change::Remove { masses: vec![mass], springs })),
    ];
    let times = race(edits.iter().map(|(_, change)| editing(&scene, change.clone())).collect());
    println!("\n{:<44}{:>10}{:>10}", format!("an edit and a step, 100,000 masses, {links}"), "ms", "steps");
    for ((name, _), time) in edits.iter().zip(&times) {
        println!("{name:<44}{:>10.2}{:>10.2}", time / 1e6, time / times[0]);
    }
}

fn heap() {
    let mass = |id| Mass { id: Id(id), x: 300.0 + id as f64 * 1e-6, y: 300.0, ..Mass::default() };
    let settings = Settings { collisions: true, ..Settings::default() };
    let scene = Scene::new(settings, (1..=10_000).map(mass).collect(), Vec::new()).expect("the heap is sound");
    let time = race(vec![editing(&scene, None)])[0];
    println!("\na step of a heap of 10,000 masses that all overlap: {:.0} ms", time / 1e6);
}

fn main() {
    let machine = Machine::default();
    println!("{:<44}{:>10}{:>10}{:>8}", "ns each, at so many masses", "10,000", "100,000", "ratio");
    springs("cloth", cloth);
    springs("net with shuffled ids", |side| shuffled(&net(side)));
    springs("cloth of ropes", ropes);
    row("a step of a colliding mass", |side| stepping(&gas(side * side), &machine, 16));
    row("loading an object", |side| loading(xsp::write(&cloth(side))));
    row("loading an object of a Soda model", |side| loading(soda_model(&cloth(side))));
    row("saving an object", |side| saving(cloth(side)));
    row("copying and laying out an object", |side| laying_out(cloth(side)));
    if wanted("edits") {
        edits("springs", cloth(SIDES[1]));
        edits("ropes", ropes(SIDES[1]));
    }
    if wanted("heap") {
        heap();
    }
}
