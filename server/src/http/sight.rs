//! How much of a moment a caller may see.

use springroom_protocol::groups::HIDEABLE;
use springroom_protocol::{Code, Refusal, Scene, When};
use springroom_room::{Moment, Room};

use super::App;
use crate::admission::Admission;
use crate::off_thread;

pub enum Sight {
    Whole(Moment),
    /// With its hidden values masked. As JSON it must go through `censor`.
    Veiled(Scene),
}

pub fn withheld() -> Refusal {
    Code::Locked.because("this scene has a hidden value, so only a host can download or copy it until that is revealed")
}

impl Sight {
    /// For a use that would give hidden values away.
    pub fn whole(self) -> Result<Moment, Refusal> {
        let Self::Whole(moment) = self else { return Err(withheld()) };
        Ok(moment)
    }
}

/// A moment may be from before a value was hidden, so there every value of a kind that is hidden now is masked too.
pub async fn look(app: &App, Admission { room, role, .. }: &Admission, when: When) -> Result<Sight, Refusal> {
    let moment = app.rooms.moment(&room.id, when).await?;
    if role.sees_hidden() {
        return Ok(Sight::Whole(moment));
    }
    let hidden_kinds = |room: &Room| {
        let secrets = room.scene().secrets();
        let kinds = HIDEABLE.into_iter().map(|(property, _)| property);
        kinds.filter(|&kind| secrets.iter().any(|secret| secret.property == kind)).collect()
    };
    let hidden_now: Vec<_> =
        if when == When::default() { Vec::new() } else { app.rooms.handle(&room.id).inspect(hidden_kinds).await? };
    if hidden_now.is_empty() && !moment.scene.hides_anything() {
        return Ok(Sight::Whole(moment));
    }
    Ok(Sight::Veiled(off_thread(move || moment.scene.masked(&hidden_now)).await))
}
