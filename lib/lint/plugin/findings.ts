import { type JsonFile, type JsonPath, jsonRangeOf } from "../../plugins/json-file.ts";
import type { Example, FileFinding } from "../rule.ts";

/** The place of a finding about one value of a JSON file. */
export function atValue(file: JsonFile, at: JsonPath): Pick<FileFinding, "source" | "range"> {
  return { source: file, range: jsonRangeOf(file, at) };
}

/** A Claude plugin named kitchen, with these other keys in its manifest. */
export function withManifest(keys: object = {}): Example {
  return { ".claude-plugin/plugin.json": `${JSON.stringify({ name: "kitchen", ...keys })}\n` };
}

/** A Claude marketplace with this one entry. */
export function withEntry(entry: object): Example {
  const marketplace = { name: "home", owner: { name: "Cook" }, plugins: [{ name: "kitchen", ...entry }] };
  return { ".claude-plugin/marketplace.json": `${JSON.stringify(marketplace)}\n` };
}

export function withSkill(name: string, fields = "", body = ""): Example {
  return { [`skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: Rescales recipes.\n${fields}---\n${body}` };
}
