//! Sending the whole room to those who join, and to those who have fallen behind.

use std::sync::Arc;
use std::time::Duration;

use springroom_protocol::{Change, Event, Id, Scene, SettingsPatch, Snapshot, SpringPatch, compact};

use super::Room;
use super::redact::{payload, redact_status};
use crate::connections::SyncState;
use crate::io::{ConnectionId, Environment, Lane, Payload};

/// While the room runs, joiners share one compact scene for this long. Like all who were there before them, they get
/// the motion since from frames, and exactly when the room comes to rest.
const SHARED_FOR: Duration = Duration::from_secs(2);

/// The scene in the compact form, whole and redacted, until it is next edited.
#[derive(Default)]
pub struct CompactScenes([Option<CompactScene>; 2]);

struct CompactScene {
    bytes: Arc<Vec<u8>>,
    /// The solver step and the room's time at which it was encoded.
    step: u64,
    at: Duration,
    /// Whether a hand has moved since.
    is_dragged: bool,
    /// The links that have a wave of their own.
    own_waves: Vec<Id>,
}

impl CompactScenes {
    /// Call it whenever the members are told of a change to the scene.
    pub fn forget(&mut self) {
        *self = Self::default();
    }

    /// A drag moves masses with no solver step, and members see that only in frames.
    pub fn note_drag(&mut self) {
        self.0.iter_mut().flatten().for_each(|kept| kept.is_dragged = true);
    }
}

impl CompactScene {
    /// Brings the phases of the waves up to date, since a client goes on from those by itself.
    fn phases_in(&self, scene: &Scene) -> Event {
        let mut changes = vec![SettingsPatch::clocks_of(scene.settings()).into()];
        let links = self.own_waves.iter().filter_map(|&id| scene.spring(id));
        let own: Change = links.map(|link| (link.id, SpringPatch::own_wave_of(link))).collect();
        changes.extend((own.size() > 0).then_some(own));
        Event::Changed { by: None, changes }
    }
}

impl Room {
    /// Makes everyone wait for a snapshot.
    pub(super) fn require_snapshots(&mut self) {
        self.connections.set_sync(&self.connections.matching(|_, _| true), SyncState::NeedsSnapshot);
        self.compact_scenes.forget();
        self.frames.mark_stale();
    }

    /// Sends a snapshot to those who need one and have worked off their backlog.
    pub(super) fn resynchronise(&mut self, environment: &dyn Environment) {
        let mut ready = self.connections.roster().needs_snapshot.clone();
        ready.retain(|&connection| environment.backlog(connection).messages == 0);
        if ready.is_empty() {
            return;
        }
        self.connections.set_sync(&ready, SyncState::NeedsKeyFrame);
        for (redacted, compact) in [(false, false), (false, true), (true, false), (true, true)] {
            let to = self.connections.matching(|id, client| {
                let form = (self.is_redacted_for(client.member.role), client.compact);
                form == (redacted, compact) && ready.binary_search(&id).is_ok()
            });
            if !to.is_empty() {
                self.send_snapshot(to, redacted, compact, |snapshot| Event::Snapshot(snapshot.into()));
            }
        }
    }

    /// Sends the `event` that holds a snapshot, and the news that follows one.
    pub(super) fn send_snapshot(
        &mut self,
        to: Arc<[ConnectionId]>,
        redacted: bool,
        compact: bool,
        event: impl FnOnce(Snapshot) -> Event,
    ) {
        let with_scene = !compact || self.scene().size() < compact::FEWEST_ROWS;
        let event = event(Snapshot {
            scene: if with_scene { self.scene_to_send(redacted) } else { Scene::default() },
            status: if redacted { redact_status(&self.status) } else { self.status.clone() },
            members: self.members(),
            holdings: self.state.hands().keys().map(|member| self.holding(member)).collect(),
        });
        let payload = if compact {
            Payload::Text(compact::snapshot_text(&event, redacted, with_scene))
        } else {
            payload(event, redacted)
        };
        self.connections.deliver(to.clone(), Lane::Snapshots, payload);
        if !with_scene {
            self.send_compact_scene(to.clone(), redacted);
        }
        for news in self.driving.news().into_iter().chain(self.race_news()) {
            self.connections.deliver(to.clone(), Lane::Events, Payload::Event(news));
        }
        self.undoable_changed = true;
    }

    fn scene_to_send(&self, redacted: bool) -> Scene {
        let mut scene = if redacted { self.scene().masked(&[]) } else { self.scene().clone() };
        scene.set_warm_starts(Vec::new());
        scene
    }

    fn send_compact_scene(&mut self, to: Arc<[ConnectionId]>, redacted: bool) {
        let (scene, step, now) = (self.state.scene(), self.state.simulation().steps(), self.now);
        let kept = &mut self.compact_scenes.0[usize::from(redacted)];
        let has_moved = |kept: &CompactScene| kept.step != step || kept.is_dragged;
        kept.take_if(|kept| has_moved(kept) && (!self.state.is_running() || now >= kept.at + SHARED_FOR));
        let kept = kept.get_or_insert_with(|| {
            let masked = redacted.then(|| scene.masked(&[]));
            let bytes = compact::encode_scene(masked.as_ref().unwrap_or(scene), redacted).into();
            let own_waves = scene.springs().filter(|link| link.has_own_wave()).map(|link| link.id).collect();
            CompactScene { bytes, step, at: now, is_dragged: false, own_waves }
        });
        self.connections.deliver(to.clone(), Lane::Snapshots, Payload::Compact(kept.bytes.clone()));
        if kept.step != step {
            self.connections.deliver(to, Lane::Events, Payload::Event(kept.phases_in(scene)));
        }
    }
}
