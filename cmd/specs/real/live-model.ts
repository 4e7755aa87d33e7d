// Where the live model is kept. live.prepare.ts puts it there.
import { join, resolve } from "node:path";

export const LIVE_FOLDER: string = join(process.env.HOSTS ?? "", "live-model");
export const LIVE_PROGRAMS: string = join(LIVE_FOLDER, "programs/bin");
export const LIVE_WEIGHTS: string = join(LIVE_FOLDER, "model.gguf");
export const LIVE_SCRIPTS: string = resolve(import.meta.dir, "../../../scripts/real/live-model");
