//! The limits that a server sets on rooms and their members.

use serde::{Deserialize, Serialize};

use crate::{Code, ObjectKind, Objects, Refusal, Scene};

/// What a server allows. Each is a setting, and a refusal names the setting.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Limits {
    /// Masses in a room.
    pub masses: usize,
    /// Springs, and all other objects that join masses, in a room.
    pub links: usize,
    /// Bytes in a scene, after unzipping, or in the body of any other request. Unless this is below its default, the
    /// download of a room that is within the two limits above may be longer.
    pub scene_bytes: usize,
    /// Bytes in a socket message.
    pub message_bytes: usize,
    /// Members in a room at once.
    pub members: usize,
    /// Commands a second from one member, or requests a second in one role to one room.
    pub command_rate: u32,
    /// Characters in a member's name.
    pub name_length: usize,
    /// Makes literals end in `..`, so that fields can be added.
    #[doc(hidden)]
    #[serde(skip)]
    pub __more: (),
}

impl Limits {
    pub const DEFAULT: Self = Self {
        masses: 100_000,
        links: 400_000,
        scene_bytes: 64 << 20,
        message_bytes: 1 << 20,
        members: 1000,
        command_rate: 1000,
        name_length: 40,
        __more: (),
    };

    /// Checks that a room may hold so many masses and springs.
    pub fn check_size(&self, masses: usize, springs: usize) -> Result<(), Refusal> {
        let (most, what, flag) = match (masses > self.masses, springs > self.links) {
            (true, _) => (self.masses, "masses", "--max-masses"),
            (_, true) => (self.links, "springs", "--max-links"),
            _ => return Ok(()),
        };
        Err(Code::Limit.because(format!("a scene may hold at most {most} {what} ({flag})")))
    }

    /// Checks `count` against [`ObjectKind::most`].
    pub(crate) fn check_count(kind: ObjectKind, count: usize) -> Result<(), Refusal> {
        match kind.most().filter(|&most| count > most) {
            Some(1) => Err(Code::Limit.because(format!("a scene may hold only one {}", kind.name()))),
            Some(most) => Err(Code::Limit.because(format!("a scene may hold at most {most} {}", kind.list()))),
            None => Ok(()),
        }
    }

    /// Checks that a room may hold `scene`.
    pub fn check_scene(&self, scene: &Scene) -> Result<(), Refusal> {
        self.check_addition(scene, &Objects::default())
    }

    /// Checks that a room may hold `scene` with `added` in it.
    pub fn check_addition(&self, scene: &Scene, added: &Objects) -> Result<(), Refusal> {
        for &kind in ObjectKind::ALL.iter().filter(|kind| kind.most().is_some()) {
            Self::check_count(kind, scene.count(kind) + added.iter().filter(|object| object.kind() == kind).count())?;
        }
        let masses = scene.masses().len() + added.masses.len();
        // An object counts as one link for every two masses that it refers to, so a long ring counts for many.
        let references =
            scene.reference_count() + added.iter().map(|object| object.references().count()).sum::<usize>();
        self.check_size(masses, (scene.size() + added.len() - masses).max(references / 2))
    }

    /// `name` as one trimmed line, without the characters that would reorder the text around it.
    #[doc(hidden)]
    pub fn tidy_name(&self, name: &str) -> Result<String, Refusal> {
        let (name, most) = (one_line(name), self.name_length);
        if name.chars().count() > most {
            return Err(Code::Limit.because(format!("a name may have at most {most} characters (--max-name-length)")));
        }
        Ok(name)
    }

    /// The refusal of a scene that is longer than [`Self::scene_bytes`].
    #[doc(hidden)]
    pub fn scene_too_long(&self) -> Refusal {
        let most = self.scene_bytes;
        Code::Limit.because(format!(
            "a scene or request may be at most {most} bytes long, after unzipping (--max-scene-bytes)"
        ))
    }

    /// The refusal of a message that is longer than [`Self::message_bytes`].
    #[doc(hidden)]
    pub fn message_too_long(&self) -> Refusal {
        Code::Limit.because(format!("a message may be at most {} bytes long (--max-message-bytes)", self.message_bytes))
    }
}

/// `text` as one trimmed line, without the characters that would reorder the text around it.
#[doc(hidden)]
pub fn one_line(text: &str) -> String {
    let unfit = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(unfit, " ").split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}
