//! What every request and every line can reach.

use std::net::SocketAddr;
use std::sync::Arc;

use tokio::sync::mpsc;

use crate::classes::Classes;
use crate::cluster::Cluster;
use crate::expiry::{self, Expiry};
use crate::lifetime::Lifetime;
use crate::line::EventLines;
use crate::meters::Meters;
use crate::rooms::Rooms;
use crate::store::Store;
use crate::throttle::AddressRate;
use crate::workers::{UploadMemory, Workers};
use crate::{Config, Gallery, Origin};

pub struct App {
    /// Where the server listens.
    pub address: SocketAddr,
    pub config: Config,
    pub store: Arc<Store>,
    /// `None` for a server on its own.
    pub cluster: Option<Arc<Cluster>>,
    pub rooms: Arc<Rooms>,
    pub classes: Classes,
    pub gallery: Gallery,
    pub lines: EventLines,
    pub new_rooms: AddressRate,
    pub upload_memory: UploadMemory,
    /// Each kind of heavy work has its own queue, so that a flood of one leaves the others alone.
    pub readers: Workers,
    pub writers: Workers,
    pub painters: Workers,
    pub runners: Workers,
    pub expiry: Expiry,
    pub lifetime: Lifetime,
    pub meters: Arc<Meters>,
}

impl App {
    pub fn new(address: SocketAddr, store: Arc<Store>, gallery: Gallery, config: Config) -> Arc<Self> {
        let (report, mut failures) = mpsc::channel(1024);
        let url = || config.advertise.clone().or_else(|| Origin::on_the_network(address));
        let url = || url().unwrap_or_else(|| Origin::on_this_machine(address));
        let cluster = store.leases().map(|leases| Arc::new(Cluster::new(leases.clone(), &url())));
        let (lifetime, meters) = (Lifetime::default(), Arc::<Meters>::default());
        let rooms =
            Rooms::new(store.clone(), cluster.clone(), config.clone(), report, lifetime.clone(), meters.clone());
        let classes = Classes::new(store.clone(), rooms.clone(), config.clone());
        let new_rooms = AddressRate::new(config.new_rooms, "new rooms", "--max-new-rooms");
        let app = Arc::new(Self {
            upload_memory: UploadMemory::new(config.upload_memory.max(config.limits.scene_bytes)),
            readers: Workers::new("long uploads", 256),
            writers: Workers::new("long downloads", 32),
            painters: Workers::new("pictures", 64),
            runners: Workers::new("runs", 32),
            expiry: Expiry::new(config.expire_after),
            address,
            config,
            store,
            cluster,
            rooms,
            classes,
            gallery,
            lines: EventLines::default(),
            new_rooms,
            lifetime,
            meters,
        });
        app.in_the_background(|app| async move {
            while let Some((room, failure)) = failures.recv().await {
                if let Err(error) = app.classes.note_failure(room, failure).await {
                    tracing::warn!(%error, "a failure load is missing from its class's table");
                }
            }
        });
        app.in_the_background(expiry::keep_sweeping);
        app.in_the_background(|app| async move { app.meters.keep_up().await });
        app
    }

    /// Runs `chore` until the server stops.
    pub fn in_the_background<F: Future<Output = ()> + Send + 'static>(
        self: &Arc<Self>,
        chore: impl FnOnce(Arc<Self>) -> F,
    ) {
        self.lifetime.spawn_until_stop(chore(self.clone()));
    }

    /// Finishes `work` even if the request that wants it is dropped, so that it is not left half done.
    pub async fn to_the_end<F: Future<Output: Send> + Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(Arc<Self>) -> F,
    ) -> F::Output {
        crate::outcome_of(self.lifetime.spawn(work(self.clone()))).await
    }
}
