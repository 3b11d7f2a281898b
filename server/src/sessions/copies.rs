//! A visitor's session in a copy of a scene that is theirs alone.

use std::net::IpAddr;
use std::sync::Arc;

use springroom_protocol::{Code, Refusal, Scene, When};

use super::Sessions;
use crate::library::{lookup_name, no_such_scene};
use crate::rooms::{CopyPermit, RoomHandle};
use crate::runtime::off_thread;

/// What a copy is made from.
pub enum Original {
    Library(String),
    Demo(String),
    /// The start of a room that runs on this node. It takes a key.
    Room(String),
}

impl Sessions {
    pub(super) async fn start_copy(
        &self,
        original: Original,
        key: &str,
        visitor: IpAddr,
    ) -> Result<RoomHandle, Refusal> {
        if let Original::Room(room) = &original
            && self.authorizer.admit_to_room(room, key).await?.is_pupil()
        {
            // It would be a way round a freeze, and round the rights that the teacher has given.
            return Err(Code::Forbidden.because("in a class, pupils play in their own rooms"));
        }
        let mut permit = self.rooms.copies().admit(visitor)?;
        let scene = self.read_original(original, &mut permit).await?;
        self.rooms.start_copy(scene, permit).await
    }

    /// The `permit` is sized as soon as the size is known, which for the library is before the scene is decoded.
    async fn read_original(&self, original: Original, permit: &mut CopyPermit) -> Result<Arc<Scene>, Refusal> {
        match original {
            Original::Demo(name) => self.gallery.scene(&name).await,
            Original::Library(name) => {
                let latest = self.library.latest(lookup_name(&name)?).await?.ok_or_else(|| no_such_scene(&name))?.scene;
                permit.resize((latest.masses + latest.springs) as usize)?;
                Ok(self.library.open(&name, None).await?.1)
            }
            Original::Room(room) => {
                let (moment, _turn) = self.rooms.read_moment(&room, When::default()).await?;
                permit.resize(moment.scene.size())?;
                let limits = self.config.limits;
                Ok(off_thread(move || moment.into_start(limits)).await.into())
            }
        }
    }
}
