//! Starts and stops the whole server.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use springroom_protocol::{Refusal, Scene};
use tokio::net::{TcpListener, TcpStream};

use crate::app::App;
use crate::store::Store;
use crate::{Config, Gallery, Origin, cluster, http};

/// How long a stopping server waits for rooms to save and for requests to end.
const GRACE: Duration = Duration::from_secs(10);
/// How long a connection may take to send a request's head, or lie idle. It is above the minute for which proxies keep
/// idle connections.
const IDLE: Duration = Duration::from_secs(65);

pub struct Server {
    listener: TcpListener,
    app: Arc<App>,
}

impl Server {
    pub fn new(listener: TcpListener, store: Arc<Store>, gallery: Gallery, config: Config) -> io::Result<Self> {
        if config.ping_every.is_zero() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "`ping_every` must be above zero"));
        }
        Ok(Self { app: App::new(listener.local_addr()?, store, gallery, config), listener })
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
        self.app.config.limits.check_size(scene.masses().len(), scene.springs().len())?;
        let room = self.app.rooms.create(scene.into(), None).await?;
        Ok(self.origin().room_link(&room.id, &room.keys.host))
    }

    /// Serves until `stop` completes. Then saves every room and tells its members.
    pub async fn serve(self, stop: impl Future<Output = ()>) {
        let Self { mut listener, app } = self;
        let (mut router, mut stop) = (http::router(app.clone()), std::pin::pin!(stop));
        if let Some(node) = &app.cluster {
            // Failing that, the first renewal that succeeds enters it.
            _ = node.enter().await;
            app.in_the_background(|app| cluster::keep_lease(app, node.clone()));
            app.in_the_background(cluster::follow_classes);
            let relay = axum::middleware::from_fn_with_state((app.clone(), node.clone()), cluster::route);
            router = Router::new().fallback_service(router).layer(relay);
        }
        loop {
            let (stream, peer) = tokio::select! {
                accepted = Listener::accept(&mut listener) => accepted,
                () = &mut stop => break,
            };
            app.lifetime.spawn(converse(stream, peer, router.clone(), app.lifetime.stopping()));
        }
        drop(listener);
        if tokio::time::timeout(GRACE, wind_up(&app)).await.is_err() {
            tracing::warn!("stopped waiting for rooms and requests; every acknowledged edit is stored");
        }
    }
}

/// The rooms are saved before their leases go, and requests end before the store does.
async fn wind_up(app: &App) {
    if let Some(cluster) = &app.cluster {
        cluster.drain().await;
    }
    app.lifetime.stop();
    app.rooms.closed().await;
    if let Some(cluster) = &app.cluster
        && let Err(error) = cluster.leases.resign().await
    {
        tracing::warn!(%error, "cannot hand over; the other nodes will wait for the lease to run out");
    }
    app.lifetime.end().await;
    app.store.close().await;
}

/// Serves one connection. `axum::serve` would hide the socket from a WebSocket's line, and sets no time limit.
async fn converse(stream: TcpStream, peer: SocketAddr, router: Router, stopping: impl Future<Output = ()>) {
    tune(&stream);
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: hyper::Request<_>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        router.call(request)
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(IDLE);
    let mut connection = std::pin::pin!(builder.serve_connection(TokioIo::new(stream), service).with_upgrades());
    tokio::select! {
        // What goes wrong here is the client's doing, and it has been told if it could be.
        _ = &mut connection => return,
        () = stopping => connection.as_mut().graceful_shutdown(),
    }
    _ = connection.await;
}

fn tune(stream: &TcpStream) {
    // No setting is needed for correctness, and a socket that is already closed refuses them.
    _ = stream.set_nodelay(true);
    // Without this the kernel would queue many seconds of frames for a slow client before the room could skip any.
    #[cfg(any(target_os = "linux", target_os = "android"))]
    {
        _ = socket2::SockRef::from(stream).set_tcp_notsent_lowat(16 << 10);
        // This ends a download or a relayed socket whose client has stopped reading.
        _ = socket2::SockRef::from(stream).set_tcp_user_timeout(Some(IDLE));
    }
}
