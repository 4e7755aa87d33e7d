// Installs Wine, and lays out the Windows binary as npm would unpack its two packages.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { filesOf } from "../../../lib/core/files.ts";
import { name } from "../../../package.json";
import { compileBinary } from "../../../scripts/binary.ts";
import { PROJECT } from "../../../scripts/project.ts";
import { installWine } from "../../../scripts/real/wine.ts";
import { mainPackage, platformName, platformPackage } from "../../../scripts/release/npm-packages.ts";
import { fetchParts } from "../../../scripts/release/parts.ts";
import { TARGETS, type Target } from "../../../scripts/release/targets.ts";

installWine(process.env.HOSTS ?? "");

const target = TARGETS.find(({ os }) => os === "win32") as Target;
const folder = join(PROJECT, "dist/windows");
rmSync(folder, { recursive: true, force: true });
const none = filesOf([]);
for (const [top, files] of [
  [name, mainPackage(none, none)],
  [platformName(target), platformPackage(target, none)],
] as const) {
  for (const [path, file] of files) await Bun.write(join(folder, top, path), file.read());
}
await compileBinary(join(folder, platformName(target), "skillz.exe"), await fetchParts(target));
