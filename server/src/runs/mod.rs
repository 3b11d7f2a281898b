//! Running a scene outside any room, for `POST /run`, `springroom run` and training.

pub mod probes;
pub mod sampling;
pub mod trainings;
