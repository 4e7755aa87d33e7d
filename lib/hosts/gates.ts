// What a skill says that it needs of the computer, for a host that offers it only where that is so.
import { delimiter, join } from "node:path";
import { isFile } from "../core/disk.ts";
import type { Message } from "../core/locale.ts";
import type { Environment } from "../core/platform.ts";
import { type Fields, isFields } from "./construct.ts";
import { YAML_1_2 } from "./dialects.ts";
import { readInDialect } from "./yaml.ts";

/** A list, or a text with commas. */
function wordsOf(value: unknown): string[] {
  const words = Array.isArray(value) ? value.map(String) : typeof value === "string" ? value.split(",") : [];
  return words.map((word) => word.trim()).filter(Boolean);
}

/** `metadata` may also be a text that holds JSON. */
function gateIn(metadata: unknown, keys: readonly string[]): Fields | undefined {
  const reading = typeof metadata === "string" ? readInDialect(metadata, YAML_1_2) : { data: metadata };
  const data = "data" in reading ? reading.data : undefined;
  return isFields(data) ? keys.map((key) => data[key]).find(isFields) : undefined;
}

function isOnPath(program: string, env: Environment): boolean {
  const endings = process.platform === "win32" ? ["", ...(env.PATHEXT ?? ".EXE;.CMD;.BAT").split(";")] : [""];
  const folders = /^[^\0]{1,200}$/.test(program) ? (env.PATH ?? env.Path ?? "").split(delimiter).filter(Boolean) : [];
  return folders.some((folder) => endings.some((ending) => isFile(join(folder, program + ending))));
}

/** The first need that this computer does not meet. `requires.config` is about the host's settings, so it is passed over. */
export function findUnmetNeed(metadata: unknown, keys: readonly string[], env: Environment): Message | undefined {
  const gate = gateIn(metadata, keys);
  if (!gate) return undefined;
  const systems = wordsOf(gate.os);
  if (systems.length > 0 && !systems.includes(process.platform)) {
    const named = systems.join(", ");
    return {
      en: `it is for ${named}, and this is ${process.platform}`,
      zh: `它只适用于 ${named}，而本机是 ${process.platform}`,
    };
  }
  if (gate.always === true || !isFields(gate.requires)) return undefined;
  const variable = wordsOf(gate.requires.env).find((name) => !env[name]);
  if (variable)
    return { en: `it needs ${variable}, which is not set`, zh: `它需要环境变量 ${variable}，但该变量未设置` };
  const choices = [...wordsOf(gate.requires.bins).map((program) => [program]), wordsOf(gate.requires.anyBins)];
  const absent = choices.find((programs) => programs.length > 0 && !programs.some((program) => isOnPath(program, env)));
  return absent && { en: `it needs ${absent.join(" or ")} on the PATH`, zh: `它需要 PATH 中有 ${absent.join(" 或 ")}` };
}
