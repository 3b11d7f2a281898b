//! Many rooms at once, each with someone who edits it every second.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use futures_util::{SinkExt, StreamExt};
use springroom_protocol::http::{NewRoom, RoomDetails};
use springroom_tests::answer;
use tokio::time::{Instant, interval_at};

use crate::load::{self, LoadGenerator};
use crate::process::{Process, processor_time};
use crate::scenes;

const EDIT_EVERY: Duration = Duration::from_secs(1);

#[derive(Args)]
pub struct Capacity {
    #[arg(long, default_value_t = 100)]
    rooms: u32,
    /// In each room
    #[arg(long, default_value_t = 20)]
    clients: u32,
    /// The length of each of the two measurements
    #[arg(long, default_value_t = 30)]
    seconds: u64,
    /// What each room runs, in place of a cloth
    #[arg(long)]
    scene: Option<PathBuf>,
}

async fn details(server: &Process, room: &NewRoom) -> (Instant, RoomDetails) {
    let details = answer(server.http.get(server.url("http", room, "")).bearer_auth(&room.keys.view)).await;
    (Instant::now(), details)
}

impl Capacity {
    pub async fn report(self) {
        let scene = crate::scene_for_rooms(self.scene.as_ref());
        let server = Process::springroom();
        let generator = LoadGenerator::new();
        let mut rooms = Vec::new();
        // Before the clients come, since making it takes this thread a while.
        let huge = springroom_protocol::xsp::write(&scenes::cloth(316));
        for number in 0..self.rooms {
            let room = server.room(&scene).await;
            for _ in 1..self.clients {
                generator.listen(load::join(&server, &room).await.0);
            }
            let (mut editor, hears) = load::join(&server, &room).await.0.split();
            let generator = generator.clone();
            generator.listen(hears);
            tokio::spawn(async move {
                let mut turns = interval_at(Instant::now() + EDIT_EVERY * number / self.rooms, EDIT_EVERY);
                for seq in 1.. {
                    turns.tick().await;
                    editor.send(generator.edit(seq)).await.ok()?;
                }
                Some(())
            });
            rooms.push(room);
        }
        server.order(&rooms, "play").await;
        println!("{} rooms of {} clients:", self.rooms, self.clients);
        self.measure(&server, &generator, &rooms, scene.settings().speed).await;

        let huge: NewRoom =
            answer(server.http.post(format!("http://{}/api/v1/rooms", server.address)).body(huge)).await;
        LoadGenerator::new().listen(load::join(&server, &huge).await.0);
        server.order(std::slice::from_ref(&huge), "play").await;
        println!("beside a room of {} masses:", details(&server, &huge).await.1.masses);
        self.measure(&server, &generator, &rooms, scene.settings().speed).await;
        println!("  the large room's pace is {}", details(&server, &huge).await.1.status.pace);
    }

    async fn measure(&self, server: &Process, generator: &LoadGenerator, rooms: &[NewRoom], speed: f64) {
        let clocks = async || futures_util::future::join_all(rooms.iter().map(|room| details(server, room))).await;
        let before = clocks().await;
        let began = Instant::now();
        let own_time = processor_time("/proc/self/stat");
        let measurement = generator.watch(Duration::from_secs(self.seconds), || server.time()).await;
        let own_cores = (processor_time("/proc/self/stat") - own_time).div_duration_f64(began.elapsed());
        let mut delays = std::mem::take(&mut *generator.delays.lock().unwrap());
        let pace = |((then, old), (now, new)): (&(Instant, RoomDetails), (Instant, RoomDetails))| {
            (new.time - old.time) / speed / (now - *then).as_secs_f64()
        };
        let slowest = before.iter().zip(clocks().await).map(pace).fold(f64::INFINITY, f64::min);
        let rate = measurement.frames as f64 / f64::from(self.rooms * self.clients) / measurement.length.as_secs_f64();
        println!("  the slowest room runs at {slowest:.3} of real time, and a client gets {rate:.1} frames a second");
        let cores = measurement.server_time.div_duration_f64(measurement.length);
        println!(
            "  the server takes {cores:.2} cores and at most {:.0} MB; the clients take {own_cores:.2}",
            server.peak_memory()
        );
        delays.sort();
        let [median, tail, worst] = [50, 99, 100].map(|percent| delays[(delays.len() - 1) * percent / 100]);
        println!(
            "  an edit arrives in {median:.1?}; {tail:.1?} at the 99th percentile, {worst:.1?} at worst, of {}",
            delays.len()
        );
    }
}
