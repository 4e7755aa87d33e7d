import { packTar } from "modern-tar";
import { type Files, modeOf } from "../../lib/core/files.ts";

const MTIME = new Date(Date.UTC(2000, 0, 1));

/** The same files give the same bytes, whatever the clock, owner or umask. Everything sits under `top/`. */
export async function writeTarball(top: string, files: Files): Promise<Uint8Array> {
  const entries = [...files].map(([path, file]) => ({
    header: { name: `${top}/${path}`, size: file.size, mode: modeOf(file), mtime: MTIME },
    body: file.read(),
  }));
  return Bun.gzipSync((await packTar(entries)) as Uint8Array<ArrayBuffer>, { library: "libdeflate" });
}
