//! A room's place in its class's lesson, and the work that it has put aside on other pages.
//!
//! A scene goes by the number of the page that brings it. Work that is put aside is stored apart from the room, so that
//! checkpoints hold one scene however long the lesson is. The driver reads it back, and sends it with the [`Turn`].

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use springroom_protocol::{Id, Scene, SceneError};

use crate::directive::Directive;
use crate::stored::Moment;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bookmark {
    pub page: usize,
    /// The page whose scene the room has, or `None` while it has one that was handed out.
    pub scene: Option<usize>,
    /// When the room came to the page, in milliseconds since 1970.
    pub since: i64,
}

impl Bookmark {
    /// The page, unless the lesson is set aside.
    pub fn open_page(self) -> Option<usize> {
        self.scene.map(|_| self.page)
    }
}

/// What a room itself remembers of work that it has put aside.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PutAside {
    /// That of the [`PageWork`].
    pub stamp: u64,
    /// The properties of which it hides a value. They stay masked in that scene's past.
    pub hidden: BTreeSet<String>,
}

/// One of a lesson's scenes as a room has it, with all that the room remembers of it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct PageWork {
    pub(crate) moment: Moment,
    pub(crate) saved_state: Option<Arc<Scene>>,
    pub(crate) saved_in: u64,
    pub(crate) deleted: BTreeMap<Id, String>,
    pub(crate) ungranted: BTreeSet<Id>,
    pub(crate) overspent: Option<f64>,
    pub(crate) locks_are_own: bool,
    /// The number of the last directive that has reached it.
    pub(crate) directed: u64,
    /// The moment on the room's timeline at which it was put aside, or `None` for a scene that the room has not had.
    pub(crate) stamp: Option<u64>,
}

impl From<Scene> for PageWork {
    /// A scene as the lesson gives it.
    fn from(scene: Scene) -> Self {
        Self { moment: scene.into(), ..Self::default() }
    }
}

impl PageWork {
    pub fn scene(&self) -> &Scene {
        &self.moment.scene
    }

    pub fn into_scene(self) -> Scene {
        self.moment.scene
    }

    /// Whether whatever it hides was brought in by a pupil, who replaced the scene.
    pub fn has_own_locks(&self) -> bool {
        self.locks_are_own
    }

    /// Applies those of the numbered `directives` about hidden values that have not reached it.
    pub fn catch_up(&mut self, directives: impl IntoIterator<Item = (u64, Directive)>) -> Result<(), SceneError> {
        for (_, directive) in directives.into_iter().filter(|&(number, _)| number > self.directed) {
            for change in directive.changes_to_secrets(&self.moment.scene) {
                self.moment.scene.apply_delta(&change)?;
            }
        }
        Ok(())
    }
}

/// Takes a room to a page. It is worked out from what is stored, so a room that has moved on refuses it as stale.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Turn {
    pub page: usize,
    /// The page whose scene is in force there.
    pub scene: usize,
    /// That scene, unless the room is known to have it.
    pub work: Option<Arc<PageWork>>,
}
