//! What a key allows in a room.

use springroom_protocol::{Code, Refusal, Role};

use crate::app::App;
use crate::classes::{Enrolment, Person};
use crate::secret;
use crate::store::RoomRecord;

pub struct Admission {
    pub room: RoomRecord,
    pub role: Role,
    /// For a key of the room's class, rather than one of the room's own.
    pub enrolment: Option<Enrolment>,
}

impl Admission {
    pub fn is_pupil(&self) -> bool {
        self.enrolment.as_ref().is_some_and(|enrolment| enrolment.person != Person::Teacher)
    }
}

pub fn wrong_key() -> Refusal {
    Code::BadKey
        .because("that is not a key to this room, or no longer; check that the link is whole, or ask for a new one")
}

impl App {
    pub async fn admit(&self, room: &str, key: &str) -> Result<Admission, Refusal> {
        self.expiry.entering(room, self.check_key(room, key)).await
    }

    async fn check_key(&self, room: &str, key: &str) -> Result<Admission, Refusal> {
        let room = self.rooms.find(room).await?;
        if let Some(role) = secret::role(&room.keys, key) {
            return Ok(Admission { room, role, enrolment: None });
        }
        let enrolment = self.classes.enrol(room.class.as_deref().ok_or_else(wrong_key)?, key).await?;
        let role = enrolment.class()?.standing(enrolment.person, &room.id)?.role;
        Ok(Admission { room, role, enrolment: Some(enrolment) })
    }
}
