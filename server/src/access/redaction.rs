//! How much of a moment a caller may see.

use std::sync::Arc;

use springroom_protocol::groups::HIDEABLE;
use springroom_protocol::{Code, Refusal, Scene, When};
use springroom_room::{Moment, Room};

use super::Admission;
use crate::rooms::Rooms;
use crate::runtime::off_thread;

pub enum SceneView {
    Full(Moment),
    /// With its hidden values masked. As JSON it must go through `censor`.
    Redacted(Scene),
}

pub fn withheld() -> Refusal {
    Code::Locked.because("this scene has a hidden value, so only a host can download or copy it until that is revealed")
}

impl SceneView {
    /// For a use that would give hidden values away.
    pub fn full(self) -> Result<Moment, Refusal> {
        let Self::Full(moment) = self else { return Err(withheld()) };
        Ok(moment)
    }
}

/// A moment may be from before a value was hidden, so there every value of a kind that is hidden now is masked too.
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
        let secrets = room.scene().secrets();
        let kinds = HIDEABLE.into_iter().map(|(property, _)| property);
        kinds.filter(|&kind| secrets.iter().any(|secret| secret.property == kind)).collect()
    };
    let hidden_now: Vec<_> =
        if when == When::default() { Vec::new() } else { rooms.handle(&room.id).inspect(hidden_kinds).await? };
    if hidden_now.is_empty() && !moment.scene.hides_anything() {
        return Ok(SceneView::Full(moment));
    }
    Ok(SceneView::Redacted(off_thread(move || moment.scene.masked(&hidden_now)).await))
}
