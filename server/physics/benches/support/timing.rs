//! Times jobs in turns, so that a noisy machine slows them all alike.

use std::time::{Duration, Instant};

const ROUNDS: usize = 15;
/// A job is repeated for at least this long in each round.
const SHORTEST_TURN: Duration = Duration::from_millis(20);

/// Does some work, and returns how many units of it that was.
pub type Job<'a> = Box<dyn FnMut() -> u64 + 'a>;

/// For each job, the nanoseconds that a unit took: the lower quartile of the rounds, since noise only ever adds.
pub fn race(mut jobs: Vec<Job>) -> Vec<f64> {
    let mut times = vec![Vec::new(); jobs.len()];
    // The first round warms up.
    for _ in 0..=ROUNDS {
        for (job, times) in jobs.iter_mut().zip(&mut times) {
            let (began, mut units) = (Instant::now(), 0);
            while began.elapsed() < SHORTEST_TURN {
                units += job();
            }
            times.push(began.elapsed().as_nanos() as f64 / units as f64);
        }
    }
    let quartile = |times: &mut Vec<f64>| *times[1..].select_nth_unstable_by(ROUNDS / 4, f64::total_cmp).1;
    times.iter_mut().map(quartile).collect()
}

/// Whether the row `name` is to run: any words on the command line pick the rows that contain one of them.
pub fn wanted(name: &str) -> bool {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    words.is_empty() || words.iter().any(|word| name.contains(word))
}
