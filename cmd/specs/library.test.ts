import { describe, expect, test } from "bun:test";
import { utimesSync } from "node:fs";
import { unzipSync } from "fflate";
import { skillText } from "./harness.ts";
import { consumer, typeErrors } from "./packed.ts";

const QUICK_START = `import { createAgentSkills, clarvisSkillRoots } from "agent-skillz";
import { renderSkillCatalog } from "agent-skillz/catalog";

const skills = createAgentSkills({ roots: clarvisSkillRoots({ workspace: process.cwd() }) });
const catalog = skills.listSkills();
const pdf = skills.loadSkill("pdf");
console.log(pdf?.body);
const script = skills.resourcePath("pdf", "scripts/extract.py");
console.log(script);
console.log(renderSkillCatalog(catalog, { heading: "# Skills" }));
`;

const TYPES = `import * as library from "agent-skillz";
import type { RenderSkillCatalogOptions } from "agent-skillz/catalog";

const skills: library.AgentSkills = library.createAgentSkills({ roots: library.hostSkillRoots({ hosts: ["codex"] }) });
export const score: number | undefined = skills.searchSkills("pdf", { limit: 1 })[0]?.score;
export const version: string | undefined = library.parseSkill("").frontmatter.version;
export const code: library.ErrorCode = new library.SkillError("not_found", "Gone.", { name: "pdf" }).code;
export const options: RenderSkillCatalogOptions = { format: "xml", budget: 100 };
export const bytes: number = (await library.packSkill("pdf")).bytes;
// @ts-expect-error: roots are required
library.createAgentSkills({});
// @ts-expect-error: the skill may be unknown
skills.loadSkill("pdf").body;
`;

const pdf = {
  ".agents/skills/pdf/SKILL.md": "---\nname: pdf\ndescription: Reads PDFs.\n---\n\nRun the script.\n",
  ".agents/skills/pdf/scripts/extract.py": { executable: "print(1)" },
};

test("the quick start runs on plain Node from the packed package", () => {
  const project = consumer({ ...pdf, "main.js": QUICK_START });
  const script = project.path(".agents/skills/pdf/scripts/extract.py");
  expect(project.exec("node", ["main.js"])).toMatchObject({
    stdout: `Run the script.\n${script}\n# Skills\n\n- **pdf** — Reads PDFs.\n\n`,
    stderr: "",
  });
});

test("the quick start and the other exports type-check", () => {
  expect(typeErrors(consumer({ "main.ts": QUICK_START, "types.ts": TYPES }), ["main.ts", "types.ts"])).toBe("");
});

test("warnings go to stderr, and cannot steer the terminal", () => {
  const project = consumer({ ...pdf, ".agents/skills/\x1b[2J/SKILL.md": "Broken.", "main.js": QUICK_START });
  const { code, stderr } = project.exec("node", ["main.js"]);
  expect(code).toBe(0);
  expect(stderr).toMatch(/^agent-skillz: skipping .*\\u001b\[2J.SKILL.md:1:1: The file has no frontmatter.\n$/);
});

describe("packSkill", () => {
  const PACK = `import { packSkill } from "agent-skillz";
console.log(JSON.stringify(await packSkill(JSON.parse(process.argv[2])).catch(({ code, message }) => ({ code, message }))));`;

  function packer(tree) {
    const project = consumer({ "demo/SKILL.md": skillText("demo"), ...tree, "pack.js": PACK });
    const pack = (options, env) => project.exec("node", ["pack.js", JSON.stringify(options)], { env }).json;
    const filesIn = (zip) => Object.keys(unzipSync(project.bytes(zip))).filter((path) => !path.endsWith("/"));
    return { project, pack, filesIn };
  }

  test("gives the same bytes each time, without secrets or its own output", () => {
    const { project, pack, filesIn } = packer({ "demo/.env": "A=1", "demo/references/a.md": "a" });
    const result = pack("demo");
    const first = project.bytes("demo/dist/demo.zip");
    expect(result).toEqual({ outFile: project.path("demo/dist/demo.zip"), bytes: first.length, entries: 2 });
    expect(filesIn(result.outFile)).toEqual(["demo/SKILL.md", "demo/references/a.md"]);
    utimesSync(project.path("demo/SKILL.md"), 1e9, 1e9);
    expect(project.bytes(pack({ skillDir: "demo", outFile: "b.zip" }, { TZ: "Asia/Tokyo" }).outFile)).toEqual(first);
    project.write({ "demo/references/b.md": "b" });
    expect(pack("demo").entries).toBe(3);
  });

  test("gives the zip that build gives, and asks for a build that is missing", () => {
    const { project, pack, filesIn } = packer({ "demo/src/main.ts": "console.log(1);" });
    expect(pack("demo").message).toContain("has to be bundled first");
    expect(project.run(["build", "demo", "--no-lint"]).code).toBe(0);
    const built = project.bytes("demo/dist/demo.zip");
    expect(project.bytes(pack("demo").outFile)).toEqual(built);
    expect(filesIn(pack({ skillDir: "demo", rootName: "top" }).outFile)).toEqual([
      "top/SKILL.md",
      "top/scripts/main.mjs",
    ]);
  });

  test("does not replace a file that it did not write, or pack what is no skill", () => {
    const { project, pack } = packer({ "out/demo.zip": "mine" });
    expect(pack({ skillDir: "demo", outDir: "out" }).message).toContain("not written by skillz");
    expect(project.read("out/demo.zip")).toBe("mine");
    expect(pack("out").code).toBe("not_found");
  });
});
