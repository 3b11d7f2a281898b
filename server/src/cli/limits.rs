//! The limits, as flags.

use clap::Args;
use springroom_protocol::Limits;

use crate::config::Config;
use crate::store::StorageLimits;

const DEFAULT: Limits = Limits::DEFAULT;

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct SceneLimits {
    /// Masses in a scene
    #[arg(long, env = "SPRINGROOM_MAX_MASSES", value_name = "N", default_value_t = DEFAULT.masses)]
    max_masses: usize,
    /// Springs in a scene
    #[arg(long, env = "SPRINGROOM_MAX_LINKS", value_name = "N", default_value_t = DEFAULT.links)]
    max_links: usize,
    /// Bytes in a scene after unzipping, or in any other request's body
    #[arg(long, env = "SPRINGROOM_MAX_SCENE_BYTES", value_name = "N", default_value_t = DEFAULT.scene_bytes)]
    max_scene_bytes: usize,
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct ServerLimits {
    #[command(flatten)]
    scene: SceneLimits,
    /// Bytes in a socket message
    #[arg(long, env = "SPRINGROOM_MAX_MESSAGE_BYTES", value_name = "N", default_value_t = DEFAULT.message_bytes)]
    max_message_bytes: usize,
    /// Members in a room at once
    #[arg(long, env = "SPRINGROOM_MAX_MEMBERS", value_name = "N", default_value_t = DEFAULT.members)]
    max_members: usize,
    /// Commands a second from one member, or requests in one role to one room
    #[arg(long, env = "SPRINGROOM_MAX_COMMAND_RATE", value_name = "N", default_value_t = DEFAULT.command_rate,
          value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
    max_command_rate: u32,
    /// Characters in a member's name
    #[arg(long, env = "SPRINGROOM_MAX_NAME_LENGTH", value_name = "N", default_value_t = DEFAULT.name_length)]
    max_name_length: usize,
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct SpaceLimits {
    /// Bytes in the database. Nothing new is made beyond nine tenths of this, and no edit beyond all of it
    #[arg(long, env = "SPRINGROOM_MAX_STORED_BYTES", value_name = "N", default_value_t = StorageLimits::DEFAULT.total)]
    max_stored_bytes: u64,
    /// Bytes in the library
    #[arg(long, env = "SPRINGROOM_MAX_LIBRARY_BYTES", value_name = "N", default_value_t = StorageLimits::DEFAULT.library)]
    max_library_bytes: u64,
    /// Bytes in one room's named versions
    #[arg(long, env = "SPRINGROOM_MAX_VERSION_BYTES", value_name = "N", default_value_t = StorageLimits::DEFAULT.versions)]
    max_version_bytes: u64,
    /// Bytes of new rooms, classes, versions and library scenes a minute from one address
    #[arg(long, env = "SPRINGROOM_MAX_NEW_BYTES", value_name = "N", default_value_t = StorageLimits::DEFAULT.new)]
    max_new_bytes: u64,
    /// Bytes of temporary files in which long answers wait for their clients
    #[arg(long, env = "SPRINGROOM_MAX_DOWNLOAD_DISK", value_name = "N", default_value_t = Config::DEFAULT.download_disk)]
    max_download_disk: u64,
    /// Bytes of memory in which they wait when the disk cannot take them
    #[arg(long, env = "SPRINGROOM_MAX_DOWNLOAD_MEMORY", value_name = "N", default_value_t = Config::DEFAULT.download_memory)]
    max_download_memory: u64,
}

impl SpaceLimits {
    pub fn added_to(&self, config: Config) -> Config {
        let storage = StorageLimits {
            total: self.max_stored_bytes,
            library: self.max_library_bytes,
            versions: self.max_version_bytes,
            new: self.max_new_bytes,
            ..StorageLimits::DEFAULT
        };
        Config { storage, download_disk: self.max_download_disk, download_memory: self.max_download_memory, ..config }
    }
}

impl From<&SceneLimits> for Limits {
    fn from(flags: &SceneLimits) -> Self {
        Self { masses: flags.max_masses, links: flags.max_links, scene_bytes: flags.max_scene_bytes, ..DEFAULT }
    }
}

impl From<&ServerLimits> for Limits {
    fn from(flags: &ServerLimits) -> Self {
        Self {
            message_bytes: flags.max_message_bytes,
            members: flags.max_members,
            command_rate: flags.max_command_rate,
            name_length: flags.max_name_length,
            ..(&flags.scene).into()
        }
    }
}
