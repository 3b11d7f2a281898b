//! Rapier beside Springroom, on the same scenes, in f64 on one thread.
//!
//! `cargo run --release --manifest-path tests/bench/rapier/Cargo.toml [cloth] [pile]`

mod cloth;
mod pile;
#[path = "../../../../server/physics/benches/support/mod.rs"]
mod support;

use support::timing::wanted;

fn main() {
    if wanted("cloth") {
        cloth::compare();
        println!();
    }
    if wanted("pile") {
        pile::compare();
    }
}
