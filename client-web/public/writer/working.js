import { explain } from "../common/text.js";

/**
 * Does one slow thing at a time, and says why if it fails.
 * @param {import("./writer.js").Writer} writer
 * @param {() => Promise<unknown>} work
 */
export async function working({ notices }, work) {
  const { classList } = document.body;
  if (classList.contains("busy")) return;
  classList.add("busy");
  try {
    await work();
  } catch (error) {
    notices.emit({ text: explain(error), alarm: true });
  } finally {
    classList.remove("busy");
  }
}
