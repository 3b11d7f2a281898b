//! The addresses at which people reach the server.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use axum::http::Uri;

use super::network;

/// A scheme, host and port, as in `https://springs.example`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Origin {
    text: String,
    host: String,
    local: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("an address must be http:// or https:// and a host, with no path, as in https://springs.example")]
pub struct BadOrigin;

impl FromStr for Origin {
    type Err = BadOrigin;

    fn from_str(text: &str) -> Result<Self, BadOrigin> {
        /// The longest host name, with a scheme and a port.
        const LONGEST: usize = 270;
        let uri: Uri = text.parse().map_err(|_| BadOrigin)?;
        let (Some(scheme @ ("http" | "https")), Some(authority)) = (uri.scheme_str(), uri.authority()) else {
            return Err(BadOrigin);
        };
        if text.len() > LONGEST || authority.as_str().contains('@') || uri.path() != "/" || uri.query().is_some() {
            return Err(BadOrigin);
        }
        let host = authority.host().trim_matches(['[', ']']).to_ascii_lowercase();
        let by_name = host == "localhost" || host.ends_with(".localhost");
        let local = by_name || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback() || ip.is_unspecified());
        Ok(Self { text: format!("{scheme}://{authority}"), host, local })
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Origin {
    /// Where a browser on this machine finds a server that listens at `address`.
    pub(crate) fn on_this_machine(mut address: SocketAddr) -> Self {
        match address.ip() {
            IpAddr::V4(ip) if ip.is_unspecified() => address.set_ip(Ipv4Addr::LOCALHOST.into()),
            IpAddr::V6(ip) if ip.is_unspecified() => address.set_ip(Ipv6Addr::LOCALHOST.into()),
            _ => {}
        }
        Self { text: format!("http://{address}"), host: address.ip().to_string(), local: address.ip().is_loopback() }
    }

    /// Where other devices are likeliest to find it, if they can.
    pub(crate) fn on_the_network(address: SocketAddr) -> Option<Self> {
        if address.ip().is_unspecified() {
            return Self::on_each_network(address).next().map(|(origin, _)| origin);
        }
        Some(Self::on_this_machine(address)).filter(|origin| !origin.local)
    }

    /// Everywhere that they may find it, the likeliest first, each with the name of its interface.
    pub(crate) fn on_each_network(address: SocketAddr) -> impl Iterator<Item = (Self, String)> {
        let interfaces = network::likeliest_first(address).into_iter();
        interfaces.map(move |one| (Self::on_this_machine((one.ip, address.port()).into()), one.name))
    }

    /// Where the other nodes of a cluster find it. They send each other keys, so a private network counts for more than
    /// the default route, which may well be the public one.
    pub(crate) fn among_nodes(mut address: SocketAddr) -> Self {
        let best = network::interfaces(address).into_iter().map(|one| one.ip).min_by_key(|&ip| network::rank(ip));
        address.set_ip(best.unwrap_or(address.ip()));
        Self::on_this_machine(address)
    }

    pub(crate) fn host(&self) -> &str {
        &self.host
    }

    /// Whether it is a loopback address, which other devices cannot use.
    pub(crate) fn is_local(&self) -> bool {
        self.local
    }

    pub(crate) fn room_link(&self, room: &str, key: &str) -> String {
        format!("{self}/r/{room}#{key}")
    }

    pub(crate) fn class_link(&self, class: &str, key: &str) -> String {
        format!("{self}/c/{class}#{key}")
    }

    pub(crate) fn join_link(&self, code: &str) -> String {
        format!("{self}/join#{code}")
    }
}
