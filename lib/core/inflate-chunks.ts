import { Inflate } from "fflate";
import { CHUNK_BYTES } from "./files.ts";

/** Deflate expands at most about a thousandfold, so this much input never gives more than some 16 MiB. */
const INPUT_BYTES = 16 * 1024;

/** Inflates piece by piece, which Node's zlib can do only asynchronously. It ends early where the data is damaged. */
export function* inflateChunks(packed: Iterable<Uint8Array>): Generator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const inflate = new Inflate((bytes) => bytes.length > 0 && ready.push(bytes));
  let fruitlessBytes = 0;
  for (const chunk of packed) {
    for (let at = 0; at < chunk.length; at += INPUT_BYTES) {
      try {
        inflate.push(chunk.subarray(at, at + INPUT_BYTES));
      } catch {
        return;
      }
      // fflate keeps, and copies again, all that follows the end of the stream.
      fruitlessBytes = ready.length > 0 ? 0 : fruitlessBytes + INPUT_BYTES;
      if (fruitlessBytes > CHUNK_BYTES) return;
      yield* ready.splice(0);
    }
  }
}
