import { type Diagnostic, hasErrors } from "../core/diagnostic.ts";
import { toSkillzError } from "../core/errors.ts";
import { type Files, fileOf } from "../core/files.ts";
import { lint } from "../lint/lint.ts";
import { type Outcome, withFile } from "../shelf/shelf.ts";
import { toValidName } from "../skill/name.ts";
import { BUNDLE_FILE, type LeftOut } from "../skill/shipping.ts";
import { errorToDiagnostic, type Skill } from "../skill/skill.ts";
import { stage } from "../skill/stage.ts";
import { openTarget } from "../source/open.ts";
import type { Target } from "../source/targets.ts";
import type { Store } from "./store.ts";
import { assertId } from "./update.ts";

export interface ImportOptions {
  readonly id?: string | undefined;
  readonly message?: string | undefined;
  /** For a skill that has sources. It is passed in because it needs Bun, and the store does not. */
  bundle(target: Target, files: Files): Promise<{ code: string | undefined; diagnostics: readonly Diagnostic[] }>;
}

export interface Imported {
  readonly path: string;
  readonly id: string | undefined;
  readonly name: string;
  /** Undefined where the skill was not saved. `diagnostics` then says why; otherwise they are advice. */
  readonly outcome: Outcome | undefined;
  readonly diagnostics: readonly Diagnostic[];
  readonly leftOut: readonly LeftOut[];
  /** The path of an earlier target with the same id. */
  readonly replaces: string | undefined;
}

interface Prepared {
  readonly target: Target;
  readonly skill: Skill;
  readonly id: string | undefined;
  readonly files: Files | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

/** Skills share a commit, which spares waits for the disk, up to a size that keeps others' waits short. */
const BATCH = { skills: 64, bytes: 16 * 2 ** 20 };

/** Saves what each target ships as one change, and gives its result once that is on the disk. */
export async function* importTargets(
  store: Store,
  targets: readonly Target[],
  options: ImportOptions,
): AsyncGenerator<Imported> {
  if (options.id !== undefined) assertId(options.id);
  const pathsById = new Map<string, string>();

  function save({ target: { path }, skill, id, files, diagnostics }: Prepared): Imported {
    const { name, manifest, leftOut } = skill;
    const result = { path, id, name, diagnostics, leftOut, outcome: undefined, replaces: undefined };
    if (id === undefined || !files) return result;
    // What the frontmatter does not say stays as it was.
    const outcome = store.update(
      id,
      (old) => ({
        name: manifest?.name ?? old?.name ?? name,
        description: manifest?.description ?? old?.description ?? "",
        files,
      }),
      options.message,
    );
    const replaces = outcome.changed ? pathsById.get(id) : undefined;
    pathsById.set(id, path);
    return { ...result, outcome, replaces };
  }

  let batch: Prepared[] = [];
  let bytes = 0;
  for (const target of targets) {
    const prepared = await prepare(target, options);
    batch.push(prepared);
    for (const file of prepared.files?.values() ?? []) bytes += file.size;
    if (batch.length < BATCH.skills && bytes < BATCH.bytes && target !== targets.at(-1)) continue;
    yield* batch.some(({ files }) => files) ? store.together(() => batch.map(save)) : batch.map(save);
    [batch, bytes] = [[], 0];
  }
}

async function prepare(target: Target, options: ImportOptions): Promise<Prepared> {
  const skill = openTarget(target);
  const id = options.id ?? toValidName(skill.name) ?? toValidName(skill.folderName);
  const refused = (diagnostics: readonly Diagnostic[]): Prepared => ({
    target,
    skill,
    id,
    files: undefined,
    diagnostics,
  });
  if (!skill.manifest) return refused(skill.problems);
  if (id === undefined) return refused([noId(skill.name, skill.manifest.file)]);
  try {
    const built = skill.hasBundle ? await options.bundle(target, skill.files) : undefined;
    if (built && hasErrors(built.diagnostics)) return refused(built.diagnostics);
    const script = built?.code === undefined ? undefined : fileOf(built.code, true);
    const { staged, problems } = stage(skill, script);
    if (script && skill.files.has(BUNDLE_FILE)) return refused(problems);
    // A skill that cannot ship yet is still somebody's work.
    const shipped = staged?.files ?? (script ? withFile(skill.files, BUNDLE_FILE, script) : skill.files);
    // Read now, so that a file that cannot be read fails its own skill, and no lock is held meanwhile.
    const files = new Map([...shipped].map(([path, file]) => [path, fileOf(file.read(), file.executable)]));
    return {
      target,
      skill,
      id,
      files,
      diagnostics: [...lint(skill, target.config.lint), ...(built?.diagnostics ?? [])],
    };
  } catch (error) {
    return refused([errorToDiagnostic(toSkillzError(error))]);
  }
}

function noId(name: string, file: string): Diagnostic {
  return {
    rule: "name-invalid",
    severity: "error",
    file,
    message: { en: `No kebab-case id can be made from "${name}".`, zh: `无法由“${name}”生成 kebab-case 格式的 id。` },
    hint: { en: "Choose one with --id, such as --id daily-report.", zh: "请用 --id 指定，例如 --id daily-report。" },
  };
}
