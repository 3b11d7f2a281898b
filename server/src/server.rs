//! Starts and stops the whole server.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::serve::ListenerExt;
use springroom_protocol::{Refusal, Scene};
use tokio::net::{TcpListener, TcpStream};

use crate::http::{self, App};
use crate::rooms::Rooms;
use crate::store::Store;
use crate::{Config, Gallery, Origin};

/// How long a stopping server waits for rooms to save and for requests to end.
const GRACE: Duration = Duration::from_secs(10);

pub struct Server {
    listener: TcpListener,
    app: Arc<App>,
}

impl Server {
    pub fn new(listener: TcpListener, store: Arc<dyn Store>, gallery: Gallery, config: Config) -> io::Result<Self> {
        let rooms = Rooms::new(store, config.clone());
        Ok(Self { app: Arc::new(App { address: listener.local_addr()?, rooms, gallery, config }), listener })
    }

    /// Where a browser on this machine finds the server.
    pub fn origin(&self) -> Origin {
        Origin::on_this_machine(self.app.address)
    }

    /// Where other devices find it, if they can.
    pub fn network_origin(&self) -> Option<Origin> {
        self.app.config.public_url.clone().or_else(|| Origin::on_the_network(self.app.address))
    }

    /// Makes a room, and returns its host link.
    pub async fn open(&self, scene: Scene) -> Result<String, Refusal> {
        let room = self.app.rooms.create(scene, None).await?;
        Ok(self.origin().room_link(&room.id, &room.keys.host))
    }

    /// Serves until `stop` completes. Then saves every room and tells its members.
    pub async fn serve(self, stop: impl Future<Output = ()>) -> io::Result<()> {
        let rooms = self.app.rooms.clone();
        let service = http::router(self.app).into_make_service_with_connect_info::<SocketAddr>();
        let serving = axum::serve(self.listener.tap_io(tune), service).with_graceful_shutdown(rooms.stopping());
        let serving = tokio::spawn(serving.into_future());
        stop.await;
        match tokio::time::timeout(GRACE, async { tokio::join!(rooms.stop(), serving).1 }).await {
            Ok(served) => served?,
            Err(_) => {
                tracing::warn!("stopped waiting for rooms and requests; every acknowledged edit is stored");
                Ok(())
            }
        }
    }
}

fn tune(stream: &mut TcpStream) {
    // Neither setting is needed for correctness, and a socket that is already closed refuses both.
    _ = stream.set_nodelay(true);
    // Without this the kernel would queue many seconds of frames for a slow client before the room could skip any.
    #[cfg(any(target_os = "linux", target_os = "android"))]
    {
        _ = socket2::SockRef::from(&*stream).set_tcp_notsent_lowat(16 << 10);
    }
}
