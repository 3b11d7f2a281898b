//! Redacting hidden values from the scenes that HTTP routes return.

use std::collections::BTreeSet;
use std::sync::Arc;

use springroom_protocol::{Code, Refusal, Scene, When};
use springroom_room::{Moment, Room};

use super::Admission;
use crate::rooms::Rooms;
use crate::runtime::off_thread;

pub enum SceneView {
    Full(Moment),
    /// The scene with its hidden values masked. To send it as JSON, pass it through `censor`.
    Redacted(Scene),
}

pub fn withheld() -> Refusal {
    Code::Locked.because("this scene has a hidden value, so only a host can download or copy it until that is revealed")
}

impl SceneView {
    /// The unredacted moment, for uses that would reveal hidden values, such as a fork or a run.
    pub fn full(self) -> Result<Moment, Refusal> {
        let Self::Full(moment) = self else { return Err(withheld()) };
        Ok(moment)
    }
}

/// A moment of a room as the caller may see it. The moment may be from before a value was hidden, so in the past every
/// value of a property that is hidden now is masked too.
pub async fn view_scene(
    rooms: &Arc<Rooms>,
    Admission { room, role, .. }: &Admission,
    when: When,
) -> Result<SceneView, Refusal> {
    let moment = rooms.moment(&room.id, when).await?;
    if role.sees_hidden() {
        return Ok(SceneView::Full(moment));
    }
    let hidden_kinds = |room: &Room| {
        let properties: BTreeSet<_> = room.scene().secrets().iter().map(|secret| secret.property).collect();
        properties.into_iter().collect()
    };
    let hidden_now: Vec<_> =
        if when == When::default() { Vec::new() } else { rooms.handle(&room.id).inspect(hidden_kinds).await? };
    if hidden_now.is_empty() && !moment.scene.hides_anything() {
        return Ok(SceneView::Full(moment));
    }
    Ok(SceneView::Redacted(off_thread(move || moment.scene.masked(&hidden_now)).await))
}
