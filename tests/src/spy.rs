//! Listens to what the servers in this process log about rooms, and makes a room panic on demand.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{LazyLock, Mutex};

use tracing::field::{Field, Visit};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

#[derive(Default)]
pub struct Spy {
    /// How often each message has been logged of each room.
    counts: Mutex<BTreeMap<[String; 2], usize>>,
    doomed: Mutex<BTreeSet<String>>,
}

static SPY: LazyLock<Spy> = LazyLock::new(|| {
    let ours = Targets::new().with_target("springroom", Level::TRACE);
    tracing::subscriber::set_global_default(tracing_subscriber::registry().with(Listener.with_filter(ours))).unwrap();
    Spy::default()
});

pub fn spy() -> &'static Spy {
    &SPY
}

impl Spy {
    pub fn count(&self, room: &str, message: &str) -> usize {
        self.counts.lock().unwrap().get(&[room.into(), message.into()]).copied().unwrap_or(0)
    }

    /// Makes the room's next turn panic.
    pub fn doom(&self, room: &str) {
        self.doomed.lock().unwrap().insert(room.into());
    }
}

struct Listener;

#[derive(Default)]
struct Line([String; 2]);

impl Visit for Line {
    fn record_str(&mut self, field: &Field, value: &str) {
        if field.name() == "room" {
            self.0[0] = value.into();
        }
    }

    fn record_debug(&mut self, field: &Field, value: &dyn std::fmt::Debug) {
        if field.name() == "message" {
            self.0[1] = format!("{value:?}");
        }
    }
}

impl<S: Subscriber> Layer<S> for Listener {
    fn on_event(&self, event: &Event, _: Context<S>) {
        let mut line = Line::default();
        event.record(&mut line);
        let is_doomed = line.0[1] == "turn" && SPY.doomed.lock().unwrap().remove(&line.0[0]);
        assert!(!is_doomed, "this panic is part of a test");
        *SPY.counts.lock().unwrap().entry(line.0).or_default() += 1;
    }
}
