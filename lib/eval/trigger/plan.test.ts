import { expect, test } from "bun:test";
import { skillText } from "../../../cmd/specs/harness.ts";
import { fileOf, filesOf } from "../../core/files.ts";
import { skillOf } from "../../skill/skill.ts";
import { triggerPlanner } from "./plan.ts";

const inMemory = (name, description) => {
  const text = skillText(name).replace(/^description: .*/m, `description: ${description}`);
  return skillOf(filesOf([["SKILL.md", fileOf(text)]]), { folderName: name });
};
const promptSet = { prompts: [{ prompt: "Halve it.", expected: true, file: "a.yaml", line: 1 }], problems: [] };
const [scaler, poet] = [inMemory("scaler", "Scales recipes."), inMemory("poet", "Writes poems.")];
const offered = [poet, scaler];

test("skills that are offered together share one catalog", () => {
  const plan = triggerPlanner();
  expect(plan({ skill: scaler, promptSet, offered }).catalog).toBe(plan({ skill: poet, promptSet, offered }).catalog);
});

test("another version of a skill takes the place of the offered one", () => {
  const { catalog } = triggerPlanner()({ skill: inMemory("scaler", "Halves cakes."), promptSet, offered });
  expect(catalog.text).toContain("Halves cakes.");
  expect(catalog.text).not.toContain("Scales recipes.");
});

test("a skill that is not among the offered ones joins them", () => {
  const { entry, rivals } = triggerPlanner()({ skill: inMemory("baker", "Bakes."), promptSet, offered });
  expect(entry.description).toBe("Bakes.");
  expect(rivals).toBe(2);
});
