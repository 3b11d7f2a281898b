//! Objects' names, and finding an object by its name.

use std::collections::HashMap;

use super::{Id, ObjectKind, Scene, SceneObject, Value, excerpt};
use crate::{Code, Refusal, Target};

/// How many of the objects that share a name a refusal lists.
const MOST_LISTED: usize = 5;

impl dyn SceneObject + '_ {
    /// Its name, unless that is blank.
    pub fn name(&self) -> Option<String> {
        match self.has_parts().then(|| self.value_of("name"))?? {
            Value::Text(name) if !name.trim().is_empty() => Some(name.trim().to_owned()),
            _ => None,
        }
    }

    /// What a message calls it: its name in quotes, or else as in `mass 5`.
    pub fn label(&self) -> String {
        self.name().map_or_else(|| format!("{} {}", self.kind().name(), self.id()), |name| format!("\"{name}\""))
    }
}

/// A scene's named objects, by kind and name.
#[derive(Debug, Clone)]
pub struct Names(HashMap<(ObjectKind, String), Vec<Id>>);

impl Names {
    pub fn of(scene: &Scene) -> Self {
        let mut names = HashMap::<_, Vec<_>>::new();
        for object in scene.objects_with_parts() {
            if let Some(name) = object.name() {
                names.entry((object.kind(), name)).or_default().push(object.id());
            }
        }
        Self(names)
    }

    /// The id that `target` is, or that of the only object of `kind` with that name.
    pub fn find(&self, kind: ObjectKind, target: &Target) -> Result<Id, Refusal> {
        let name = match target {
            &Target::Number(id @ 0..) => return Ok(Id(id.cast_unsigned())),
            Target::Number(id) => return Err(Code::BadRequest.because(format!("{id} is not an id"))),
            Target::Name(name) => name.trim(),
        };
        let shown = excerpt(name);
        match self.0.get(&(kind, name.to_owned())).map_or(&[][..], Vec::as_slice) {
            [] => Err(Code::NoSuchObject.because(format!("the scene has no {} named `{shown}`", kind.name()))),
            &[id] => Ok(id),
            ids => {
                let listed: Vec<_> = ids.iter().take(MOST_LISTED).map(Id::to_string).collect();
                let (count, kinds, listed) = (ids.len(), kind.list(), listed.join(", "));
                let more = if count > MOST_LISTED { ", …" } else { "" };
                Err(Code::BadRequest
                    .because(format!("{count} {kinds} are named `{shown}`; give one of their ids ({listed}{more})")))
            }
        }
    }
}
