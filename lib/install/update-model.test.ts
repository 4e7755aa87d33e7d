// Upstream changes, local edits, conflicts, updates, rollbacks and kills in a seeded order. No edit may leave the skill's folders.
import { expect, test } from "bun:test";
import fc from "fast-check";
import { skillText } from "../../cmd/specs/harness.ts";
import { Upstream } from "../../cmd/specs/upstream.ts";
import { watchWrites } from "../place/fixtures/disk-seam.ts";
import { installSkills } from "./install-many.ts";
import { updateSkills } from "./update.ts";

const COPIES = [".agents/skills/tea", ".claude/skills/tea"];
const LOCK = "skillz.lock.json";
const SLOTS = 40;
const ROUNDS = Number(process.env.SKILLZ_TEST_ROUNDS ?? 2);

/** Each slot is a line between two that never change. Upstream owns the first three. */
const textOf = (slots) =>
  skillText(
    "tea",
    Array.from({ length: SLOTS }, (_, slot) => `# ${slot}\n${slots[slot] ?? `free ${slot}`}\n`).join(""),
  );

const step = fc.record({
  slot: fc.nat(2),
  copy: fc.constantFrom(...COPIES),
  triesConflict: fc.constantFrom(true, false, false, false),
  edit: fc.constantFrom("line", "line", "file", "none"),
  command: fc.constantFrom("update", "update", "rollback", "restore"),
  // A run that moves both copies makes about fifty writes in the project.
  killAt: fc.option(fc.integer({ min: 0, max: 55 }), { freq: 5, nil: Number.POSITIVE_INFINITY }),
});
const histories = fc.sample(fc.noBias(fc.array(step, { minLength: 12, maxLength: 12 })), { seed: 12, numRuns: ROUNDS });

let kills = 0;

test.each(histories.map((steps, index) => [index, steps]))("history %d loses no edit", async (_, steps) => {
  const upstreamSlots = [];
  const upstream = new Upstream({ "tea/SKILL.md": textOf(upstreamSlots) });
  const project = upstream.project();
  const { dir: cwd, env } = project;
  const request = {
    cwd,
    env,
    hosts: [],
    skills: [],
    global: false,
    force: false,
    dryRun: false,
    lint: false,
    diff: false,
  };
  await installSkills(["acme/kit"], request);
  const locks = [project.read(LOCK)];
  const [lineEdits, fileEdits] = [[], []];

  async function runUntil(killAt, command) {
    let writes = 0;
    // Once dead, it makes no write at all, not even to tidy up.
    const die = (_, args) => {
      if (writes > killAt || (args.some((arg) => String(arg).startsWith(cwd)) && ++writes > killAt))
        throw new Error("killed");
    };
    await watchWrites(die, async () => command([], request)).catch((error) => expect(error.message).toBe("killed"));
    if (writes > killAt) kills++;
  }

  /** Edits the line that upstream has just changed, and takes that back once the update has refused it. */
  async function expectHarmlessConflict(path, slot) {
    const [text, lock] = [project.read(path), project.read(LOCK)];
    const contested = text.replace(new RegExp(`(?<=^# ${slot}\\n).*`, "m"), "contested");
    project.write({ [path]: contested });
    expect((await updateSkills([], request)).skills[0].status).toBe("conflict");
    expect([project.read(path), project.read(LOCK)]).toEqual([contested, lock]);
    project.write({ [path]: text });
  }

  for (const [index, { slot, copy, triesConflict, edit, command, killAt }] of steps.entries()) {
    upstreamSlots[slot] = `upstream ${index}`;
    upstream.commit({ "tea/SKILL.md": textOf(upstreamSlots) });
    // A kill may have left this copy set aside.
    if (edit === "line" && project.exists(copy)) {
      const own = 3 + index;
      lineEdits[own] = `mine ${index}`;
      const path = `${copy}/SKILL.md`;
      project.write({ [path]: project.read(path).replace(`free ${own}\n`, `mine ${index}\n`) });
    } else if (edit === "file" && project.exists(copy)) {
      fileEdits.push(`mine-${index}.md`);
      project.write({ [`${copy}/mine-${index}.md`]: "Mine." });
    }
    if (triesConflict && project.exists(copy)) await expectHarmlessConflict(`${copy}/SKILL.md`, slot);
    if (command === "rollback") project.write({ [LOCK]: locks[index % locks.length] });
    await runUntil(killAt, command === "update" ? updateSkills : installSkills);
    locks.push(project.read(LOCK));
  }

  upstreamSlots[0] = "last";
  upstream.commit({ "tea/SKILL.md": textOf(upstreamSlots) });
  expect((await updateSkills([], request)).skills[0].error).toBeUndefined();
  expect(JSON.parse(project.read(LOCK)).skills.tea.commit).toBe(upstream.git("rev-parse", "HEAD"));
  for (const copy of COPIES) {
    expect(project.read(`${copy}/SKILL.md`)).toBe(textOf(Object.assign([], upstreamSlots, lineEdits)));
    expect(project.list(copy)).toEqual(["SKILL.md", ...fileEdits].sort());
  }
});

test("some of those runs were killed", () => expect(kills).toBeGreaterThan(0));
