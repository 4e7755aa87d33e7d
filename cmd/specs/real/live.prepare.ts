// Installs llama.cpp and a small model that calls tools. They keep about 2.2 GB, and the download needs 3.5 GB more.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { LIVE_FOLDER, LIVE_PROGRAMS, LIVE_SCRIPTS, LIVE_WEIGHTS } from "./live-model.ts";

const MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct";
const PACKAGES = ["llama.cpp=9222=cpu*", "gguf=0.17.1", "safetensors", "ml_dtypes", "huggingface_hub"];

function run(program: string, args: readonly string[]): void {
  const { status, error } = spawnSync(program, args, { stdio: "inherit" });
  if (status === 0) return;
  console.error(error ? `The live model needs ${program} on the PATH.` : `${program} failed.`);
  process.exit(2);
}

if (!existsSync(join(LIVE_PROGRAMS, "llama-server"))) {
  run("micromamba", ["create", "-y", "-q", "-p", join(LIVE_FOLDER, "programs"), "-c", "conda-forge", ...PACKAGES]);
}
if (!existsSync(LIVE_WEIGHTS))
  run(join(LIVE_PROGRAMS, "python"), [join(LIVE_SCRIPTS, "download.py"), MODEL, LIVE_WEIGHTS]);
