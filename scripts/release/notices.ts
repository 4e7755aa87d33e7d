import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { compareText } from "../../lib/core/paths.ts";
import { packageFolder } from "../project.ts";

const RULE = "=".repeat(80);

const section = (title: string, text: string): string => `${RULE}\n${title}\n${RULE}\n\n${text.trim()}\n`;

function noticeOf(folder: string): string {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll("\\", "/"))
    // Deeper ones belong to code that the package has copied in.
    .filter((path) => /(^|\/)(licen[cs]e|notice|copying)(-\w+)?(\.md|\.txt)?$/i.test(path))
    .filter((path) => !path.includes("node_modules/"))
    .sort(compareText);
  if (files.length === 0 && !license) throw new Error(`${name} names no licence, so it cannot be shipped.`);
  const texts = new Set(files.map((file) => readFileSync(join(folder, file), "utf8").replaceAll("\r\n", "\n")));
  const by = author ? ` Its author is ${author.name ?? author}.` : "";
  const text = [...texts].join("\n\n") || `The package declares the ${license} licence and holds no text of it.${by}`;
  return section(`${name} ${version} (${license})`, text);
}

/** The licences of the packages in these folders. */
export function noticesOf(folders: readonly string[]): string {
  const notices = [...new Set(folders.map(noticeOf))].sort(compareText);
  return ["skillz includes the following work of others.\n", ...notices].join("\n");
}

/** Bun's packages hold no licence file. Its manual has the list of all that is linked into it. */
export function bunNotice(): string {
  const page = readFileSync(join(packageFolder("bun-types"), "docs/project/license.mdx"), "utf8");
  return section(`Bun ${Bun.version} (MIT), the runtime inside the binary`, page.replace(/^---.*?---/s, ""));
}
