// A puzzle in the fragment of an address. These addresses are a stored format: every version must keep opening.
//
// Version 1 is `#v1=` and then the file as UTF-8, compressed with raw DEFLATE, in base64url without padding.

/** A short address can unpack to any size. */
const MOST_BYTES = 1 << 20;
const TOO_LARGE = "A shared puzzle may have at most 1 MB.";

/**
 * @param {string} text
 * @returns {Promise<string>} The fragment, with its `#`.
 */
export async function toFragment(text) {
  const file = new Blob([text]);
  if (file.size > MOST_BYTES) throw new Error(TOO_LARGE);
  const packed = await new Response(file.stream().pipeThrough(new CompressionStream("deflate-raw"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return `#v1=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/**
 * @param {string} fragment
 * @returns {Promise<string | null>} The puzzle, or null if the fragment is not meant to hold one.
 */
export async function fromFragment(fragment) {
  const [, version, data] = fragment.match(/^#v(\d+)=(.*)$/s) ?? [];
  if (version === undefined) return null;
  if (version !== "1") throw new Error("This address was made by a later version of the playground.");
  const chunks = await unpacked(data).catch(() => {
    throw new Error("This address is damaged. Perhaps it was cut short when it was sent.");
  });
  const file = new Blob(chunks);
  if (file.size > MOST_BYTES) throw new Error(TOO_LARGE);
  return file.text();
}

/**
 * Ends early once it is past the limit.
 * @param {string} data
 */
async function unpacked(data) {
  const packed = Uint8Array.from(atob(data.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
  // A browser unpacks all of a piece at once, and that can be a thousand times as large.
  const pieceBytes = 1024;
  let sent = 0;
  const pieces = new ReadableStream({
    pull: (stream) => (sent < packed.length ? stream.enqueue(packed.subarray(sent, (sent += pieceBytes))) : stream.close()),
  });
  const reader = pieces.pipeThrough(new DecompressionStream("deflate-raw")).getReader();
  const chunks = [];
  for (let bytes = 0; bytes <= MOST_BYTES; ) {
    const { done, value } = await reader.read();
    if (done) break;
    chunks.push(value);
    bytes += value.length;
  }
  return chunks;
}
