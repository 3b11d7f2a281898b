//! What a request passes through before its handler, outermost first:
//!
//! 1. `node_requests`, in a cluster, authenticates requests from other nodes.
//! 2. `observe` records metrics and a log line.
//! 3. `refusal_pages` gives a browser a page in place of a refusal.
//! 4. `host_and_proxy` checks the host name and works out the client's address.
//! 5. `unknown_query`, on API routes, refuses misspelt query parameters.
//! 6. `relay`, on a room's routes, sends the request to the node that runs the room.
//! 7. `idempotency`, on writes, notes what a request with an `Idempotency-Key` is known by.

pub mod host_and_proxy;
pub mod idempotency;
pub mod node_requests;
pub mod observe;
pub mod refusal_pages;
pub mod relay;
pub mod unknown_query;
