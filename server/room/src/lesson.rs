//! What a room remembers of its lesson that the scene does not show.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::replace;

use serde::{Deserialize, Serialize};
use springroom_protocol::Id;

use crate::pages::{Bookmark, PutAside};
use crate::secrecy::Secrecy;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lesson {
    /// The number of the last directive from its class that the room has carried out.
    pub directed: u64,
    /// The objects that someone under the present locks has deleted and could not make anew, each with its
    /// [`fingerprint`](crate::locks::fingerprint).
    pub deleted: BTreeMap<Id, String>,
    /// The length that was in use, over the present budget, before someone who is not a host trimmed it.
    pub overspent: Option<f64>,
    /// Whether it was someone other than a host who brought the locks in, and no host has touched them since.
    pub locks_are_own: bool,
    pub secrecy: Secrecy,
    /// The controls that someone other than a host was the last to make or change. They pass no lock.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub ungranted: BTreeSet<Id>,
    /// `None` unless its class has a lesson with pages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bookmark: Option<Bookmark>,
    /// By the page that brings each scene.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub put_aside: BTreeMap<usize, PutAside>,
}

/// Sets the field of its name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LessonChange {
    Directed(u64),
    /// `None` takes an object off the list.
    Deleted(Vec<(Id, Option<String>)>),
    Overspent(Option<f64>),
    LocksAreOwn(bool),
    Secrecy(Box<Secrecy>),
    /// Puts controls on that list, or with `false` takes them off it.
    Ungranted(Vec<(Id, bool)>),
    Bookmark(Option<Bookmark>),
    PutAside(usize, Option<PutAside>),
}

impl Lesson {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The page whose scene the room has.
    pub fn scene(&self) -> Option<usize> {
        self.bookmark?.scene
    }

    /// Returns the change that undoes `change`.
    pub fn apply(&mut self, change: LessonChange) -> LessonChange {
        match change {
            LessonChange::Directed(number) => LessonChange::Directed(replace(&mut self.directed, number)),
            LessonChange::Deleted(objects) => {
                let set = |(id, fingerprint)| match fingerprint {
                    Some(fingerprint) => (id, self.deleted.insert(id, fingerprint)),
                    None => (id, self.deleted.remove(&id)),
                };
                LessonChange::Deleted(objects.into_iter().map(set).collect())
            }
            LessonChange::Ungranted(controls) => {
                let set = |(id, is_listed)| {
                    (id, if is_listed { !self.ungranted.insert(id) } else { self.ungranted.remove(&id) })
                };
                LessonChange::Ungranted(controls.into_iter().map(set).collect())
            }
            LessonChange::Overspent(length) => LessonChange::Overspent(replace(&mut self.overspent, length)),
            LessonChange::LocksAreOwn(are) => LessonChange::LocksAreOwn(replace(&mut self.locks_are_own, are)),
            LessonChange::Secrecy(secrecy) => LessonChange::Secrecy(replace(&mut self.secrecy, *secrecy).into()),
            LessonChange::Bookmark(bookmark) => LessonChange::Bookmark(replace(&mut self.bookmark, bookmark)),
            LessonChange::PutAside(scene, Some(it)) => LessonChange::PutAside(scene, self.put_aside.insert(scene, it)),
            LessonChange::PutAside(scene, None) => LessonChange::PutAside(scene, self.put_aside.remove(&scene)),
        }
    }
}
