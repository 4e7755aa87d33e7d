import { nodeOfVersion, Scratch, SYSTEM_NODE, skillText, type Tree } from "./harness.ts";

export const DEMO = "packages/skills/demo";
export const BUILT = `${DEMO}/dist/demo`;
export const SCRIPT = `${BUILT}/scripts/main.mjs`;
/** Node 18 where it is installed. One test that needs it skips otherwise, so CI cannot miss its absence. */
export const OLDEST_NODE = nodeOfVersion(18) ?? SYSTEM_NODE;

export const under = (folder: string, tree: Tree): Tree =>
  Object.fromEntries(Object.entries(tree).map(([path, entry]) => [`${folder}/${path}`, entry]));

export const scriptSkill = (name: string, main: string, more: Tree = {}): Tree =>
  under(`packages/skills/${name}`, { "SKILL.md": skillText(name), "src/main.ts": main, ...more });

export const dependency = (name: string, files: Tree, json = {}): Tree =>
  under(`node_modules/${name}`, { "package.json": JSON.stringify({ name, version: "1.0.0", ...json }), ...files });

export const ROOT_FILES: Tree = {
  "package.json": '{ "private": true }',
  "packages/shared/package.json": '{ "name": "@skills/shared", "exports": { ".": "./src/index.ts" } }',
  "packages/shared/src/index.ts": 'export const unit = "g";\n',
};

/** A workspace with one skill, `demo`. `own` is relative to the skill, and `more` to the root. */
export function workspace(main = 'console.log("one");\n', own: Tree = {}, more: Tree = {}): Scratch {
  return new Scratch({ ...ROOT_FILES, ...scriptSkill("demo", main, own), ...more });
}
