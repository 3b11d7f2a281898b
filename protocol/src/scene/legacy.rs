//! Values for the properties that scenes saved before those properties existed do not state.

use serde::Deserialize;

use super::{Settings, Tool};

/// The `autoplay` of a scene that does not state it. Such a scene waits if it says so in English, is filed as a lesson,
/// or is for building on. The readers fill this in, and nothing else looks at those words.
pub(crate) fn implied_autoplay(settings: &Settings) -> bool {
    let says_to_press_play = settings.description.to_lowercase().contains("press play");
    !(says_to_press_play || settings.group == "Lessons" || settings.tool == Tool::Construct)
}

/// The settings in a stored scene.
#[derive(Deserialize)]
pub(super) struct StoredSettings {
    autoplay: Option<bool>,
    #[serde(flatten)]
    rest: Settings,
}

impl From<StoredSettings> for Settings {
    fn from(StoredSettings { autoplay, rest }: StoredSettings) -> Self {
        Self { autoplay: autoplay.unwrap_or_else(|| implied_autoplay(&rest)), ..rest }
    }
}
