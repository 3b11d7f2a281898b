//! The kinds of object that a scene holds.
//!
//! A kind is a table of properties, declared with `properties!`, and one row here. Its deltas, its lists in JSON and in
//! files, its schema and its types in the client all follow from that row. A room's undo, locks and copying work on any
//! [`SceneObject`](super::SceneObject), and so need nothing more.
//!
//! An object refers only to kinds before its own. Kinds are added in this order, and removed in the reverse.

use super::*;

super::declare_kinds::object_kinds! {
    // (object, patch, edit of one object, variant of `Delta`, singular, plural)
    in_xspringies {
        (Mass, MassPatch, MassEdit, SetMasses, mass, masses)
        (Spring, SpringPatch, SpringEdit, SetSprings, spring, springs)
    }
    in_springroom_only {
        (Hinge, HingePatch, HingeEdit, SetHinges, hinge, hinges)
        (Skin, SkinPatch, SkinEdit, SetSkins, skin, skins)
        (Note, NotePatch, NoteEdit, SetNotes, note, notes)
        (Control, ControlPatch, ControlEdit, SetControls, control, controls)
        (Readout, ReadoutPatch, ReadoutEdit, SetReadouts, readout, readouts)
        (Course, CoursePatch, CourseEdit, SetCourses, course, courses)
        (Entrant, EntrantPatch, EntrantEdit, SetEntrants, entrant, entrants)
    }
}

impl ObjectKind {
    /// Whether it is for people to read or use. An annotation joins nothing and exerts no force.
    pub fn is_annotation(self) -> bool {
        matches!(self, Self::Note | Self::Control | Self::Readout) || self.is_of_race()
    }

    /// Whether it sets a race up. These are the annotations that the physics heeds.
    pub fn is_of_race(self) -> bool {
        matches!(self, Self::Course | Self::Entrant)
    }

    /// The most objects of this kind in a scene, where that is fewer than [`Limits`](crate::Limits) allow.
    pub fn most(self) -> Option<usize> {
        match self {
            Self::Note => Some(200),
            Self::Control | Self::Readout => Some(50),
            Self::Course => Some(1),
            Self::Entrant => Some(60),
            _ => None,
        }
    }
}
