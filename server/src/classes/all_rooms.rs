//! What a teacher does to all of a class's rooms at once.

use std::sync::Arc;

use futures_util::{FutureExt, StreamExt, stream};
use springroom_protocol::{Batch, Code, Command, Glance, HiddenChange, Refusal, Replace, Role, RulesPatch, Scene, xsp};
use springroom_room::{Operation, Request};

use super::hidden_values::HiddenValues;
use super::{Class, Classes, Enrolment, Person, alias};
use crate::runtime::off_thread;
use crate::store::Payer;

/// How many rooms are worked on concurrently.
const CONCURRENT_ROOMS: usize = 8;

/// The results of `work`, in the order of the rooms. A slow room holds up none of the others.
async fn each_room<F: Future>(class: &Class, work: impl Fn(String) -> F) -> Vec<F::Output> {
    let numbered = |(number, room)| work(room).map(move |result| (number, result));
    let mut results: Vec<_> =
        stream::iter(class.rooms.clone()).enumerate().map(numbered).buffer_unordered(CONCURRENT_ROOMS).collect().await;
    results.sort_by_key(|&(number, _)| number);
    results.into_iter().map(|(_, result)| result).collect()
}

impl Classes {
    /// Gives a room a command as the teacher's edit.
    async fn send_command(&self, class: &Class, room: &str, command: Command) -> Result<(), Refusal> {
        let token = class.key.clone();
        let name = alias(Person::Teacher);
        let operation = Operation::Command(command);
        let request =
            Request { role: Role::Host, token, name, person: Some(Person::Teacher), idempotency_key: None, operation };
        self.locator.locate(room).await?.request(request).await.map(drop)
    }

    /// Does `work` in every room. A failure in one does not stop the others, and the refusal names the first that
    /// failed.
    async fn in_every_room<F>(&self, class: &Class, work: impl Fn(String) -> F) -> Result<(), Refusal>
    where
        F: Future<Output = Result<(), Refusal>>,
    {
        let results = each_room(class, work).await;
        let failed = class.rooms.iter().zip(results).filter_map(|(room, result)| Some((room, result.err()?)));
        let failed: Vec<_> = failed.filter(|(_, refusal)| refusal.code != Code::NotFound).collect();
        let Some((room, Refusal { code, message })) = failed.first() else { return Ok(()) };
        let count = failed.len();
        let total = class.rooms.len();
        let label = class.label(room);
        Err(code.because(format!("{count} of {total} rooms were left as they were; the first, {label}: {message}")))
    }

    pub async fn set_rules(&self, teacher: &Enrolment, patch: &RulesPatch) -> Result<Arc<Class>, Refusal> {
        let class = self.update(teacher, |class| class.set_rules(patch)).await?;
        if patch.frozen == Some(true) {
            self.in_every_room(&class, async |room| self.send_command(&class, &room, Command::Pause).await).await?;
        }
        Ok(class)
    }

    /// Gives every room `scene`, after keeping what it has as a named version.
    pub async fn hand_out(&self, teacher: &Enrolment, scene: Scene) -> Result<Arc<Class>, Refusal> {
        let scene = Arc::new(scene);
        let (class, ()) = self.change(&teacher.cached, Some(scene.clone()), |_| Ok(())).await?;
        let name = if class.title.is_empty() { "Before a new scene".into() } else { format!("Before {}", class.title) };
        let text = off_thread(move || xsp::write(&scene)).await;
        let hand_out = async |room: String| {
            self.rooms
                .name_version(&room, &name, self.locator.locate(&room).await?.present().await?, Payer(None))
                .await?;
            self.send_command(&class, &room, Command::Replace(Replace { xsp: text.clone() })).await
        };
        self.in_every_room(&class, hand_out).await?;
        Ok(class)
    }

    pub async fn change_hidden(&self, teacher: &Enrolment, change: &HiddenChange) -> Result<Arc<Class>, Refusal> {
        let class = self.update(teacher, |class| class.hidden.change(change)).await?;
        let pass_on = async |room: String| {
            let scene = self.locator.locate(&room).await?.present().await?.scene;
            let assignments = match *change {
                HiddenChange::Set { index, .. } | HiddenChange::Draw { index, .. } => {
                    class.hidden.assignments(&scene, Some(index))
                }
                HiddenChange::Reveal => HiddenValues::reveal(&scene),
            };
            let commands = assignments.iter().map(|assignment| assignment.command()).collect();
            self.send_command(&class, &room, Command::Batch(Batch { commands })).await
        };
        self.in_every_room(&class, pass_on).await?;
        Ok(class)
    }

    pub async fn glances(&self, class: &Class) -> Vec<Glance> {
        let glance = async |id: String| {
            let glance = async { self.locator.locate(&id).await?.glance().await }.await;
            glance.unwrap_or(Glance { id, members: Vec::new(), running: false, thumbnail: None })
        };
        each_room(class, glance).await
    }
}
