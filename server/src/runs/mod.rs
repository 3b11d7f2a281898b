//! Running a scene outside any room, for `POST /run`, `springroom run`, clips and training.

pub mod clip;
pub mod probes;
pub mod sampling;
pub mod trainings;
