//! What ropes, muscles and other links with parts cost, beside plain springs and beside a plain loop.
//!
//! `cargo bench -p springroom-physics --bench links [WORD...]`

mod support;

use springroom_physics::{Instructions, Machine};
use springroom_protocol::{DriveKey, LinkKind, Scene, SpringParts};
use support::scenes::{cloth, net, shuffled};
use support::timing::{race, wanted};
use support::{baseline, stepping, with_parts};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Steps in one call, as in a long run.
const STEPS: u64 = 32;

/// Gives a link parts, by its place across the world and by a random number, each from 0 to 1.
type Recipe = fn(&mut SpringParts, f64, f64);

fn rope(parts: &mut SpringParts) {
    parts.kind = LinkKind::Rope;
}

fn muscle(parts: &mut SpringParts, phase: f64) {
    (parts.muscle, parts.muscle_phase) = (0.1, phase);
}

const RECIPES: [(&str, Recipe); 11] = [
    ("ropes", |parts, _, _| rope(parts)),
    ("struts", |parts, _, _| parts.kind = LinkKind::Strut),
    ("muscles, a travelling wave", |parts, across, _| muscle(parts, across)),
    ("muscles, random phases", |parts, _, random| muscle(parts, random)),
    ("muscles on a key", |parts, _, _| parts.pull_key = DriveKey::Up),
    ("muscles with their own wave", |parts, across, _| {
        muscle(parts, across);
        parts.own_speed = Some(0.01);
    }),
    ("breakable springs", |parts, _, _| parts.breaks_at = Some(1e6)),
    ("named springs", |parts, _, _| parts.name = "thread".into()),
    ("one in a hundred a rope", |parts, _, random| _ = (random < 0.01).then(|| rope(parts))),
    ("half ropes, at random", |parts, _, random| _ = (random < 0.5).then(|| rope(parts))),
    ("springs, ropes and muscles", |parts, across, random| match (3.0 * random) as u8 {
        0 => rope(parts),
        1 => muscle(parts, across),
        _ => {}
    }),
];

fn main() {
    let named = std::env::args().find_map(|word| word.strip_prefix("--instructions=").map(str::parse::<Instructions>));
    let instructions = named.transpose().expect("the processor has those instructions").unwrap_or_default();
    let machine = Machine::default().with_instructions(instructions);
    println!("ns for a step of a link, with {instructions} on one thread\n");
    println!("{:<56}{:>12}{:>12}{:>12}{:>8}", "scene", "plain loop", "springs", "these", "ratio");
    let sheets = [
        ("cloth 100", (|| cloth(100)) as fn() -> Scene, RECIPES.len()),
        ("net 100, shuffled ids", || shuffled(&net(100)), RECIPES.len()),
        ("cloth 12", || cloth(12), 4),
        ("cloth 316", || cloth(316), 4),
    ];
    for (sheet, plain, count) in sheets {
        for (parts, recipe) in &RECIPES[..count] {
            let name = format!("{sheet}: {parts}");
            let Some(plain) = wanted(&name).then(plain) else { continue };
            let scene = with_parts(&plain, recipe);
            let times =
                race(vec![baseline(&scene), stepping(&plain, &machine, STEPS), stepping(&scene, &machine, STEPS)]);
            println!("{name:<56}{:>12.1}{:>12.1}{:>12.1}{:>8.2}", times[0], times[1], times[2], times[2] / times[1]);
        }
    }
}
