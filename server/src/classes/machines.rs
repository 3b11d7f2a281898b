//! Collecting the machines that a class has built, for a race.

use futures_util::{StreamExt, stream};
use springroom_protocol::{Code, Refusal, Scene};

use super::all_rooms::CONCURRENT_ROOMS;
use super::{Class, Classes};

impl Classes {
    /// For each room that has pupils: its label, and its machine or why it has none. A room that cannot be reached just
    /// now fails the whole, since trying again would bring its pupils in.
    pub async fn machines(
        &self,
        class: &Class,
        most_masses: usize,
    ) -> Result<Vec<(String, Result<Scene, Refusal>)>, Refusal> {
        let occupied = class.rooms.iter().filter(|room| class.occupants(room).next().is_some());
        let rooms: Vec<_> = occupied.map(|room| (class.label(room), room.clone())).collect();
        let fetch = |(label, room): (String, String)| async move {
            (label, async { self.locator.locate(&room).await?.machine(most_masses).await }.await)
        };
        let machines: Vec<_> = stream::iter(rooms).map(fetch).buffered(CONCURRENT_ROOMS).collect().await;
        let mut failures = machines.iter().filter_map(|(_, machine)| machine.as_ref().err());
        match failures.find(|refusal| refusal.code == Code::Unavailable) {
            Some(refusal) => Err(refusal.clone()),
            None => Ok(machines),
        }
    }
}
