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
import { FOLDER_VARIABLE } from "../bun-build.ts";
import { AliasTracker, keyName, propertyName, stringValue } from "./aliases.ts";
import { ANY_VERSION, type FeatureTest, type Hazard, type HazardKind } from "./hazard.ts";
import {
  builtinOf,
  hasExport,
  ITERATOR_HELPERS,
  isGlobal,
  isMissing,
  lastPartOf,
  memberName,
  NEW_METHODS,
  WATCHED_WORDS,
} from "./known-apis.ts";
import { type Ancestors, isReliedOn, isTested, siteOf } from "./site.ts";

export interface BundleScan {
  readonly hazards: readonly Hazard[];
  readonly featureTests: readonly FeatureTest[];
  /** Paths that the code takes from its own folder. */
  readonly siblingPaths: readonly { readonly path: string; readonly offset: number }[];
}

const RUNTIME_TESTS: Readonly<Record<string, string>> = {
  "process.versions.bun": "Bun",
  "process.isBun": "Bun",
  "process.versions.node": ANY_VERSION,
  "process.version": ANY_VERSION,
};
const RUNTIME_TEST_WORDS = new Set(Object.keys(RUNTIME_TESTS).map(lastPartOf));

/**
 * Finds each use of what Node 18 lacks. `isPolyfill` tells code whose every property may patch a built-in.
 * `requireParameters` are the parameters that are handed the real `require`.
 */
export function scanBundle(
  program: Program,
  isPolyfill: (offset: number) => boolean,
  requireParameters: ReadonlySet<AnyNode>,
): BundleScan {
  const names = new AliasTracker();
  const featureTests: FeatureTest[] = [];
  const siblingPaths: { path: string; offset: number }[] = [];
  // Whether a use counts depends on what the whole bundle defines, so that is decided at the end.
  const candidates: { hazard: Hazard; unless: () => boolean }[] = [];
  const [variables, properties, patched] = [new Set<string>(), new Set<string>(), new Set<string>()];

  function report(kind: HazardKind, name: string, ancestors: Ancestors, unless = (): boolean => false): void {
    candidates.push({ hazard: { kind, name, site: siteOf(ancestors) }, unless });
  }

  function visitName(node: AnyNode, name: string, ancestors: Ancestors, throwsWhenRead: boolean): void {
    const parent = ancestors.at(-2);
    const isTypeof = parent?.type === "UnaryExpression" && parent.operator === "typeof";
    if (throwsWhenRead ? isTypeof : isTested(node, parent)) featureTests.push({ name, offset: node.start });
    else if (throwsWhenRead || isReliedOn(node, parent) || name.startsWith("import.meta.")) {
      const root = name.replace(/\..*/, "");
      report(
        "api",
        name,
        ancestors,
        () => variables.has(root) || patched.has(name) || patched.has(`.${lastPartOf(name)}`),
      );
    }
  }

  function visitMember(node: MemberExpression, ancestors: Ancestors): void {
    const member = propertyName(node) ?? "";
    if (!WATCHED_WORDS.has(member) && !RUNTIME_TEST_WORDS.has(member)) return;
    const name = names.of(node) ?? "";
    const parent = ancestors.at(-2);
    const tested = RUNTIME_TESTS[name];
    if (typeof tested === "string") featureTests.push({ name: tested, offset: node.start });
    else if (isMissing(name)) visitName(node, name, ancestors, false);
    else if ((NEW_METHODS.has(member) || /^[A-Z]/.test(member)) && isTested(node, parent))
      featureTests.push({ name: `.${member}`, offset: node.start });
    else if (parent?.type !== "CallExpression" || parent.callee !== node) return;
    // Where nothing in the bundle has a method of that name, only the built-in one can be meant.
    else if (NEW_METHODS.has(member))
      report("api", `.${member}`, [...ancestors, node.property], () => properties.has(member));
    else if (ITERATOR_HELPERS.has(member)) {
      const maker = iteratorMakerOf(node.object);
      if (maker) report("api", `.${maker}().${member}`, [...ancestors, node.property], () => properties.has(maker));
    }
  }

  function visitLoad(source: AnyNode | undefined, ancestors: Ancestors): void {
    const specifier = stringValue(source);
    if (specifier === undefined) report("computed-import", "", ancestors);
    else if (!builtinOf(specifier) && !specifier.startsWith("data:")) report("module", specifier, ancestors);
  }

  function visitImport(node: ImportDeclaration, ancestors: Ancestors): void {
    names.bindImports(node);
    const builtin = builtinOf(stringValue(node.source) ?? "");
    if (!builtin) report("export", String(node.source.value), ancestors);
    for (const specifier of node.specifiers) {
      variables.add(specifier.local.name);
      const member = specifier.type === "ImportSpecifier" && keyName(specifier.imported, false);
      if (!builtin || !member || hasExport(builtin, member)) continue;
      report("export", `${builtin}.${member}`, [...ancestors, specifier]);
      names.forget(specifier.local.name);
    }
  }

  function visitCall(node: CallExpression | NewExpression, ancestors: Ancestors): void {
    const [first, second] = node.arguments;
    const called = names.of(node.callee);
    if (called === "require" || called === "require.resolve") visitLoad(first, ancestors);
    else if (
      names.of(first) === "require" &&
      node.callee.type === "MemberExpression" &&
      /^(?:map|forEach)$/.test(propertyName(node.callee) ?? "")
    )
      report("computed-import", "", ancestors);
    else if (called === "RegExp" && stringValue(second)?.includes("v")) report("api", 'RegExp(…, "v")', ancestors);
    else if (called === "Object.defineProperty") patch(names.of(first), stringValue(second));
    else if (/^(?:node:url\.)?URL$/.test(called ?? "") && names.of(second) === "import.meta.url")
      refer([stringValue(first)], node);
    else if (/^node:path\.(?:join|resolve)$/.test(called ?? "") && names.of(first) === FOLDER_VARIABLE) {
      refer(node.arguments.slice(1).map(stringValue), node);
    }
  }

  function refer(parts: readonly (string | null | undefined)[], { start }: AnyNode): void {
    const computed = parts.findIndex((part) => typeof part !== "string");
    siblingPaths.push({ path: (computed < 0 ? parts : parts.slice(0, computed)).join("/"), offset: start });
  }

  function patch(owner: string | undefined, member: string | undefined): void {
    if (member) properties.add(member);
    if (owner && member && WATCHED_WORDS.has(member)) patched.add(memberName(owner, member));
  }

  function define({ key, computed, start }: { key: AnyNode; computed: boolean; start: number }): void {
    const member = keyName(key, computed) ?? "";
    properties.add(member);
    if (WATCHED_WORDS.has(member) && isPolyfill(start)) patched.add(`.${member}`);
  }

  const visitors: Record<string, (node: never, state: unknown, ancestors: Ancestors) => void> = {
    Identifier(node: AnyNode & { name: string }, _, ancestors) {
      const name = names.of(node) ?? "";
      if (isMissing(name)) visitName(node, name, ancestors, !names.isAlias(node.name));
    },
    VariablePattern(node: Node<"Identifier">, _, ancestors) {
      const { name } = node;
      const parent = ancestors.at(-2)?.type ?? "";
      if (/^(?:AssignmentExpression|For(?:In|Of)Statement)$/.test(parent))
        report("undeclared", name, ancestors, () => variables.has(name) || properties.has(name) || isGlobal(name));
      else variables.add(name);
      names.forget(name);
      if (requireParameters.has(node)) names.bind(node, "require");
    },
    VariableDeclarator: ({ id, init }: Node<"VariableDeclarator">) => names.bind(id, names.of(init)),
    AssignmentExpression({ left, right }: Node<"AssignmentExpression">) {
      if (left.type === "MemberExpression") patch(names.of(left.object), propertyName(left));
      else names.bind(left, names.of(right));
    },
    TemplateLiteral(node: Node<"TemplateLiteral">) {
      if (names.of(node.expressions[0]) === FOLDER_VARIABLE) refer([node.quasis[1]?.value.cooked], node);
    },
    BinaryExpression(node: Node<"BinaryExpression">) {
      const { operator, left, right, start } = node;
      if (operator === "+" && names.of(left) === FOLDER_VARIABLE) refer([stringValue(right)], node);
      const [owner, member] = operator === "in" ? [names.of(right), stringValue(left)] : [];
      if (member)
        featureTests.push(
          { name: `.${member}`, offset: start },
          { name: memberName(owner ?? "", member), offset: start },
        );
    },
    Literal(node: Literal, _, ancestors) {
      // A library may make its methods from a list of their names.
      if (typeof node.value === "string" && NEW_METHODS.has(node.value)) properties.add(node.value);
      if (node.regex && !isOldRegex(node.raw ?? "")) report("syntax", node.raw ?? "", ancestors);
    },
    VariableDeclaration({ kind }: Node<"VariableDeclaration">, _, ancestors) {
      if (kind.endsWith("using")) report("syntax", kind, ancestors);
    },
    MemberExpression: (node: MemberExpression, _, ancestors) => visitMember(node, ancestors),
    CallExpression: (node: CallExpression, _, ancestors) => visitCall(node, ancestors),
    NewExpression: (node: NewExpression, _, ancestors) => visitCall(node, ancestors),
    ImportExpression: ({ source }: Node<"ImportExpression">, _, ancestors) => visitLoad(source, ancestors),
    ImportDeclaration: (node: ImportDeclaration, _, ancestors) => visitImport(node, ancestors),
    Property: define,
    MethodDefinition: define,
    PropertyDefinition: define,
  };
  ancestor(program, visitors as never, undefined, {});
  return {
    hazards: candidates.filter(({ unless }) => !unless()).map(({ hazard }) => hazard),
    featureTests,
    siblingPaths,
  };
}

type Node<Type> = Extract<AnyNode, { type: Type }>;

/** `values` in `map.values()`, but not in `Object.values(map)`, which gives an array. */
function iteratorMakerOf(node: AnyNode): string | undefined {
  if (node.type !== "CallExpression" || node.callee.type !== "MemberExpression") return undefined;
  const method = propertyName(node.callee) ?? "";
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
