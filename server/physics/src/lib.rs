//! A 2D mass-and-spring engine that follows XSpringies, with the parts of the classic spring sketches. It does no
//! I/O and reads no clock.
//!
//! ```
//! use springroom_physics::Simulation;
//! use springroom_protocol::{Id, Limits, xsp};
//!
//! let falling = xsp::parse("frce 0 1 10 0\nmass 1 300 500 0 0 1 1", &Limits::DEFAULT)?.scene;
//! let mut simulation = Simulation::new(falling);
//! simulation.run_for(2.0)?;
//! let y = simulation.scene().mass(Id(1)).unwrap().y;
//! assert!((y - 480.0).abs() < 1e-9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The same scene and the same edits at the same steps give the same bits on every [`Machine`]: sums have a fixed
//! order, nothing is fused, and the only functions beyond `sqrt` come from `libm`.

// The modules are in layers, from the bottom up. Each imports only from those listed before it, which
// `tests/physics/layers.rs` checks. The blank lines keep rustfmt from sorting them.

// Numbers, and the masses in arrays.
mod array;
mod energy;
mod prefetch;
mod rates;
mod vec2;
mod world;

mod bodies;
mod cholesky;
mod layout;
mod machine;

// The physics.
mod step;

mod contacts;
mod forces;
mod parts;
mod solvers;
mod stability;

mod solid;

// A scene's dense form, and what observes it.
mod engine;

mod blow_up;
mod edits;
mod measure;
mod simulation;

// Vibrations about an equilibrium.
mod modes;

#[cfg(test)]
mod tests;

pub use energy::Energy;
#[doc(hidden)]
pub use engine::HeldKeys;
pub use machine::{Instructions, Machine, NoSuchInstructions};
pub use measure::Recording;
pub use modes::{ModesProgress, modes};
pub use simulation::{Progress, Simulation};
#[doc(hidden)]
pub use simulation::{Sampling, Stop};
pub use step::Tether;

/// Rises whenever a change to the engine alters the bits of a result. Journals are stamped with it.
pub const ENGINE_VERSION: u32 = 2;
