//! The flags for play pages and their copies of scenes.

use clap::{Args, value_parser};

use crate::config::{BadOrigin, Config, CopyLimits, Origin};

const DEFAULT: CopyLimits = CopyLimits::DEFAULT;

#[derive(Args)]
#[command(next_help_heading = "Play pages")]
pub struct PlayFlags {
    /// The only web sites that may frame play pages, or `none` [default: any]
    #[arg(long, env = "SPRINGROOM_ALLOW_EMBED", value_name = "URL", value_delimiter = ',', value_parser = embedder)]
    allow_embed: Vec<Embedder>,
    /// Visitors' copies of scenes at once
    #[arg(long, env = "SPRINGROOM_MAX_COPIES", value_name = "N", default_value_t = DEFAULT.total)]
    max_copies: usize,
    /// Copies at once for one address
    #[arg(long, env = "SPRINGROOM_MAX_COPIES_PER_ADDRESS", value_name = "N", default_value_t = DEFAULT.per_address)]
    max_copies_per_address: usize,
    /// Masses, links and other objects in one copy
    #[arg(long, env = "SPRINGROOM_MAX_COPY_OBJECTS", value_name = "N", default_value_t = DEFAULT.objects)]
    max_copy_objects: usize,
    /// Objects in all copies together
    #[arg(long, env = "SPRINGROOM_MAX_COPIED_OBJECTS", value_name = "N", default_value_t = DEFAULT.total_objects)]
    max_copied_objects: usize,
    /// The part of the processor that all copies may take together
    #[arg(long, env = "SPRINGROOM_MAX_COPY_CPU", value_name = "PERCENT", default_value_t = DEFAULT.cpu_percent,
          value_parser = value_parser!(u8).range(1..=100))]
    max_copy_cpu: u8,
}

/// A web site, or nothing for `none`.
#[derive(Clone)]
struct Embedder(Option<Origin>);

fn embedder(text: &str) -> Result<Embedder, BadOrigin> {
    Ok(Embedder(if text == "none" { None } else { Some(text.parse()?) }))
}

impl PlayFlags {
    pub fn added_to(&self, config: Config) -> Config {
        let copies = CopyLimits {
            total: self.max_copies,
            per_address: self.max_copies_per_address,
            objects: self.max_copy_objects,
            total_objects: self.max_copied_objects,
            cpu_percent: self.max_copy_cpu,
        };
        let listed = self.allow_embed.iter().filter_map(|Embedder(origin)| origin.clone()).collect();
        Config { copies, embedders: (!self.allow_embed.is_empty()).then_some(listed), ..config }
    }
}
