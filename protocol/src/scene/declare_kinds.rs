//! The macro behind [`kinds`](super::kinds). It writes only what must name each kind. The logic is in ordinary code that
//! works on [`SceneObject`](super::SceneObject).

/// JSON always has the lists of XSpringies' kinds, and has those of the others only when they are not empty.
macro_rules! object_kinds {
    (in_xspringies { $($classic:tt)* } in_springroom_only { $($own:tt)* }) => {
        $crate::scene::declare_kinds::object_kinds! { @rows
            $(true [] $classic)*
            $(false [#[serde(default, skip_serializing_if = "Vec::is_empty")]] $own)*
        }
    };
    (@rows $(
        $in_xspringies:literal [$(#[$omit:meta])?]
        ($kind:ident, $patch:ident, $edit:ident, $set:ident, $one:ident, $list:ident)
    )*) => {
        use std::collections::BTreeMap;

        use $crate::scene::legacy::StoredSettings;

        /// A kind of object.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum ObjectKind {
            $($kind,)*
        }

        impl ObjectKind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// As in "mass".
            pub fn name(self) -> &'static str {
                match self { $(Self::$kind => stringify!($one),)* }
            }

            /// The name of its list in JSON, as in "masses".
            pub fn list(self) -> &'static str {
                match self { $(Self::$kind => stringify!($list),)* }
            }

            /// Whether XSpringies has it. Only such kinds fit in a [`Change`](crate::Change).
            pub fn is_in_xspringies(self) -> bool {
                match self { $(Self::$kind => $in_xspringies,)* }
            }

            /// An object of this kind with the default of every property, and 0 for its id and references.
            pub fn default_object(self) -> Box<dyn SceneObject> {
                match self { $(Self::$kind => Box::new($kind::default()),)* }
            }

            /// The name of its type in Rust, TypeScript and OpenAPI, as in "Mass".
            pub(crate) fn type_name(self) -> &'static str {
                match self { $(Self::$kind => stringify!($kind),)* }
            }

            /// Shows `visitor` the patch type of each kind.
            #[cfg(feature = "typescript")]
            pub(crate) fn visit_patch_types(visitor: &mut impl ts_rs::TypeVisitor) {
                $(visitor.visit::<$patch>();)*
            }
        }

        $(
            impl SceneObject for $kind {
                fn kind(&self) -> ObjectKind {
                    ObjectKind::$kind
                }

                fn copy_into(&self, objects: &mut Objects) {
                    objects.$list.push(self.clone());
                }
            }

            $crate::scene::schema::schemas! { $kind, $patch }

            #[doc = concat!(" New values for one ", stringify!($one), ".")]
            #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
            #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
            pub struct $edit {
                pub id: Id,
                #[serde(flatten)]
                pub patch: $patch,
            }

            impl FromIterator<(Id, $patch)> for Delta {
                fn from_iter<I: IntoIterator<Item = (Id, $patch)>>(edits: I) -> Self {
                    Self::$set { $list: edits.into_iter().map(|(id, patch)| $edit { id, patch }).collect() }
                }
            }
        )*

        /// Objects of any kinds, in a list for each.
        #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        #[non_exhaustive]
        pub struct Objects {
            $($(#[$omit])? pub $list: Vec<$kind>,)*
        }

        impl Objects {
            /// Kind after kind.
            pub fn iter(&self) -> impl Iterator<Item = &dyn SceneObject> + Clone {
                std::iter::empty()$(.chain(self.$list.iter().map(|object| object as &dyn SceneObject)))*
            }

            pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut dyn SceneObject> {
                std::iter::empty()$(.chain(self.$list.iter_mut().map(|object| object as &mut dyn SceneObject)))*
            }
        }

        /// The ids of objects of any kinds, in a list for each.
        #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        #[non_exhaustive]
        pub struct ObjectIds {
            $($(#[$omit])? pub $list: Vec<Id>,)*
        }

        impl ObjectIds {
            pub fn of_kind(&self, kind: ObjectKind) -> &[Id] {
                match kind { $(ObjectKind::$kind => &self.$list,)* }
            }

            pub fn push(&mut self, kind: ObjectKind, id: Id) {
                match kind { $(ObjectKind::$kind => self.$list.push(id),)* }
            }
        }

        /// One edit of a scene, with every value resolved. The journal and undo hold these. It is the general form of
        /// [`Change`](crate::Change), and has the same JSON where that has any.
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        #[serde(tag = "type", rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Delta {
            Add(Objects),
            /// Lists every object that goes, also those that go with what they refer to.
            Remove(ObjectIds),
            $($set { $list: Vec<$edit> },)*
            SetSettings { settings: Box<SettingsPatch> },
        }

        impl Delta {
            /// Names objects of one kind, and sets none of their properties yet.
            pub(super) fn empty_patches(kind: ObjectKind, ids: &[Id]) -> Self {
                match kind {
                    $(ObjectKind::$kind => ids.iter().map(|&id| (id, $patch::default())).collect(),)*
                }
            }

            /// The kind of object whose properties it sets, if it sets any object's.
            pub fn patched_kind(&self) -> Option<ObjectKind> {
                match self {
                    $(Self::$set { .. } => Some(ObjectKind::$kind),)*
                    _ => None,
                }
            }

            /// Each object whose properties it sets, with the new values.
            pub fn patches(&self) -> Box<dyn ExactSizeIterator<Item = (Id, &dyn PropertyValues)> + '_> {
                match self {
                    $(Self::$set { $list } => Box::new($list.iter().map(|edit| (edit.id, &edit.patch as _))),)*
                    _ => Box::new(std::iter::empty()),
                }
            }

            /// Lets `keep` alter each object's new values, and drops those for which it returns false.
            pub fn retain_patches(&mut self, mut keep: impl FnMut(Id, &mut dyn PropertyValues) -> bool) {
                match self {
                    $(Self::$set { $list } => $list.retain_mut(|edit| keep(edit.id, &mut edit.patch)),)*
                    _ => {}
                }
            }
        }

        impl Scene {
            $(
                #[doc = concat!("The ", stringify!($list), ", in the order of their ids.")]
                pub fn $list(&self) -> impl ExactSizeIterator<Item = &$kind> + DoubleEndedIterator + Clone {
                    self.objects.$list.values()
                }

                pub fn $one(&self, id: Id) -> Option<&$kind> {
                    self.objects.$list.get(&id)
                }
            )*

            /// The number of objects of one kind.
            pub fn count(&self, kind: ObjectKind) -> usize {
                match kind { $(ObjectKind::$kind => self.objects.$list.len(),)* }
            }

            /// One delta for each kind, which gives the objects that are in both scenes the values that `other` has.
            pub fn patches_towards(&self, other: &Self) -> Vec<Delta> {
                vec![$(
                    other
                        .$list()
                        .filter_map(|new| Some((new.id, $patch::between(self.$one(new.id).filter(|&old| old != new)?, new))))
                        .collect(),
                )*]
            }
        }

        /// A scene's objects, by kind and id. It checks nothing: that is [`Scene`]'s job.
        #[derive(Debug, Clone, Default, PartialEq)]
        pub(super) struct Collections {
            $(pub $list: BTreeMap<Id, $kind>,)*
        }

        impl Collections {
            pub fn len(&self) -> usize {
                0 $(+ self.$list.len())*
            }

            pub fn last_id(&self) -> Option<Id> {
                None$(.max(self.$list.keys().next_back().copied()))*
            }

            pub fn get(&self, id: Id) -> Option<&dyn SceneObject> {
                None$(.or_else(|| self.$list.get(&id).map(|object| object as &dyn SceneObject)))*
            }

            pub fn iter(&self) -> impl Iterator<Item = &dyn SceneObject> + Clone {
                std::iter::empty()$(.chain(self.$list.values().map(|object| object as &dyn SceneObject)))*
            }

            pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut dyn SceneObject> {
                std::iter::empty()$(.chain(self.$list.values_mut().map(|object| object as &mut dyn SceneObject)))*
            }

            pub fn insert(&mut self, objects: &Objects) {
                $(self.$list.extend(objects.$list.iter().map(|object| (object.id(), object.clone())));)*
            }

            pub fn remove(&mut self, ids: &ObjectIds) -> Objects {
                Objects { $($list: ids.$list.iter().filter_map(|id| self.$list.remove(id)).collect(),)* }
            }

            /// Applies the patches of `delta`, and returns those that undo them. `None` if it patches no kind.
            pub fn patch(&mut self, delta: &Delta) -> Option<Delta> {
                match delta {
                    $(Delta::$set { $list } => {
                        let apply = |edit: &$edit| Some((edit.id, edit.patch.apply(self.$list.get_mut(&edit.id)?)));
                        Some($list.iter().filter_map(apply).collect())
                    })*
                    _ => None,
                }
            }

            /// Writes the lists as fields of the scene's own JSON object.
            pub fn serialize_into<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
                $(if $in_xspringies || !self.$list.is_empty() {
                    map.serialize_entry(stringify!($list), &self.$list.values().collect::<Vec<_>>())?;
                })*
                Ok(())
            }
        }

        /// A scene as JSON has it. The lists are fields of their own, since serde would buffer a flattened [`Objects`].
        #[derive(Deserialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        pub(super) struct UncheckedScene {
            #[cfg_attr(feature = "typescript", ts(as = "Settings"))]
            settings: StoredSettings,
            $($(#[$omit])? $list: Vec<$kind>,)*
            #[serde(default)]
            #[cfg_attr(feature = "typescript", ts(skip))]
            warm_starts: Vec<WarmStart>,
        }

        impl UncheckedScene {
            pub fn into_parts(self) -> (Settings, Objects, Vec<WarmStart>) {
                (self.settings.into(), Objects { $($list: self.$list,)* }, self.warm_starts)
            }
        }
    };
}
pub(super) use object_kinds;
