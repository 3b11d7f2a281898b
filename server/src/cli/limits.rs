//! The limits, as flags.

use clap::Args;
use springroom_protocol::Limits;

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
