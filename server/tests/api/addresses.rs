//! The server's addresses on its networks, from which a host or a teacher picks the one for links.

use std::sync::Arc;

use springroom::store::Store;
use springroom::{Config, Gallery, Server};
use springroom_protocol::http::{NetworkAddress, NewRoom, Sharing};
use springroom_protocol::{ClassDetails, NewClass};
use springroom_tests::answer;
use tokio::net::TcpListener;

#[tokio::test]
async fn links_have_the_first_address_unless_another_is_picked() {
    let up = |one: &if_addrs::Interface| one.is_oper_up() && !one.is_loopback() && !one.is_link_local();
    let networks = if_addrs::get_if_addrs().unwrap().into_iter().filter(|one| up(one) && one.ip().is_ipv4()).count();
    for (listen, public_url, expected) in
        [("0.0.0.0:0", "", networks), ("127.0.0.1:0", "", 0), ("0.0.0.0:0", "https://springs.example", 0)]
    {
        let folder = tempfile::tempdir().unwrap();
        let store = Arc::new(Store::open(folder.path()).await.unwrap());
        let config = Config { public_url: public_url.parse().ok(), ..Config::default() };
        let server = Server::new(TcpListener::bind(listen).await.unwrap(), store, Gallery::bundled(), config).unwrap();
        let api = format!("{}/api/v1", server.origin());
        tokio::spawn(server.serve(std::future::pending()));
        let http = reqwest::Client::builder().no_proxy().build().unwrap();
        let room: NewRoom = answer(http.post(format!("{api}/rooms"))).await;
        let class: NewClass = answer(http.post(format!("{api}/classes"))).await;
        let of_room = |route: &str| http.get(format!("{api}/rooms/{}{route}", room.id)).bearer_auth(&room.keys.host);
        let of_class = |route: &str| http.get(format!("{api}/classes/{}{route}", class.id)).bearer_auth(&class.key);

        let addresses: Vec<NetworkAddress> = answer(of_room("/addresses")).await;
        assert_eq!(addresses.len(), expected, "{listen} {public_url}");
        assert_eq!(answer::<Vec<NetworkAddress>>(of_class("/addresses")).await, addresses);
        let behind_a_proxy: Vec<NetworkAddress> = answer(of_room("/addresses?origin=https://school.example")).await;
        assert_eq!(behind_a_proxy, []);
        for (index, NetworkAddress { origin, .. }) in addresses.iter().enumerate() {
            let query = if index == 0 { String::new() } else { format!("?origin={origin}") };
            let sharing: Sharing = answer(of_room(&format!("/share{query}"))).await;
            let details: ClassDetails = answer(of_class(&query)).await;
            assert!(sharing.links[0].url.starts_with(origin) && details.join_url.starts_with(origin));
        }
    }
}
