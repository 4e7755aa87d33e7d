// A UMD or AMD module gets `require` as a parameter: `(function (factory) { factory(require, exports) })(function
// (require, exports) { require("./part") })`. The bundler takes that for any other function, so "./part" stays out of
// the bundle and the script fails when it starts. Such calls are rewritten to use the module's own `require`.
import {
  type AnyNode,
  type CallExpression,
  type Function as FunctionNode,
  type Identifier,
  type Program,
  parse,
} from "acorn";
import { ancestor } from "acorn-walk";

/** What the bundler calls `require`, where it leaves one for run time. */
export const RUNTIME_REQUIRE = "__require";
/** As long as `require`, so that columns stay true. */
const RENAMED_PARAMETER = "$equire";
const REQUIRE_PARAMETER = /^[r$]equire\d*$/;

/** Whether bundled code may hand `require` to a function. It spares most bundles the walks below. */
export const mayPassRequire = (code: string): boolean =>
  /(?<!typeof )\b__require(?:[,)]| [:|]|\.bind\(|\([\w$]+\)[;\s}]*\))|\bmodule\d*\.require(?:[,)]|\.bind\()/.test(code);

/** A function that is handed the real `require`. */
export interface RequireReceiver {
  readonly parameter: Identifier;
  /** The function and all that holds it, the outermost first. */
  readonly ancestors: readonly AnyNode[];
}

const isFunction = (node: AnyNode | null | undefined): node is AnyNode & FunctionNode =>
  node?.type.includes("Function") === true;

const parameterIndex = ({ params }: FunctionNode, name: string): number =>
  params.findIndex((parameter) => parameter.type === "Identifier" && parameter.name === name);

/** `f(a)` and `f.call(this, a)` alike. */
function plainCall({ callee, arguments: all }: CallExpression): { callee: AnyNode; args: readonly AnyNode[] } {
  const isDotCall =
    callee.type === "MemberExpression" && callee.property.type === "Identifier" && callee.property.name === "call";
  return isDotCall ? { callee: callee.object, args: all.slice(1) } : { callee, args: all };
}

/** Also in `typeof require === "function" ? require : null`. */
function mayBeVariable(node: AnyNode, name: string): boolean {
  if (node.type === "ConditionalExpression")
    return [node.consequent, node.alternate].some((side) => mayBeVariable(side, name));
  if (node.type === "LogicalExpression") return [node.left, node.right].some((side) => mayBeVariable(side, name));
  return node.type === "Identifier" && node.name === name;
}

/** `fileAt` names the source of an offset, where the program is a bundle of many. */
export function findRequireReceivers(
  program: Program,
  requireName: string,
  fileAt: (offset: number) => string = () => "",
): RequireReceiver[] {
  const functions = new Map<AnyNode, readonly AnyNode[]>();
  const named = new Map<string, AnyNode>();
  const passings: { callee: AnyNode; position: number; ancestors: readonly AnyNode[] }[] = [];
  ancestor(program, {
    Function(node, _, ancestors) {
      functions.set(node as AnyNode, [...ancestors] as AnyNode[]);
      const parent = ancestors.at(-2) as AnyNode;
      const id = parent.type === "VariableDeclarator" ? parent.id : node.id;
      if (id?.type === "Identifier") named.set(`${fileAt(node.start)}\0${id.name}`, node as AnyNode);
    },
    CallExpression(node, _, path) {
      const { callee, args } = plainCall(node);
      const position = args.findIndex((argument) => mayBeVariable(argument, requireName));
      const ancestors = path as AnyNode[];
      // Inside a Browserify bundle, `require` is that bundle's own.
      if (position >= 0 && !hasParameter(ancestors, requireName))
        passings.push({ callee, position, ancestors: [...ancestors] });
    },
  });

  /** Follows a name to the function that was declared with it, or passed for it to a function called on the spot. */
  function calledFunction(callee: AnyNode, ancestors: readonly AnyNode[]): AnyNode | undefined {
    if (callee.type !== "Identifier") return callee;
    const wrapper = ancestors.findLast((above) => isFunction(above) && parameterIndex(above, callee.name) >= 0);
    if (!isFunction(wrapper)) return named.get(`${fileAt(callee.start)}\0${callee.name}`);
    const call = ancestors.find((above) => above.type === "CallExpression" && plainCall(above).callee === wrapper);
    const argument = call && plainCall(call as CallExpression).args[parameterIndex(wrapper, callee.name)];
    return argument && calledFunction(argument, ancestors.slice(0, ancestors.indexOf(call)));
  }

  const receivers = new Map<AnyNode, AnyNode | undefined>();
  const unfollowedFiles = new Set<string>();
  for (const { callee, position, ancestors } of passings) {
    const called = calledFunction(callee, ancestors);
    if (isFunction(called)) receivers.set(called, called.params[position]);
    else unfollowedFiles.add(fileAt(callee.start));
  }
  // Where `require` goes through a home-made `define`, the name of the parameter is the only sign of where it arrives.
  for (const node of functions.keys()) {
    if (!isFunction(node) || receivers.has(node) || !unfollowedFiles.has(fileAt(node.start))) continue;
    receivers.set(
      node,
      node.params.find((one) => one.type === "Identifier" && REQUIRE_PARAMETER.test(one.name)),
    );
  }
  return [...receivers].flatMap(([node, parameter]) =>
    parameter?.type === "Identifier" ? [{ parameter, ancestors: functions.get(node) ?? [] }] : [],
  );
}

interface Rewrite {
  readonly node: AnyNode;
  readonly code: string;
}

/** A module's text with its loads in plain sight of the bundler. Undefined where there is nothing to change. */
export function exposeRequires(text: string): string | undefined {
  let exposed = text;
  let program = parseCommonJs(text);
  for (const findRewrites of [plainRequires, listedLoads, receivedRequires]) {
    const rewrites = program ? findRewrites(program).sort((a, b) => a.node.start - b.node.start) : [];
    if (rewrites.length === 0) continue;
    const before = exposed;
    const pieces = rewrites.map(
      ({ node, code }, index) => before.slice(rewrites[index - 1]?.node.end ?? 0, node.start) + code,
    );
    exposed = pieces.join("") + before.slice(rewrites.at(-1)?.node.end);
    if (findRewrites !== receivedRequires) program = parseCommonJs(exposed);
  }
  return exposed === text ? undefined : exposed;
}

function parseCommonJs(text: string): Program | undefined {
  try {
    return parse(text, { ecmaVersion: "latest", allowReturnOutsideFunction: true });
  } catch {
    // It is not plain CommonJS. What it leaves out of the bundle is reported by the check of the bundle.
    return undefined;
  }
}

/** `a.b.c` for such an expression. */
function dottedName(node: AnyNode | undefined): string {
  if (node?.type === "Identifier") return node.name;
  return node?.type === "MemberExpression" && !node.computed
    ? `${dottedName(node.object)}.${dottedName(node.property)}`
    : "";
}

const hasParameter = (ancestors: readonly AnyNode[], name: string): boolean =>
  ancestors.some((above) => isFunction(above) && parameterIndex(above, name) >= 0);

/** `module.require.bind(module)` and its kin are `require` by another name, and a bundled `module` has no `require`. */
function plainRequires(program: Program): Rewrite[] {
  const found: AnyNode[] = [];
  ancestor(program, {
    CallExpression(node, _, ancestors) {
      const isBound = /^(?:module\.)?require\.bind$/.test(dottedName(node.callee)) && node.arguments.length <= 1;
      const aliases = isBound ? [node] : node.arguments.filter((one) => dottedName(one) === "module.require");
      if (aliases.length > 0 && !hasParameter(ancestors as AnyNode[], "require")) found.push(...aliases);
    },
  });
  return found.map((node) => ({ node, code: "require".padEnd(node.end - node.start) }));
}

/** The strings of an array that holds nothing else. */
function stringsIn(node: AnyNode | undefined): string[] {
  if (node?.type !== "ArrayExpression") return [];
  const strings = node.elements.flatMap((one) =>
    one?.type === "Literal" && typeof one.value === "string" ? [one.value] : [],
  );
  return strings.length === node.elements.length ? strings : [];
}

/** The `require` of `names.map(require)` and of `names.map((name) => require(name))`. */
function mappedRequire(callback: AnyNode | undefined): AnyNode | undefined {
  if (!isFunction(callback)) return dottedName(callback) === "require" ? callback : undefined;
  const [statement] = callback.body.type === "BlockStatement" ? callback.body.body : [];
  const result = statement?.type === "ReturnStatement" ? statement.argument : callback.body;
  if (result?.type !== "CallExpression" || dottedName(result.callee) !== "require") return undefined;
  return parameterIndex(callback, dottedName(result.arguments[0])) === 0 ? result.callee : undefined;
}

/** AMD's own names, which are no modules. */
const AMD_NAMES = new Set(["require", "exports", "module"]);

/**
 * A home-made `define` loads what `define(["./part"], factory)` lists with `names.map(require)`. That `require` becomes
 * a function which spells out a load for each listed name.
 */
function listedLoads(program: Program): Rewrite[] {
  const defined: string[] = [];
  const maps: { node: AnyNode; listed: readonly string[] }[] = [];
  ancestor(program, {
    CallExpression({ callee, arguments: args }, _, path) {
      if (callee.type === "Identifier") defined.push(...stringsIn(args.at(-2)));
      if (callee.type !== "MemberExpression" || dottedName(callee.property) !== "map") return;
      const [node, ancestors] = [mappedRequire(args[0]), path as AnyNode[]];
      if (!node || hasParameter(ancestors, "require")) return;
      maps.push({
        node,
        listed: hasParameter(ancestors, dottedName(callee.object)) ? defined : stringsIn(callee.object),
      });
    },
  });
  return maps.flatMap(({ node, listed }) => {
    const names = [...new Set(listed)].filter((name) => !AMD_NAMES.has(name)).map((name) => JSON.stringify(name));
    const loads = names.map((name) => `id === ${name} ? require(${name}) : `).join("");
    const otherwise = '(() => { throw new Error("Cannot find module " + id); })()';
    return names.length > 0 ? [{ node, code: `((id) => ${loads}${otherwise})` }] : [];
  });
}

function receivedRequires(program: Program): Rewrite[] {
  return findRequireReceivers(program, "require").flatMap(({ parameter, ancestors }) =>
    parameter.name === "require"
      ? [{ node: parameter, code: RENAMED_PARAMETER }]
      : findLoads(ancestors.at(-1) as AnyNode, parameter).map((node) => ({ node, code: "require" })),
  );
}

/** The callee of each `e("./part")` in a minified factory, unless an inner function has an `e` of its own. */
function findLoads(factory: AnyNode, parameter: Identifier): Identifier[] {
  const shadowing = new Set<AnyNode | undefined>();
  const calls: { callee: Identifier; ancestors: readonly AnyNode[] }[] = [];
  const isNamesake = (node: AnyNode): node is Identifier => node.type === "Identifier" && node.name === parameter.name;
  const visitors = {
    VariablePattern(node: AnyNode, _: unknown, ancestors: readonly AnyNode[]) {
      if (node !== parameter && isNamesake(node)) shadowing.add(ancestors.findLast(isFunction));
    },
    CallExpression({ callee, arguments: [first] }: CallExpression, _: unknown, ancestors: readonly AnyNode[]) {
      if (isNamesake(callee) && first?.type === "Literal") calls.push({ callee, ancestors: [...ancestors] });
    },
  };
  ancestor(factory, visitors as never);
  return calls.filter(({ ancestors }) => !ancestors.some((above) => shadowing.has(above))).map(({ callee }) => callee);
}
