//! `springroom demos`.

use clap::Args;
use springroom_protocol::excerpt;

use super::{CliResult, print};
use crate::gallery::Gallery;

#[derive(Args)]
pub struct Demos {
    /// The scene to print
    name: Option<String>,
}

impl Demos {
    pub fn execute(self) -> CliResult {
        let Some(name) = self.name else {
            let lines = Gallery::bundled().list().into_iter().map(|demo| format!("{:<20} {}\n", demo.name, demo.title));
            return print(lines.collect::<String>());
        };
        let unknown = || format!("there is no demo `{}`; `springroom demos` lists them", excerpt(&name));
        print(springroom_demos::get(&name).ok_or_else(unknown)?)
    }
}
