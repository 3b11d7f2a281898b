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
 * Takes a file dropped anywhere on the page, and says so while one is held over it. Of several, it asks which.
 * While a dialog is open it takes none, since what that did would be out of sight.
 * @param {() => string} invitation
 * @param {(file: File) => void} use
 */
export function acceptDrops(invitation, use) {
  const words = el("p");
  const overlay = document.body.appendChild(el("div", { class: "drop-overlay", hidden: true }, words));
  const topDialog = () => [...document.querySelectorAll("dialog[open]")].at(-1);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    const dialog = topDialog();
    setText(words, dialog ? "To open a file, close this first" : invitation());
    // Nothing outside a modal dialog can be drawn over it.
    if (overlay.parentNode !== (dialog ?? document.body)) (dialog ?? document.body).append(overlay);
    overlay.hidden = false;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) overlay.hidden = true;
  });
  addEventListener("drop", (event) => {
    overlay.hidden = true;
    const dropped = [...(event.dataTransfer?.items ?? [])].flatMap((item) => {
      const entry = item.webkitGetAsEntry();
      return (entry?.isDirectory ? /** @type {FileSystemDirectoryEntry} */ (entry) : item.getAsFile()) ?? [];
    });
    if (dropped.length === 0) return;
    event.preventDefault();
    if (topDialog()) return;
    if (dropped.length === 1 && dropped[0] instanceof File) return use(dropped[0]);
    import("./dropped-files.js").then(
      ({ chooseDropped }) => chooseDropped(dropped, use),
      () => alert("That could not be opened. Try again once the connection is back."),
    );
  });
}

/**
 * Has the browser download a file that is named after a title.
 * @param {string} title
 * @param {string} extension
 * @param {Blob} contents
 */
export function saveFile(title, extension, contents) {
  const stem = title.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "scene";
  saveAs(`${stem}.${extension}`, contents);
}

/**
 * @param {string} name
 * @param {Blob} contents
 */
export function saveAs(name, contents) {
  // Given a text type, some browsers would add ".txt" to the name.
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
