// How a file of keys is told from a scene.

export const FORMAT = "springroom-keys";

/** @param {Blob} file One that cannot be read is not. */
export async function isKeysFile(file) {
  const start = file.slice(0, 200).text();
  return new RegExp(`^\\s*\\{\\s*"format"\\s*:\\s*"${FORMAT}"`).test(await start.catch(() => ""));
}
