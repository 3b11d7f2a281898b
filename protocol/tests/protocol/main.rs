mod annotations;
mod compact;
mod frames;
mod lessons;
mod scenes;
mod wire;
mod xsp_reading;
mod xsp_round_trip;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run. `PROPTEST_CASES` asks for more.
fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1991), failure_persistence: None, ..Config::default() }
}
