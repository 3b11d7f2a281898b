//! The kinds of object that a scene holds.
//!
//! A kind is a table of properties, declared with `properties!`, and one row here. Its deltas, its lists in JSON and in
//! files, its schema and its types in the client all follow from that row. A room's undo, locks and copying work on any
//! [`SceneObject`](super::SceneObject), and so need nothing more.
//!
//! Objects refer only to masses, so masses come first. Kinds are added in this order, and removed in the reverse.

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
    }
}
