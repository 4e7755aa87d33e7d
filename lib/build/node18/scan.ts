import {
  type AnyNode,
  type CallExpression,
  type ImportDeclaration,
  type Literal,
  type MemberExpression,
  type NewExpression,
  type Program,
  parse,
} from "acorn";
import { ancestor } from "acorn-walk";
import { FOLDER_VARIABLE } from "../recipe.ts";
import { ANY_VERSION, type Hazard, type HazardKind, type Probe } from "./hazard.ts";
import { keyOf, literalOf, Names, propertyOf } from "./names.ts";
import { isReliedOn, isTested, siteOf, type Trail } from "./site.ts";
import {
  builtinOf,
  hasExport,
  ITERATOR_HELPERS,
  isGlobal,
  isMissing,
  lastPartOf,
  memberOf,
  NEW_METHODS,
  WATCHED_WORDS,
} from "./surface.ts";

export interface Scan {
  readonly hazards: readonly Hazard[];
  readonly probes: readonly Probe[];
  /** Paths that the code takes from its own folder. */
  readonly neighbours: readonly { readonly path: string; readonly offset: number }[];
}

const RUNTIME_PROBES: Readonly<Record<string, string>> = {
  "process.versions.bun": "Bun",
  "process.isBun": "Bun",
  "process.versions.node": ANY_VERSION,
  "process.version": ANY_VERSION,
};
const PROBE_WORDS = new Set(Object.keys(RUNTIME_PROBES).map(lastPartOf));

/** Finds each use of what Node 18 lacks. `isPolyfill` tells code whose every property may patch a built-in. */
export function scan(program: Program, isPolyfill: (offset: number) => boolean): Scan {
  const names = new Names();
  const probes: Probe[] = [];
  const neighbours: { path: string; offset: number }[] = [];
  // Whether a use counts depends on what the whole bundle defines, so it is settled at the end.
  const candidates: { hazard: Hazard; unless: () => boolean }[] = [];
  const [variables, properties, patched] = [new Set<string>(), new Set<string>(), new Set<string>()];

  function report(kind: HazardKind, name: string, trail: Trail, unless = (): boolean => false): void {
    candidates.push({ hazard: { kind, name, site: siteOf(trail) }, unless });
  }

  function visitName(node: AnyNode, name: string, trail: Trail, throwsWhenRead: boolean): void {
    const parent = trail.at(-2);
    const isTypeof = parent?.type === "UnaryExpression" && parent.operator === "typeof";
    if (throwsWhenRead ? isTypeof : isTested(node, parent)) probes.push({ name, offset: node.start });
    else if (throwsWhenRead || isReliedOn(node, parent) || name.startsWith("import.meta.")) {
      const root = name.replace(/\..*/, "");
      report("api", name, trail, () => variables.has(root) || patched.has(name) || patched.has(`.${lastPartOf(name)}`));
    }
  }

  function visitMember(node: MemberExpression, trail: Trail): void {
    const member = propertyOf(node) ?? "";
    if (!WATCHED_WORDS.has(member) && !PROBE_WORDS.has(member)) return;
    const name = names.of(node) ?? "";
    const parent = trail.at(-2);
    const probed = RUNTIME_PROBES[name];
    if (typeof probed === "string") probes.push({ name: probed, offset: node.start });
    else if (isMissing(name)) visitName(node, name, trail, false);
    else if ((NEW_METHODS.has(member) || /^[A-Z]/.test(member)) && isTested(node, parent))
      probes.push({ name: `.${member}`, offset: node.start });
    else if (parent?.type !== "CallExpression" || parent.callee !== node) return;
    // Where nothing in the bundle has a method of that name, only the built-in one can be meant.
    else if (NEW_METHODS.has(member))
      report("api", `.${member}`, [...trail, node.property], () => properties.has(member));
    else if (ITERATOR_HELPERS.has(member)) {
      const maker = iteratorMakerOf(node.object);
      if (maker) report("api", `.${maker}().${member}`, [...trail, node.property], () => properties.has(maker));
    }
  }

  function visitLoad(source: AnyNode | undefined, trail: Trail): void {
    const specifier = literalOf(source);
    if (specifier === undefined) report("computed-import", "", trail);
    else if (!builtinOf(specifier) && !specifier.startsWith("data:")) report("module", specifier, trail);
  }

  function visitImport(node: ImportDeclaration, trail: Trail): void {
    names.bindImports(node);
    const builtin = builtinOf(literalOf(node.source) ?? "");
    if (!builtin) report("export", String(node.source.value), trail);
    for (const specifier of node.specifiers) {
      variables.add(specifier.local.name);
      const member = specifier.type === "ImportSpecifier" && keyOf(specifier.imported, false);
      if (!builtin || !member || hasExport(builtin, member)) continue;
      report("export", `${builtin}.${member}`, [...trail, specifier]);
      names.forget(specifier.local.name);
    }
  }

  function visitCall(node: CallExpression | NewExpression, trail: Trail): void {
    const [first, second] = node.arguments;
    const called = names.of(node.callee);
    if (called === "require" || called === "require.resolve") visitLoad(first, trail);
    else if (called === "RegExp" && literalOf(second)?.includes("v")) report("api", 'RegExp(…, "v")', trail);
    else if (called === "Object.defineProperty") patch(names.of(first), literalOf(second));
    else if (/^(?:node:url\.)?URL$/.test(called ?? "") && names.of(second) === "import.meta.url")
      refer([literalOf(first)], node);
    else if (/^node:path\.(?:join|resolve)$/.test(called ?? "") && names.of(first) === FOLDER_VARIABLE) {
      refer(node.arguments.slice(1).map(literalOf), node);
    }
  }

  function refer(parts: readonly (string | null | undefined)[], { start }: AnyNode): void {
    const computed = parts.findIndex((part) => typeof part !== "string");
    neighbours.push({ path: (computed < 0 ? parts : parts.slice(0, computed)).join("/"), offset: start });
  }

  function patch(owner: string | undefined, member: string | undefined): void {
    if (member) properties.add(member);
    if (owner && member && WATCHED_WORDS.has(member)) patched.add(memberOf(owner, member));
  }

  function define({ key, computed, start }: { key: AnyNode; computed: boolean; start: number }): void {
    const member = keyOf(key, computed) ?? "";
    properties.add(member);
    if (WATCHED_WORDS.has(member) && isPolyfill(start)) patched.add(`.${member}`);
  }

  const visitors: Record<string, (node: never, state: unknown, trail: Trail) => void> = {
    Identifier(node: AnyNode & { name: string }, _, trail) {
      const name = names.of(node) ?? "";
      if (isMissing(name)) visitName(node, name, trail, !names.isAlias(node.name));
    },
    VariablePattern({ name }: { name: string }, _, trail) {
      const parent = trail.at(-2)?.type ?? "";
      if (/^(?:AssignmentExpression|For(?:In|Of)Statement)$/.test(parent))
        report("undeclared", name, trail, () => variables.has(name) || properties.has(name) || isGlobal(name));
      else variables.add(name);
      names.forget(name);
    },
    VariableDeclarator: ({ id, init }: Node<"VariableDeclarator">) => names.bind(id, names.of(init)),
    AssignmentExpression({ left, right }: Node<"AssignmentExpression">) {
      if (left.type === "MemberExpression") patch(names.of(left.object), propertyOf(left));
      else names.bind(left, names.of(right));
    },
    TemplateLiteral(node: Node<"TemplateLiteral">) {
      if (names.of(node.expressions[0]) === FOLDER_VARIABLE) refer([node.quasis[1]?.value.cooked], node);
    },
    BinaryExpression(node: Node<"BinaryExpression">) {
      const { operator, left, right, start } = node;
      if (operator === "+" && names.of(left) === FOLDER_VARIABLE) refer([literalOf(right)], node);
      const [owner, member] = operator === "in" ? [names.of(right), literalOf(left)] : [];
      if (member)
        probes.push({ name: `.${member}`, offset: start }, { name: memberOf(owner ?? "", member), offset: start });
    },
    Literal(node: Literal, _, trail) {
      // A library may make its methods from a list of their names.
      if (typeof node.value === "string" && NEW_METHODS.has(node.value)) properties.add(node.value);
      if (node.regex && !isOldRegex(node.raw ?? "")) report("syntax", node.raw ?? "", trail);
    },
    VariableDeclaration({ kind }: Node<"VariableDeclaration">, _, trail) {
      if (kind.endsWith("using")) report("syntax", kind, trail);
    },
    MemberExpression: (node: MemberExpression, _, trail) => visitMember(node, trail),
    CallExpression: (node: CallExpression, _, trail) => visitCall(node, trail),
    NewExpression: (node: NewExpression, _, trail) => visitCall(node, trail),
    ImportExpression: ({ source }: Node<"ImportExpression">, _, trail) => visitLoad(source, trail),
    ImportDeclaration: (node: ImportDeclaration, _, trail) => visitImport(node, trail),
    Property: define,
    MethodDefinition: define,
    PropertyDefinition: define,
  };
  ancestor(program, visitors as never, undefined, {});
  return { hazards: candidates.filter(({ unless }) => !unless()).map(({ hazard }) => hazard), probes, neighbours };
}

type Node<Type> = Extract<AnyNode, { type: Type }>;

/** `values` in `map.values()`, but not in `Object.values(map)`, which gives an array. */
function iteratorMakerOf(node: AnyNode): string | undefined {
  if (node.type !== "CallExpression" || node.callee.type !== "MemberExpression") return undefined;
  const method = propertyOf(node.callee) ?? "";
  const makesOne = method === "matchAll" || (/^(?:keys|values|entries)$/.test(method) && node.arguments.length === 0);
  return makesOne ? method : undefined;
}

function isOldRegex(literal: string): boolean {
  if (!/\(\?[<ims-]|v\w*$/.test(literal)) return true;
  try {
    parse(literal, { ecmaVersion: 2023 });
    return true;
  } catch {
    return false;
  }
}
