//! Server time for each frame that reaches a client, physics and saving included.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::baselines::{self, BareLoop};
use crate::load::{self, LoadGenerator, Measurement};
use crate::process::Process;

#[derive(Args)]
pub struct FanOut {
    #[arg(long, default_value_t = 20)]
    rooms: usize,
    /// In each room
    #[arg(long, default_value_t = 30)]
    clients: usize,
    /// The length of a measurement. Ten seconds take in one checkpoint of each room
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
        let scene = crate::scene_for_rooms(self.scene.as_ref());
        let length = Duration::from_secs(self.seconds);
        let server = Process::springroom();
        let generator = LoadGenerator::new();
        let mut rooms = Vec::new();
        for _ in 0..self.rooms {
            let room = server.room(&scene).await;
            for _ in 0..self.clients {
                generator.listen(load::join(&server, &room).await.0);
            }
            rooms.push(room);
        }
        let bare = BareLoop::new(self.rooms * self.clients).await;
        let clients = (self.rooms * self.clients) as f64;
        let show = |name: &str, measurement: Measurement| {
            let (rate, bytes) = (
                measurement.frames as f64 / clients / measurement.length.as_secs_f64(),
                measurement.bytes / measurement.frames,
            );
            println!(
                "{name:<12}{:6.2} µs a frame, {rate:.1} frames a second, {bytes} bytes each",
                measurement.micros_a_frame()
            );
            measurement
        };

        let mut ratios = Vec::new();
        let mut last = Measurement::default();
        for _ in 0..self.rounds {
            server.order(&rooms, "play").await;
            let ours = show("Springroom", generator.watch(length, || server.time()).await);
            server.order(&rooms, "pause").await;
            last = show("bare loop", bare.measure((ours.bytes / ours.frames) as usize, length).await);
            ratios.push(ours.micros_a_frame() / last.micros_a_frame());
        }
        ratios.sort_by(f64::total_cmp);
        println!(
            "Springroom takes {:.2} times the bare loop's time, the median of {ratios:.2?}",
            ratios[ratios.len() / 2]
        );
        if self.colyseus {
            let theirs = show("Colyseus", baselines::colyseus(&scene, self.rooms, self.clients, length).await);
            println!("Colyseus takes {:.2} times, with no physics", theirs.micros_a_frame() / last.micros_a_frame());
        }
    }
}
