//! Server time for each frame that reaches a client, physics and saving included.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::crowd::{self, Crowd, Spell};
use crate::peers::{self, BareLoop};
use crate::process::Process;

#[derive(Args)]
pub struct FanOut {
    #[arg(long, default_value_t = 20)]
    rooms: usize,
    /// In each room
    #[arg(long, default_value_t = 30)]
    clients: usize,
    /// The length of a spell. Ten seconds take in one checkpoint of each room
    #[arg(long, default_value_t = 10)]
    seconds: u64,
    /// How often the server and the bare loop take turns
    #[arg(long, default_value_t = 5)]
    rounds: usize,
    /// What each room runs, in place of a cloth
    #[arg(long)]
    scene: Option<PathBuf>,
    /// Also run Colyseus, which needs Node.js 22
    #[arg(long)]
    colyseus: bool,
}

impl FanOut {
    pub async fn report(self) {
        let (scene, length) = (crate::scene_for_rooms(self.scene.as_ref()), Duration::from_secs(self.seconds));
        let (server, crowd, mut rooms) = (Process::springroom(), Crowd::new(), Vec::new());
        for _ in 0..self.rooms {
            let room = server.room(&scene).await;
            for _ in 0..self.clients {
                crowd.listen(crowd::join(&server, &room).await.0);
            }
            rooms.push(room);
        }
        let (bare, clients) = (BareLoop::new(self.rooms * self.clients).await, (self.rooms * self.clients) as f64);
        let show = |name: &str, spell: Spell| {
            let (rate, bytes) =
                (spell.frames as f64 / clients / spell.length.as_secs_f64(), spell.bytes / spell.frames);
            println!(
                "{name:<12}{:6.2} µs a frame, {rate:.1} frames a second, {bytes} bytes each",
                spell.micros_a_frame()
            );
            spell
        };

        let (mut ratios, mut last) = (Vec::new(), Spell::default());
        for _ in 0..self.rounds {
            server.order(&rooms, "play").await;
            let ours = show("Springroom", crowd.watch(length, || server.time()).await);
            server.order(&rooms, "pause").await;
            last = show("bare loop", bare.spell((ours.bytes / ours.frames) as usize, length).await);
            ratios.push(ours.micros_a_frame() / last.micros_a_frame());
        }
        ratios.sort_by(f64::total_cmp);
        println!(
            "Springroom takes {:.2} times the bare loop's time, the median of {ratios:.2?}",
            ratios[ratios.len() / 2]
        );
        if self.colyseus {
            let theirs = show("Colyseus", peers::colyseus(&scene, self.rooms, self.clients, length).await);
            println!("Colyseus takes {:.2} times, with no physics", theirs.micros_a_frame() / last.micros_a_frame());
        }
    }
}
