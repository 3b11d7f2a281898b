//! Captures what the servers in this process log about rooms, and can inject a panic into a room's turn.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{LazyLock, Mutex};

use tracing::field::{Field, Visit};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

#[derive(Default)]
pub struct LogCapture {
    /// How often each message has been logged of each room.
    counts: Mutex<BTreeMap<[String; 2], usize>>,
    panicking: Mutex<BTreeSet<String>>,
}

static CAPTURE: LazyLock<LogCapture> = LazyLock::new(|| {
    let ours = Targets::new().with_target("springroom", Level::TRACE);
    tracing::subscriber::set_global_default(tracing_subscriber::registry().with(CaptureLayer.with_filter(ours)))
        .unwrap();
    LogCapture::default()
});

pub fn log_capture() -> &'static LogCapture {
    &CAPTURE
}

impl LogCapture {
    pub fn count(&self, room: &str, message: &str) -> usize {
        self.counts.lock().unwrap().get(&[room.into(), message.into()]).copied().unwrap_or(0)
    }

    /// Makes the room's next turn panic.
    pub fn inject_panic(&self, room: &str) {
        self.panicking.lock().unwrap().insert(room.into());
    }
}

struct CaptureLayer;

#[derive(Default)]
struct Fields {
    room: String,
    message: String,
}

impl Visit for Fields {
    fn record_str(&mut self, field: &Field, value: &str) {
        if field.name() == "room" {
            self.room = value.into();
        }
    }

    fn record_debug(&mut self, field: &Field, value: &dyn std::fmt::Debug) {
        if field.name() == "message" {
            self.message = format!("{value:?}");
        }
    }
}

impl<S: Subscriber> Layer<S> for CaptureLayer {
    fn on_event(&self, event: &Event, _: Context<S>) {
        let mut fields = Fields::default();
        event.record(&mut fields);
        let should_panic = fields.message == "turn" && CAPTURE.panicking.lock().unwrap().remove(&fields.room);
        assert!(!should_panic, "this panic is part of a test");
        *CAPTURE.counts.lock().unwrap().entry([fields.room, fields.message]).or_default() += 1;
    }
}
