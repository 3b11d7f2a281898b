//! How many of 40 first walkers walk, before and after training. See "Training" in docs/performance.md.
//!
//! Two numbers after the command pick the walkers from the first up to the second.

use std::sync::Mutex;
use std::time::Instant;

use springroom_protocol::{NewTraining, Role};
use springroom_room::gait::Trainer;
use springroom_room_testing::{Harness, first_walker, walk};

fn main() {
    let numbers: Vec<u64> = std::env::args().filter_map(|word| word.parse().ok()).collect();
    let seeds = Mutex::new(numbers.first().copied().unwrap_or(1)..=numbers.get(1).copied().unwrap_or(40));
    let next_seed = || seeds.lock().unwrap().next();
    let rows = Mutex::new(Vec::new());
    println!("walker  widths in ten cycles: untrained  trained    later  way back  seconds");
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(seed) = next_seed() {
                    let row = train(seed);
                    println!("{seed:6} {:32.2} {:8.2} {:8.2} {:9.2} {:8.1}", row[0], row[1], row[2], row[3], row[4]);
                    rows.lock().unwrap().push(row);
                }
            });
        }
    });
    let rows = rows.into_inner().unwrap();
    let column = |index: usize| {
        let mut values: Vec<f64> = rows.iter().map(|row| row[index]).collect();
        values.sort_by(f64::total_cmp);
        values
    };
    for (index, name) in ["untrained", "trained", "trained, later", "trained, on the way back"].into_iter().enumerate()
    {
        let values = column(index);
        let walking = values.iter().filter(|&&widths| widths >= 1.0).count();
        println!("{name}: {walking} of {} walk; the median goes {:.2} widths", rows.len(), values[rows.len() / 2]);
    }
    println!("the median training takes {:.1} s", column(4)[rows.len() / 2]);
}

/// How well the walker goes before training, after it, later on, and on the way back; and the seconds that it took.
fn train(seed: u64) -> [f64; 5] {
    let mut harness = Harness::new(&first_walker(seed));
    let [untrained, ..] = walk(harness.scene());
    let started = Instant::now();
    let mut trainer = Trainer::new(harness.scene(), &NewTraining::default(), Role::Edit, u64::MAX).unwrap();
    trainer.advance(u64::MAX);
    let seconds = started.elapsed().as_secs_f64();
    let builder = harness.join("Builder");
    if let Some(edit) = trainer.edit() {
        harness.command(builder, serde_json::json!(edit));
    }
    let [out, later, back] = walk(harness.scene());
    [untrained.abs(), out.abs(), later * out.signum(), -back * out.signum(), seconds]
}
