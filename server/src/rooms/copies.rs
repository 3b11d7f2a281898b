//! Visitors' copies of scenes. A copy is a room with one member and no store: its commits are acknowledged and dropped,
//! it is in no registry, and it ends with its connection.

use std::collections::HashMap;
use std::net::IpAddr;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use springroom_protocol::{Code, Refusal, Scene};
use springroom_room::{Input, Outputs, Room, StoredRoom};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, sleep_until};

use super::cpu_share::{CpuPool, CpuShare};
use super::driver::{BATCH, INTERACTIVE_WINDOW};
use super::loaded_room::LoadedRoom;
use super::ticks::{TICK, Ticks};
use super::{CHANNEL_CAPACITY, RoomHandle, RoomMessage, Rooms};
use crate::config::{Config, CopyLimits};
use crate::runtime::metrics::RoomMetrics;
use crate::runtime::{at_low_priority, off_thread};
use crate::security::rate_limit::network_of;

/// What the copies on this node hold between them.
pub struct Copies {
    limits: CopyLimits,
    /// The cores that they may fill together.
    cores: f64,
    /// Apart from the rooms' pool, so that a heavy copy takes nothing from a heavy room's share.
    cpu: Arc<CpuPool>,
    usage: Mutex<Usage>,
}

#[derive(Default)]
struct Usage {
    copies: usize,
    by_address: HashMap<IpAddr, usize>,
    objects: usize,
    /// How many copies are working, and what one turn of each costs in all.
    working: usize,
    demand: Duration,
}

/// One copy's part of [`Usage`], which is given back when this is dropped.
pub struct CopyPermit {
    copies: Arc<Copies>,
    address: IpAddr,
    objects: usize,
    /// A running mean of what a turn costs. Zero while the copy is idle.
    demand: Duration,
}

fn busy(why: &str) -> Refusal {
    Code::Unavailable.because(format!("{why}; try again in a moment"))
}

impl Copies {
    pub fn new(config: &Config) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get) as f64;
        let machine = config.machine.clone().unwrap_or_default().with_threads(NonZero::<usize>::MIN);
        Self {
            limits: config.copies,
            cores: cores * f64::from(config.copies.cpu_percent.max(1)) / 100.0,
            cpu: Arc::new(CpuPool::new(Some(machine))),
            usage: Mutex::default(),
        }
    }

    /// Takes a place for a visitor at `address`. That comes before their scene is read.
    pub fn admit(self: &Arc<Self>, address: IpAddr) -> Result<CopyPermit, Refusal> {
        let address = network_of(address);
        let mut usage = self.usage.lock();
        if usage.copies >= self.limits.total {
            return Err(busy("too many people are playing on this server just now (--max-copies)"));
        }
        if usage.by_address.get(&address).copied().unwrap_or(0) >= self.limits.per_address {
            return Err(busy("too many people on your network are playing just now (--max-copies-per-address)"));
        }
        usage.copies += 1;
        *usage.by_address.entry(address).or_default() += 1;
        Ok(CopyPermit { copies: self.clone(), address, objects: 0, demand: Duration::ZERO })
    }
}

impl CopyPermit {
    /// Sets the size of the copy's scene, if that is within the limits.
    pub fn resize(&mut self, objects: usize) -> Result<(), Refusal> {
        let CopyLimits { objects: most, total_objects, .. } = self.copies.limits;
        if objects > most {
            return Err(Code::Limit.because(format!(
                "this scene has {objects} objects, and one that is played as a copy may have {most} (--max-copy-objects)"
            )));
        }
        let mut usage = self.copies.usage.lock();
        let total = usage.objects - self.objects + objects;
        if total > total_objects {
            return Err(busy("too many large scenes are being played just now (--max-copied-objects)"));
        }
        (usage.objects, self.objects) = (total, objects);
        Ok(())
    }

    /// Counts what the copy has grown or shrunk to, so that later visitors are admitted by what is really held.
    fn count(&mut self, objects: usize) {
        if objects != self.objects {
            let mut usage = self.copies.usage.lock();
            (usage.objects, self.objects) = (usage.objects - self.objects + objects, objects);
        }
    }

    /// Records a turn's `cost`, and returns how long the copy must now rest. While the copies ask for more than their
    /// cores, each is held to an equal part, which only the costly ones notice.
    fn spend(&mut self, cost: Duration) -> Duration {
        let mean = if self.demand.is_zero() { cost } else { (self.demand * 7 + cost) / 8 };
        let (working, demand) = self.set_demand(mean.max(Duration::from_nanos(1)));
        if demand <= TICK.mul_f64(self.copies.cores) {
            return Duration::ZERO;
        }
        cost.mul_f64(working as f64 / self.copies.cores).saturating_sub(cost)
    }

    /// Returns how many copies are now working, and their demand.
    fn set_demand(&mut self, demand: Duration) -> (usize, Duration) {
        let before = std::mem::replace(&mut self.demand, demand);
        let mut usage = self.copies.usage.lock();
        usage.demand = usage.demand + demand - before;
        usage.working = usage.working + usize::from(!demand.is_zero()) - usize::from(!before.is_zero());
        (usage.working, usage.demand)
    }
}

impl Drop for CopyPermit {
    fn drop(&mut self) {
        self.set_demand(Duration::ZERO);
        let mut usage = self.copies.usage.lock();
        usage.copies -= 1;
        usage.objects -= self.objects;
        match usage.by_address.get_mut(&self.address) {
            Some(count) if *count > 1 => *count -= 1,
            _ => _ = usage.by_address.remove(&self.address),
        }
    }
}

impl Rooms {
    pub fn copies(&self) -> &Arc<Copies> {
        &self.copies
    }

    /// Starts a paused copy of `scene`. It lasts until the handle and its clones are dropped.
    pub async fn start_copy(
        self: &Arc<Self>,
        scene: Arc<Scene>,
        mut permit: CopyPermit,
    ) -> Result<RoomHandle, Refusal> {
        permit.resize(scene.size())?;
        // Scenes can grow as they run.
        let most = self.copies.limits.objects;
        let mut limits = self.config.limits;
        limits.check_scene(&scene)?;
        (limits.masses, limits.links) = (limits.masses.min(most), limits.links.min(most));
        let load =
            move || Room::load(StoredRoom::new(Arc::unwrap_or_clone(scene).into()), Vec::new(), limits, Vec::new());
        let mut room =
            off_thread(load).await.map_err(|error| Code::Internal.because(format!("no copy was made: {error}")))?;
        room.let_players_feed();
        let room = LoadedRoom::new(
            "copy".into(),
            room,
            CpuShare::new(self.copies.cpu.clone()),
            RoomMetrics::new(self.metrics.clone()),
            self.workers.spool.clone(),
        );
        let (messages, receiver) = mpsc::channel(CHANNEL_CAPACITY);
        let rooms = self.clone();
        self.tasks.spawn(async move {
            rooms.metrics.copies.increment(1);
            rooms.drive_copy(Box::new(room), receiver, permit).await;
            rooms.metrics.copies.decrement(1);
        });
        Ok(RoomHandle::new(messages, limits.command_rate))
    }

    async fn drive_copy(
        &self,
        mut room: Box<LoadedRoom>,
        mut messages: mpsc::Receiver<RoomMessage>,
        mut permit: CopyPermit,
    ) {
        let mut ticks = Ticks::new();
        let mut ticking = false;
        let mut last_message_at = Instant::now();
        let mut rests_until = last_message_at;
        let mut batch = Vec::new();
        let mut stop = std::pin::pin!(self.tasks.stopping());
        loop {
            let mut is_tick = false;
            let next_tick = async {
                if rests_until > Instant::now() {
                    sleep_until(rests_until).await;
                }
                ticks.next().await
            };
            tokio::select! {
                due = next_tick, if ticking => {
                    is_tick = true;
                    room.push(Input::Tick(due.into_std().saturating_duration_since(room.started)));
                }
                count = messages.recv_many(&mut batch, BATCH) => {
                    if count == 0 {
                        return;
                    }
                    let can_wait = ticking && batch.iter().all(RoomMessage::can_wait_for_tick);
                    batch.drain(..).for_each(|message| room.receive(message));
                    last_message_at = Instant::now();
                    if can_wait {
                        continue;
                    }
                }
                () = &mut stop => break,
            }
            let (turned, cost);
            (room, turned, cost) = turn(room).await;
            let Some(outputs) = turned else {
                tracing::error!("a visitor's copy crashed");
                self.metrics.crashes.increment(1);
                return room.disconnect_all(&Code::Internal.because("the scene met a fault, and is starting again"));
            };
            ticking = outputs.ticking;
            if outputs.framed && room.is_light() && last_message_at.elapsed() > INTERACTIVE_WINDOW {
                ticks.skip_one();
            }
            permit.count(room.size());
            let rest = permit.spend(cost);
            if is_tick {
                // It still answers meanwhile, or a visitor to a full server would take a long rest for a lost connection.
                rests_until = Instant::now() + rest;
            } else if !rest.is_zero() {
                tokio::select! {
                    () = sleep(rest) => {}
                    () = &mut stop => break,
                }
            }
            if !ticking {
                permit.set_demand(Duration::ZERO);
            }
        }
        room.disconnect_all(&Code::Unavailable.because("the server is stopping"));
    }
}

/// Takes a turn, and more for as long as there are commits to acknowledge. Returns the outputs, or `None` after a
/// panic, and the time that it took.
async fn turn(mut room: Box<LoadedRoom>) -> (Box<LoadedRoom>, Option<Outputs>, Duration) {
    let is_light = room.is_light();
    let work = move || {
        let began = std::time::Instant::now();
        let turned = catch_unwind(AssertUnwindSafe(|| {
            let mut outputs = room.turn();
            while outputs.commit.is_some() {
                room.push(Input::Committed);
                outputs = Outputs { framed: outputs.framed, ..room.turn() };
            }
            outputs
        }));
        (room, turned.ok(), began.elapsed())
    };
    if is_light { work() } else { at_low_priority(work).await }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_rest_only_when_together_they_ask_for_more_than_their_cores() {
        let copies = Arc::new(Copies { cores: 1.0, ..Copies::new(&Config::DEFAULT) });
        let mut permits: Vec<_> = (0..4).map(|_| copies.admit([10, 0, 0, 1].into()).unwrap()).collect();
        let [light, heavy] = [50, 10_000].map(Duration::from_micros);
        assert_eq!([permits[0].spend(light), permits[1].spend(heavy)], [Duration::ZERO; 2]);
        // A third of the core each, which the light one does not need.
        assert_eq!(permits[2].spend(heavy), 2 * heavy);
        assert!(permits[0].spend(light) < TICK / 100);
        permits.truncate(2);
        assert_eq!(permits[1].spend(heavy), Duration::ZERO);
    }
}
