// The files below a site's /.well-known/agent-skills/. `npx skills` takes each skill's archive and checks its digest.
// OpenCode takes the loose files that the same entry lists.

import { type Files, fileOf, type SkillFile, sha256 } from "../core/files.ts";
import { compareText } from "../core/paths.ts";
import { writeZip } from "../core/zip.ts";
import { INDEX_SCHEMA } from "../remote/source.ts";
import type { StagedSkill } from "../skill/stage.ts";

export interface SiteSkill {
  readonly staged: StagedSkill;
  readonly description: string;
}

/** The same skills give the same bytes. Every address is relative, so the site works below any path. */
export function siteFiles(skills: readonly SiteSkill[]): Files {
  const files = new Map<string, SkillFile>();
  const inOrder = skills.toSorted((a, b) => compareText(a.staged.name, b.staged.name));
  const entries = inOrder.map(({ staged: { name, files: own }, description }) => {
    // An index's archive has SKILL.md at its root, where the zip of `build` has a folder.
    const archive = writeZip(undefined, own);
    const digest = `sha256:${sha256(archive)}`;
    files.set(`${name}.zip`, fileOf(archive));
    for (const [path, file] of own) files.set(`${name}/${path}`, file);
    const url = `${encodeURIComponent(name)}.zip`;
    // OpenCode keeps its first download for good, unless `version` changes.
    return { name, description, type: "archive", url, digest, version: digest, files: [...own.keys()] };
  });
  return files.set("index.json", fileOf(`${JSON.stringify({ $schema: INDEX_SCHEMA, skills: entries }, null, 2)}\n`));
}
