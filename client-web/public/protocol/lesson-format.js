// How a lesson's file is told from a scene's, before either is sent anywhere.

/** A lesson's title, description and guide may come before its pages, and fit in this. */
const START_BYTES = 300_000;
const LESSON = /^\s*\{\s*"(title|description|guide|rights|pages)"|^\s*\{.*"pages"\s*:/s;

/**
 * The text of a file, gzipped or not, in any encoding that the server reads.
 * @param {Blob} file
 * @param {number} most Reading stops after about so many bytes.
 */
export async function textOf(file, most) {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const isGzip = first === 0x1f && second === 0x8b;
  const reader = (isGzip ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream()).getReader();
  const chunks = [];
  for (let size = 0; size <= most; ) {
    const { value } = await reader.read();
    if (!value) break;
    chunks.push(value);
    size += value.length;
  }
  await reader.cancel();
  const bytes = new Uint8Array(await new Blob(chunks).arrayBuffer());
  const isWhole = bytes.length <= most;
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()] ?? "utf-8";
  try {
    return { text: new TextDecoder(encoding, { fatal: isWhole }).decode(bytes), isWhole };
  } catch {
    return { text: new TextDecoder("windows-1252").decode(bytes), isWhole };
  }
}

/** @param {Blob} file One that cannot be read is not. A broken lesson is, so that its refusal can name the page. */
export function isLessonFile(file) {
  return textOf(file, START_BYTES).then(
    ({ text }) => LESSON.test(text.slice(0, START_BYTES)),
    () => false,
  );
}
