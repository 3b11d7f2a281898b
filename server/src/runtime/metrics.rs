//! Prometheus metrics. Each server has its own registry. Counters are updated once in a room's turn rather than once
//! for each client, which keeps them out of the fan-out loop.

use std::sync::Arc;
use std::time::Duration;

use metrics::{
    Counter, Gauge, Histogram, counter, describe_counter, describe_gauge, describe_histogram, gauge, histogram,
};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusRecorder};
use springroom_protocol::{ClientMessage, Event};
use springroom_room::{Delivery, Input, Payload};

/// The histograms' bucket bounds, in seconds.
const BUCKETS: [f64; 12] = [0.0001, 0.0003, 0.001, 0.003, 0.01, 0.0167, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0];
/// How often recorded timings are folded into their buckets. Until then, each one takes memory.
const UPKEEP: Duration = Duration::from_secs(5);

macro_rules! described {
    ($kind:ident, $describe:ident, $name:literal, $help:literal) => {{
        $describe!($name, $help);
        $kind!($name)
    }};
}

pub struct Metrics {
    recorder: PrometheusRecorder,
    rooms: Gauge,
    members: Gauge,
    commands: Counter,
    ticks: Histogram,
    frames: Counter,
    frames_sent: Counter,
    frame_bytes: Counter,
    pub commits: Histogram,
    pub commit_failures: Counter,
    pub crashes: Counter,
    pub stored_bytes: Gauge,
    pub copies: Gauge,
}

impl Default for Metrics {
    #[rustfmt::skip]
    fn default() -> Self {
        let recorder = PrometheusBuilder::new().set_buckets(&BUCKETS).expect("there are buckets").build_recorder();
        let local = metrics::set_default_local_recorder(&recorder);
        describe_counter!("springroom_http_requests_total", "Requests answered.");
        describe_histogram!("springroom_http_request_seconds", "The time from a request's head to its answer's.");
        describe_gauge!("process_resident_memory_bytes", "The memory that the process takes.");
        let rooms = described!(gauge, describe_gauge, "springroom_rooms_loaded", "Rooms in memory.");
        let members = described!(gauge, describe_gauge, "springroom_members", "Members connected.");
        let commands = described!(counter, describe_counter, "springroom_commands_total", "Commands that reached a room.");
        let ticks = described!(histogram, describe_histogram, "springroom_tick_seconds", "The time that a tick takes.");
        let frames = described!(counter, describe_counter, "springroom_frames_total", "Frames encoded.");
        let frames_sent = described!(counter, describe_counter, "springroom_frames_sent_total", "Frames queued for members.");
        let frame_bytes = described!(counter, describe_counter, "springroom_frame_bytes_total", "Bytes of binary frames queued.");
        let commits = described!(histogram, describe_histogram, "springroom_commit_seconds", "The time that a commit takes.");
        let commit_failures = described!(counter, describe_counter, "springroom_commit_failures_total", "Commits that failed.");
        let crashes = described!(counter, describe_counter, "springroom_room_crashes_total", "Rooms restarted after a fault.");
        let stored_bytes = described!(gauge, describe_gauge, "springroom_stored_bytes", "What counts against --max-stored-bytes.");
        let copies = described!(gauge, describe_gauge, "springroom_copies", "Visitors' copies of scenes, which also count as rooms.");
        drop(local);
        Self { recorder, rooms, members, commands, ticks, frames, frames_sent, frame_bytes, commits, commit_failures, crashes, stored_bytes, copies }
    }
}

impl Metrics {
    pub fn request(&self, method: &'static str, route: &str, status: u16, seconds: f64) {
        let labels = [("method", method.into()), ("route", route.to_owned()), ("status", status.to_string())];
        metrics::with_local_recorder(&self.recorder, || {
            counter!("springroom_http_requests_total", &labels).increment(1);
            histogram!("springroom_http_request_seconds", "method" => method, "route" => route.to_owned())
                .record(seconds);
        });
    }

    /// In Prometheus' text format.
    pub fn render(&self) -> String {
        if let Some(bytes) = resident_memory() {
            metrics::with_local_recorder(&self.recorder, || gauge!("process_resident_memory_bytes").set(bytes));
        }
        self.recorder.handle().render()
    }

    /// Folds timings into their buckets periodically, and never returns.
    pub async fn run_upkeep(self: Arc<Self>) {
        loop {
            tokio::time::sleep(UPKEEP).await;
            self.recorder.handle().run_upkeep();
        }
    }
}

/// `None` where there is no `/proc`.
fn resident_memory() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0)
}

/// Records one loaded room's metrics. Dropping it takes the room and its members off the gauges.
pub struct RoomMetrics {
    metrics: Arc<Metrics>,
    members: usize,
}

impl RoomMetrics {
    pub fn new(metrics: Arc<Metrics>) -> Self {
        metrics.rooms.increment(1);
        Self { metrics, members: 0 }
    }

    pub fn inputs(&self, inputs: &[Input]) {
        let is_command =
            |input: &&Input| matches!(input, Input::Request(..) | Input::Message(_, ClientMessage::Command { .. }));
        let commands = inputs.iter().filter(is_command).count();
        if commands > 0 {
            self.metrics.commands.increment(commands as u64);
        }
    }

    pub fn delivery(&self, Delivery { to, payload, .. }: &Delivery) {
        let bytes = match payload {
            Payload::Frame(frame) | Payload::Binary(springroom_protocol::compact::FRAME, frame) => frame.len(),
            Payload::Event(Event::Frame { .. }) => 0,
            _ => return,
        };
        self.metrics.frames.increment(1);
        self.metrics.frames_sent.increment(to.len() as u64);
        self.metrics.frame_bytes.increment((bytes * to.len()) as u64);
    }

    pub fn tick(&self, took: Duration) {
        self.metrics.ticks.record(took);
    }

    pub fn members(&mut self, members: usize) {
        if members != self.members {
            self.metrics.members.increment(members as f64 - self.members as f64);
            self.members = members;
        }
    }
}

impl Drop for RoomMetrics {
    fn drop(&mut self) {
        self.members(0);
        self.metrics.rooms.decrement(1);
    }
}
