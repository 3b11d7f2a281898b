//! Running a scene outside any room, for `POST /run` and `springroom run`.

pub mod probes;
pub mod sampling;
