import { el, setText } from "./dom.js";

/**
 * Opens the system's file chooser. It has no filter, since phones grey out extensions that they do not know.
 * @param {(file: File) => void} use
 */
export function chooseFile(use) {
  const input = el("input", { type: "file" });
  input.addEventListener("change", () => input.files?.[0] && use(input.files[0]));
  input.click();
}

/**
 * Takes files dropped anywhere on the page, and says so while one is held over it.
 * @param {() => string} invitation
 * @param {(file: File) => void} use
 */
export function acceptDrops(invitation, use) {
  const words = el("p");
  const veil = document.body.appendChild(el("div", { class: "drop-veil", hidden: true }, words));
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setText(words, invitation());
    veil.hidden = false;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) veil.hidden = true;
  });
  addEventListener("drop", (event) => {
    veil.hidden = true;
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    use(file);
  });
}

/**
 * Has the browser download a file.
 * @param {string} title
 * @param {string} extension
 * @param {Blob} contents
 */
export function saveFile(title, extension, contents) {
  const name = title.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "scene";
  // Given a text type, some browsers would add ".txt" to the name.
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  el("a", { href, download: `${name}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
