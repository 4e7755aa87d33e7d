// The settings with which a user keeps a skill from a host's model. Each reader was held against the real host.
import { basename, dirname, join, resolve } from "node:path";
import picomatch from "picomatch";
import { resolveRealPath } from "../core/disk.ts";
import { expandHome, relativePosix } from "../core/paths.ts";
import type { HostId } from "../hosts/table.ts";
import type { Restriction } from "./restriction.ts";
import type { RootedSkill } from "./roots.ts";
import {
  entriesAt,
  itemsAt,
  readClaudeSettings,
  type SettingsFile,
  type SettingsReader,
  textAt,
  textsAt,
  valueAt,
} from "./settings-files.ts";

/** Takes the skill under the name that the host gives it. */
export type RestrictionFinder = (skill: RootedSkill) => Restriction | undefined;

const CLAUDE_OVERRIDES = new Map<unknown, Restriction["effect"]>([
  ["off", "off"],
  ["user-invocable-only", "hidden"],
  ["name-only", "name-only"],
]);

function claudeCode(reader: SettingsReader): RestrictionFinder {
  const files = readClaudeSettings(reader);
  return ({ name, root }) => {
    const overrideIn = (file?: SettingsFile): unknown => valueAt(file?.data, "skillOverrides", name);
    const nearest = root.plugin ? undefined : files.findLast((file) => overrideIn(file) !== undefined);
    const effect = CLAUDE_OVERRIDES.get(overrideIn(nearest));
    if (nearest && effect) return { effect, file: nearest.path, setting: `skillOverrides.${name}` };
    const rules = ["Skill", `Skill(${name})`, `Skill(${name} *)`, `Skill(${name}:*)`];
    const denying = files.find(({ data }) => textsAt(data, "permissions", "deny").some((rule) => rules.includes(rule)));
    return denying && { effect: "denied", file: denying.path, setting: "permissions.deny" };
  };
}

/** The last entry that names a skill decides. A project's own config.toml has no say. */
function codex({ read, ownPath, home }: SettingsReader): RestrictionFinder {
  const { path: file, data } = read(ownPath("codex", "config.toml"));
  const entries = itemsAt(data, "skills", "config").map((entry) => {
    const written = textAt(entry, "path");
    const path = written && resolveRealPath(resolve(dirname(file), expandHome(written, home)));
    return { path, name: textAt(entry, "name"), enabled: valueAt(entry, "enabled") };
  });
  return (skill) => {
    const entryPath = join(skill.realPath, basename(skill.entryPath));
    const last = entries.findLast(({ name, path }) => name === skill.name || path === entryPath);
    return last?.enabled === false ? { effect: "off", file, setting: "skills.config" } : undefined;
  };
}

function gemini({ read, ownPath, project }: SettingsReader): RestrictionFinder {
  const files = [ownPath("gemini", "settings.json"), join(project, ".gemini/settings.json")].map(read);
  const switching = files.findLast(({ data }) => valueAt(data, "skills", "enabled") !== undefined);
  if (switching && valueAt(switching.data, "skills", "enabled") === false)
    return () => ({ effect: "off", file: switching.path, setting: "skills.enabled" });
  return ({ name }) => {
    const isNamed = (written: string): boolean => written.toLowerCase() === name.toLowerCase();
    const file = files.find(({ data }) => textsAt(data, "skills", "disabled").some(isNamed))?.path;
    if (file === undefined) return undefined;
    return { effect: "off", file, setting: "skills.disabled", command: ["gemini", "skills", "enable", name] };
  };
}

function copilot({ read, ownPath }: SettingsReader): RestrictionFinder {
  const { path: file, data } = read(ownPath("copilot", "settings.json"));
  const disabled = new Set(textsAt(data, "disabledSkills"));
  return ({ name }) =>
    disabled.has(name)
      ? { effect: "off", file, setting: "disabledSkills", command: ["copilot", "skill", "enable", name] }
      : undefined;
}

const matchesGlob = (text: string, glob: string): boolean =>
  glob !== "" && picomatch.isMatch(text, glob, { dot: true });

/** The files are merged key by key, and then the last pattern that matches decides. */
function opencode({ read, ownPath, project }: SettingsReader): RestrictionFinder {
  const paths = [ownPath("opencode"), project, join(project, ".opencode")].flatMap((folder) =>
    ["opencode.json", "opencode.jsonc"].map((name) => join(folder, name)),
  );
  const rules = new Map<string, { action: unknown; file: string; setting: string }>();
  for (const { path: file, data } of paths.map(read)) {
    if (valueAt(data, "tools", "skill") === false) rules.set("*", { action: "deny", file, setting: "tools.skill" });
    const [forAll, setting] = [textAt(data, "permission", "skill"), "permission.skill"];
    if (forAll) rules.clear();
    const written = forAll ? [["*", forAll] as const] : entriesAt(data, "permission", "skill");
    for (const [pattern, action] of written) rules.set(pattern, { action, file, setting });
  }
  return ({ name }) => {
    const [, last] = [...rules].findLast(([pattern]) => matchesGlob(name, pattern)) ?? [];
    return last?.action === "deny" ? { effect: "off", file: last.file, setting: last.setting } : undefined;
  };
}

/** Each file is for the skills of its own scope. `-path` wins over `+path`, and that over `!glob`. */
function pi({ read, ownPath, project, home }: SettingsReader): RestrictionFinder {
  return ({ root, path, entryPath }) => {
    const { path: file, data } = read(
      join(root.scope === "user" || project === home ? ownPath("pi") : join(project, ".pi"), "settings.json"),
    );
    const marked = (mark: string): string[] =>
      textsAt(data, "skills").flatMap((entry) => (entry.startsWith(mark) ? entry.slice(1).replace(/^\.\//, "") : []));
    const paths = [path, entryPath].flatMap((absolute) => [absolute, relativePosix(dirname(root.path), absolute)]);
    const isNamed = (mark: string): boolean => marked(mark).some((entry) => paths.includes(entry));
    const isExcluded = marked("!").some((glob) => [...paths, basename(path)].some((text) => matchesGlob(text, glob)));
    return isNamed("-") || (isExcluded && !isNamed("+")) ? { effect: "off", file, setting: "skills" } : undefined;
  };
}

function openclaw({ read, ownPath }: SettingsReader): RestrictionFinder {
  const { path: file, data } = read(ownPath("openclaw", "openclaw.json"));
  return ({ name, frontmatter }) => {
    const key = textAt(frontmatter, "metadata", "openclaw", "skillKey") ?? name;
    if (valueAt(data, "skills", "entries", key, "enabled") !== false) return undefined;
    return { effect: "off", file, setting: `skills.entries.${key}.enabled` };
  };
}

const FINDERS: Readonly<Partial<Record<HostId, (reader: SettingsReader) => RestrictionFinder>>> = {
  "claude-code": claudeCode,
  codex,
  gemini,
  copilot,
  opencode,
  pi,
  openclaw,
};

export function restrictionFinder(host: HostId, reader: SettingsReader): RestrictionFinder {
  return FINDERS[host]?.(reader) ?? (() => undefined);
}
