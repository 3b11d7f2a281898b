// A room's page and a play page run this small script first, so that the socket opens while the rest is downloaded.

import { tabStore } from "./common/storage.js";
import { readLink } from "./protocol/links.js";
import { openEarlySocket } from "./room/early-socket.js";

const { address } = readLink(location);
// A play page connects only once it is seen, and a frame may be far down its page.
const mayWait = address.copy && (document.hidden || top !== self);
if (!mayWait && tabStore.get("line", "socket") === "socket") openEarlySocket(address);
