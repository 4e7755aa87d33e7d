// Most licences ask that their text goes with every copy of the code, and a bundle is such a copy.
import { basename, join, resolve } from "node:path";
import { isFile, isFolder, listFolder, realPath } from "../core/disk.ts";
import { textOf } from "../core/files.ts";
import { diskFile } from "../core/folder.ts";
import { compareText, isWithin } from "../core/paths.ts";
import type { InputPolicy } from "./input-policy.ts";
import { type PackageJson, readPackageJson } from "./packages.ts";
import { isOutsideRoot, packageFolderOf } from "./sources.ts";

const LICENCE_NAME =
  /^(?:[\w.]+[-_])?(?:(?:un)?licen[cs]es?|copying|notices?|third-?party-?notices?(?:text)?)(?:[-_.].*)?$/i;
const CODE_NAME = /\.(?:[cm]?[jt]sx?|json|map)$/i;

/**
 * A comment for the end of the bundle, or "" where no dependency has code in it. `sources` are those with code in
 * the bundle. The comment starts with `/*!`, which other minifiers keep.
 */
export function readLicenceComment(sources: readonly string[], root: string, policy: InputPolicy): string {
  const folders = sources.flatMap((source) => {
    const folder = packageFolderOf(source);
    if (folder !== undefined) return [resolve(root, folder)];
    return (isOutsideRoot(source) && policy.findOutsidePackage(resolve(root, source))) || [];
  });
  // Two installed copies of one version give one notice.
  const notices = new Set([...new Set(folders)].map((folder) => readNotice(folder, policy)));
  if (notices.size === 0) return "";
  const text = ["This file holds code from the following packages.", ...[...notices].sort(compareText)].join("\n\n\n");
  return `\n/*! ${text.replaceAll("*/", "* /")}\n*/\n`;
}

function readNotice(folder: string, policy: InputPolicy): string {
  const json = readPackageJson(folder);
  const licence = declaredLicence(json);
  const title = [json?.name ?? basename(folder), json?.version].filter((part) => typeof part === "string").join("@");
  const named = /^SEE LICEN[CS]E IN (.+)$/i.exec(licence)?.[1];
  const paths = [...listLicenceFiles(folder), ...(named ? [join(folder, named)] : [])].filter(isFile).map(realPath);
  const texts = [...new Set(paths)]
    // A licence file can be a link, and its text ships like any other input.
    .filter((path) => isWithin(folder, path) && policy.refusalOf(path) === undefined)
    .map((path) => textOf(diskFile(path)).replace(/\r\n?/g, "\n").trimEnd());
  const body = texts.length > 0 ? texts : ["The package has no licence file."];
  return [`--- ${title} (${licence || "no licence declared"}) ---`, ...body].join("\n\n");
}

/** Older packages have an object, or a list of them, in the place of an SPDX expression. */
function declaredLicence(json: PackageJson | undefined): string {
  return [json?.license ?? json?.licenses]
    .flat()
    .map((entry) => (typeof entry === "string" ? entry : entry?.type))
    .filter((name) => typeof name === "string")
    .join(" OR ");
}

/** Also those in a LICENSES/ folder. */
function listLicenceFiles(folder: string): string[] {
  const list = (parent: string): string[] =>
    listFolder(parent)
      .map(({ name }) => name)
      .sort(compareText)
      .map((name) => join(parent, name));
  return list(folder)
    .filter((path) => LICENCE_NAME.test(basename(path)))
    .flatMap((path) => (isFolder(path) ? list(path) : [path]))
    .filter((path) => !CODE_NAME.test(path));
}
