import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Files, fileOf, filesOf, type SkillFile, sha256 } from "../../lib/core/files.ts";
import { compareText } from "../../lib/core/paths.ts";
import { writeZip } from "../../lib/core/zip.ts";
import { writeAtomic } from "../../lib/place/file.ts";
import { name, version } from "../../package.json";
import { compileBinary } from "../binary.ts";
import { EMBEDDED_TYPES } from "../embedded.ts";
import { buildLibrary } from "../library.ts";
import { PROJECT, packageFolder } from "../project.ts";
import { RELEASES } from "./address.ts";
import { formulaOf } from "./formula.ts";
import { bunNotice, noticesOf } from "./notices.ts";
import { LIBRARY_NAME, libraryPackage, mainPackage, platformName, platformPackage } from "./npm-packages.ts";
import { fetchParts } from "./parts.ts";
import { mustRun } from "./run.ts";
import { writeTarball } from "./tar.ts";
import { archiveOf, type Target } from "./targets.ts";
import { packExtension } from "./vscode.ts";

const NOTICES = "THIRD_PARTY_NOTICES.txt";

export interface ReleaseOptions {
  readonly targets: readonly Target[];
  readonly out: string;
  /** Re-sign the macOS binaries, which takes a Mac. */
  readonly sign: boolean;
  onWritten(path: string, bytes: number): void;
}

const readFiles = (folder: string, paths: readonly string[]): [string, SkillFile][] =>
  paths.map((path) => [path.replaceAll("\\", "/"), fileOf(readFileSync(join(folder, path)))]);

/** What the archive of a target holds. */
async function contentsOf(target: Target, work: string, sign: boolean): Promise<Files> {
  const file = `skillz${target.suffix}`;
  const binary = join(work, file);
  const bundled = await compileBinary(binary, await fetchParts(target));
  if (sign && target.os === "darwin") {
    await mustRun(["codesign", "--force", "--sign", "-", "--identifier", "skillz", binary]);
    await mustRun(["codesign", "--verify", "--strict", binary]);
  }
  // The addon is compiled from node-addon-api's headers.
  const notices = noticesOf([...bundled, ...Object.values(EMBEDDED_TYPES), packageFolder("node-addon-api")]);
  return filesOf([
    [file, fileOf(readFileSync(binary), true)],
    [NOTICES, fileOf(`${notices}\n${bunNotice()}`)],
    ...readFiles(PROJECT, ["LICENSE"]),
  ]);
}

async function libraryContents(folder: string): Promise<[library: Files, documents: Files]> {
  const notices = noticesOf(await buildLibrary(folder));
  const documents = ["LICENSE", "README.md"].filter((file) => existsSync(join(PROJECT, file)));
  return [
    filesOf(readFiles(folder, [...new Bun.Glob("**").scanSync(folder)])),
    filesOf([...readFiles(PROJECT, documents), [NOTICES, fileOf(notices)]]),
  ];
}

function installScript(): string {
  const script = readFileSync(join(PROJECT, "install.sh"), "utf8");
  return script.replace("default_base_url=''", () => `default_base_url='${RELEASES}'`);
}

export async function writeRelease({ targets, out, sign, onWritten }: ReleaseOptions): Promise<void> {
  const sums = new Map<string, string>();
  function write(file: string, content: string | Uint8Array): void {
    writeAtomic(join(out, file), content);
    sums.set(file, sha256(content));
    onWritten(file, Buffer.byteLength(content));
  }

  const work = mkdtempSync(join(tmpdir(), "skillz-release-"));
  try {
    for (const target of targets) {
      const contents = await contentsOf(target, work, sign);
      const top = `skillz-${target.id}`;
      write(archiveOf(target), await writeTarball(top, contents));
      if (target.os === "win32") write(`${top}.zip`, writeZip(top, contents));
      write(`${platformName(target)}-${version}.tgz`, await writeTarball("package", platformPackage(target, contents)));
      if (!sums.has(NOTICES)) write(NOTICES, contents.get(NOTICES)?.read() ?? "");
    }
    const library = await libraryContents(join(work, "library"));
    write(`${name}-${version}.tgz`, await writeTarball("package", mainPackage(...library)));
    write(`${LIBRARY_NAME}-${version}.tgz`, await writeTarball("package", libraryPackage(...library)));
    write(`skillz-${version}.vsix`, await packExtension());
  } finally {
    rmSync(work, { recursive: true });
  }
  write("install.sh", installScript());
  write("skillz.rb", formulaOf(sums));
  const lines = [...sums.keys()].sort(compareText).map((file) => `${sums.get(file)}  ${file}\n`);
  write("SHA256SUMS", lines.join(""));
}
