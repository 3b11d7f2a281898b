//! `springroom serve`.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, value_parser};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use springroom_protocol::Limits;
use tokio::net::TcpListener;

use super::limits::{ServerLimits, SpaceLimits};
use super::logging::Logging;
use super::machine::MachineSettings;
use super::play::PlayFlags;
use super::process::{raise_open_file_limit, stop_signal};
use super::scenes::Scenes;
use super::security::SecurityFlags;
use super::storage::Storage;
use super::{CliResult, print};
use crate::config::{Config, Origin};
use crate::runtime::IDLE_THREAD;
use crate::server::Server;
use crate::store::Retention;

/// A day, which keeps the sums of times far from overflowing.
const LONGEST_WAIT: u64 = 86_400;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    scenes: Scenes,
    /// The address to listen on. Use 0.0.0.0:8080 to let other devices in, or port 0 for any free port
    #[arg(long, env = "SPRINGROOM_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:8080", value_parser = host_and_port)]
    listen: String,
    #[command(flatten)]
    storage: Storage,
    /// The address in share links, if users reach the server through a proxy
    #[arg(long, env = "SPRINGROOM_PUBLIC_URL", value_name = "URL")]
    public_url: Option<Origin>,
    /// How long a room stays loaded, and running, after its last member or request
    #[arg(long, env = "SPRINGROOM_UNLOAD_AFTER", value_name = "SECONDS",
          default_value_t = Config::DEFAULT.unload_after.as_secs(), value_parser = value_parser!(u64).range(..=LONGEST_WAIT))]
    unload_after: u64,
    /// How often sockets are pinged, and how long a new one has to say hello
    #[arg(long, env = "SPRINGROOM_PING_EVERY", value_name = "SECONDS",
          default_value_t = Config::DEFAULT.ping_every.as_secs(), value_parser = value_parser!(u64).range(1..=LONGEST_WAIT))]
    ping_every: u64,
    /// How far back each room's timeline reaches
    #[arg(long, env = "SPRINGROOM_HISTORY", value_name = "SECONDS", default_value_t = Config::DEFAULT.history.span.as_secs())]
    history: u64,
    /// The most that one room's timeline may take up in the store
    #[arg(long, env = "SPRINGROOM_HISTORY_BYTES", value_name = "N", default_value_t = Config::DEFAULT.history.bytes)]
    history_bytes: u64,
    /// Named versions in a room, beyond which only a host can add more
    #[arg(long, env = "SPRINGROOM_MAX_VERSIONS", value_name = "N", default_value_t = Config::DEFAULT.most_versions)]
    max_versions: usize,
    /// Pupils in a class
    #[arg(long, env = "SPRINGROOM_MAX_PUPILS", value_name = "N", default_value_t = Config::DEFAULT.most_pupils)]
    max_pupils: usize,
    /// Answers and requests for help a minute from one pupil
    #[arg(long, env = "SPRINGROOM_MAX_ANSWER_RATE", value_name = "N", default_value_t = Config::DEFAULT.answer_rate)]
    max_answer_rate: u32,
    /// Wrong class codes a minute from one address
    #[arg(long, env = "SPRINGROOM_MAX_WRONG_CODES", value_name = "N", default_value_t = Config::DEFAULT.wrong_codes)]
    max_wrong_codes: u32,
    /// New rooms, classes and library scenes a minute from one address. Pupils' rooms count too
    #[arg(long, env = "SPRINGROOM_MAX_NEW_ROOMS", value_name = "N", default_value_t = Config::DEFAULT.new_rooms)]
    max_new_rooms: u32,
    #[command(flatten)]
    logging: Logging,
    #[command(flatten)]
    machine: MachineSettings,
    #[command(flatten)]
    limits: ServerLimits,
    #[command(flatten)]
    space: SpaceLimits,
    #[command(flatten)]
    security: SecurityFlags,
    #[command(flatten)]
    play: PlayFlags,
}

fn host_and_port(text: &str) -> Result<String, &'static str> {
    let fits = text.rsplit_once(':').is_some_and(|(host, port)| !host.is_empty() && port.parse::<u16>().is_ok());
    fits.then(|| text.to_owned()).ok_or("it must be HOST:PORT, as in 127.0.0.1:8080")
}

fn cannot_listen(address: &str, error: &io::Error) -> String {
    let (host, port) = address.rsplit_once(':').unwrap_or_default();
    let other = if port == "8081" { 8082 } else { 8081 };
    let advice = match error.kind() {
        io::ErrorKind::AddrInUse => {
            format!("another program has that port; stop it, or choose another address with --listen {host}:{other}")
        }
        io::ErrorKind::PermissionDenied => format!("{error}; choose a port above 1023, as in --listen {host}:8080"),
        _ => format!("{error}; choose an address of this machine, or all of them with --listen 0.0.0.0:{port}"),
    };
    format!("cannot listen on {address}: {advice}")
}

impl Serve {
    pub fn execute(self) -> CliResult {
        self.logging.start();
        super::memory::keep_giving_back()?;
        raise_open_file_limit();
        let runtime =
            tokio::runtime::Builder::new_multi_thread().enable_all().thread_keep_alive(IDLE_THREAD).build()?;
        let result = runtime.block_on(self.serve());
        // A solver step that is still under way has nothing to save.
        runtime.shutdown_background();
        result
    }

    async fn serve(self) -> CliResult {
        let config = self.config();
        let notify = |text: &str| self.logging.notify(text);
        let opened = self.scenes.file(&config.limits, notify)?;
        let gallery = self.scenes.gallery(&config.limits, notify)?;
        let listener = TcpListener::bind(&self.listen).await.map_err(|error| cannot_listen(&self.listen, &error))?;
        let (store, place) = self.storage.open().await?;
        let server = Server::new(listener, Arc::new(store), gallery, config)?;

        // Before the address is printed, since whoever reads that may signal at once.
        let stop = stop_signal()?;
        let room = match opened {
            // The page offers to save it under the same name.
            Some((name, scene)) => {
                let query = format!("?file={}#", utf8_percent_encode(&name, ESCAPED));
                server.open(scene).await?.replacen('#', &query, 1) + "\n"
            }
            None => String::new(),
        };
        print(format!("{}\n{room}", server.origin()))?;
        let which = if room.is_empty() { "that" } else { "the second" };
        notify(&format!("Open {which} address in a browser. Rooms are kept in {place}."));
        notify(&match server.network_origin() {
            Some(origin) => format!("Other devices can use {origin}. Ctrl-C stops the server."),
            None => "To let other devices in, add --listen 0.0.0.0:8080. Ctrl-C stops the server.".into(),
        });
        server.serve(stop).await;
        Ok(())
    }

    fn config(&self) -> Config {
        Config {
            limits: Limits::from(&self.limits),
            public_url: self.public_url.clone(),
            advertise: self.storage.advertise.clone(),
            unload_after: Duration::from_secs(self.unload_after),
            ping_every: Duration::from_secs(self.ping_every),
            history: Retention { span: Duration::from_secs(self.history), bytes: self.history_bytes },
            most_versions: self.max_versions,
            most_pupils: self.max_pupils,
            answer_rate: self.max_answer_rate,
            wrong_codes: self.max_wrong_codes,
            new_rooms: self.max_new_rooms,
            machine: Some(self.machine.machine()),
            ..self.play.added_to(self.space.added_to(Config::from(&self.security)))
        }
    }
}
