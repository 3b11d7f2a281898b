//! A stand-in for what lies between a node and its database: a pooler, or a network that loses connections.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use springroom_tests::Postgres;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream, UnixStream};

/// The startup parameters that PgBouncer takes by default.
const PARAMETERS: [&str; 7] =
    ["user", "database", "client_encoding", "datestyle", "timezone", "standard_conforming_strings", "application_name"];

#[derive(Default)]
struct Faults {
    /// A connection that sends this goes silent for good, but stays open.
    trigger: Option<&'static str>,
    silenced: usize,
}

pub struct Proxy {
    pub url: String,
    faults: Arc<Mutex<Faults>>,
}

impl Proxy {
    pub async fn to(postgres: &Postgres) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("postgres://test@{}/postgres?sslmode=disable", listener.local_addr().unwrap());
        let (socket, faults) = (postgres.socket(), Arc::<Mutex<Faults>>::default());
        let proxy = Self { url, faults: faults.clone() };
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(relay(client, socket.clone(), faults.clone()));
            }
        });
        proxy
    }

    pub fn silence(&self, trigger: Option<&'static str>) {
        *self.faults.lock().unwrap() = Faults { trigger, silenced: 0 };
    }

    /// How many connections have gone silent since the trigger was set.
    pub fn silenced(&self) -> usize {
        self.faults.lock().unwrap().silenced
    }
}

async fn relay(mut client: TcpStream, socket: PathBuf, faults: Arc<Mutex<Faults>>) -> std::io::Result<()> {
    client.set_nodelay(true)?;
    let length = client.read_u32().await?;
    let mut startup = vec![0; length as usize - 4];
    client.read_exact(&mut startup).await?;
    let parameters = String::from_utf8_lossy(&startup[4..]).to_lowercase();
    if !parameters.split('\0').step_by(2).all(|name| name.is_empty() || PARAMETERS.contains(&name)) {
        return Ok(());
    }
    let mut server = UnixStream::connect(socket).await?;
    server.write_all(&[&length.to_be_bytes(), &startup[..]].concat()).await?;

    let (mut request, mut answer) = (vec![0; 1 << 16], vec![0; 1 << 16]);
    loop {
        tokio::select! {
            read = server.read(&mut answer) => match read? {
                0 => return Ok(()),
                count => client.write_all(&answer[..count]).await?,
            },
            read = client.read(&mut request) => match &request[..read?] {
                [] => return Ok(()),
                request if faults.lock().unwrap().is_set_off_by(request) => break,
                request => server.write_all(request).await?,
            },
        }
    }
    std::future::pending().await
}

impl Faults {
    fn is_set_off_by(&mut self, request: &[u8]) -> bool {
        let is_hit = self.trigger.is_some_and(|trigger| String::from_utf8_lossy(request).contains(trigger));
        self.silenced += usize::from(is_hit);
        is_hit
    }
}
