import { deviceStore } from "../common/storage.js";
import { hasStatus } from "../protocol/http.js";
import { ask, textField } from "./ask.js";

/**
 * Makes something on a server that may want its admin key for that. The key is asked for once, and remembered.
 * @template T
 * @param {(key: string) => Promise<T>} make
 * @returns {Promise<T | undefined>} Nothing if no key was given.
 */
export async function withAdminKey(make) {
  try {
    return await make(deviceStore.get("admin", ""));
  } catch (error) {
    if (!hasStatus(error, 401)) throw error;
  }
  const { input, element } = textField("Admin key", { type: "password", pattern: "\\s*[!-~]+\\s*" });
  const why = "This server asks for its admin key first. Whoever runs it has that. This browser will remember it.";
  const run = async () => {
    const key = input.value.trim();
    const made = await make(key).catch((error) => {
      throw hasStatus(error, 401) ? new Error("That is not this server's admin key.") : error;
    });
    deviceStore.set("admin", key);
    return made;
  };
  return ask("A key is needed", [why, element], { label: "Continue", run });
}
