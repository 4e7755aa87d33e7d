import type { AnyNode, Statement } from "acorn";
import { propertyName } from "./aliases.ts";

/** A node and all that holds it, the outermost first. */
export type Ancestors = readonly AnyNode[];

/** Where a piece of code stands, as far as that decides whether it runs. */
export interface CodeSite {
  readonly offset: number;
  /** The innermost function that holds it. The bundler's wrapper of a module is one too. */
  readonly enclosing: AnyNode | undefined;
  /** Inside a function of the source, so it runs only if that is called. */
  readonly deferred: boolean;
  readonly conditional: boolean;
  /** A failure is handled close by. A `try` around a whole program is no fallback. */
  readonly caught: "closely" | "loosely" | undefined;
}

const CLOSE_TRY_STATEMENTS = 4;

const isFunction = ({ type }: AnyNode): boolean => type.includes("Function");

function calleeName(node: AnyNode | undefined): string | undefined {
  if (node?.type !== "CallExpression") return undefined;
  const { callee } = node;
  return callee.type === "Identifier"
    ? callee.name
    : callee.type === "MemberExpression"
      ? propertyName(callee)
      : undefined;
}

export const isModuleWrapper = (call: AnyNode | undefined): boolean =>
  /^__(?:commonJS|esm)$/.test(calleeName(call) ?? "");

/** A function that is called on the spot, as the bundler's form of `import()` is, defers nothing. */
function runsAtOnce(node: AnyNode, parent: AnyNode | undefined): boolean {
  if (parent?.type !== "CallExpression") return false;
  const { callee } = parent;
  return (
    callee === node ||
    (calleeName(parent) === "then" && callee.type === "MemberExpression" && calleeName(callee.object) === "resolve")
  );
}

export function siteOf(ancestors: Ancestors): CodeSite {
  let enclosing: AnyNode | undefined;
  let caught: CodeSite["caught"];
  let [deferred, conditional] = [false, false];
  for (let depth = ancestors.length - 1; depth > 0; depth--) {
    const [node, parent] = [ancestors[depth] as AnyNode, ancestors[depth - 1] as AnyNode];
    if (isFunction(node) && !runsAtOnce(node, parent)) {
      enclosing ??= node;
      deferred ||= !isModuleWrapper(parent);
    }
    conditional ||= isBranch(node, parent);
    if (!enclosing) caught ??= catcherOf(node, parent);
  }
  return { offset: ancestors.at(-1)?.start ?? 0, enclosing, deferred, conditional, caught };
}

function isBranch(node: AnyNode, parent: AnyNode): boolean {
  switch (parent.type) {
    case "IfStatement":
    case "ConditionalExpression":
      return node !== parent.test;
    case "LogicalExpression":
      return node === parent.right;
    case "AssignmentExpression":
      return node === parent.right && /^(?:\?\?|\|\||&&)=$/.test(parent.operator);
    case "AssignmentPattern":
    case "SwitchCase":
    case "CatchClause":
      return true;
    case "BlockStatement":
      return (firstExitOf(parent.body)?.end ?? Infinity) <= node.start;
    default:
      return false;
  }
}

const firstExits = new WeakMap<readonly Statement[], Statement | undefined>();

/** The first statement of a block that may return early. */
function firstExitOf(body: readonly Statement[]): Statement | undefined {
  if (!firstExits.has(body)) firstExits.set(body, body.find(mayReturn));
  return firstExits.get(body);
}

function mayReturn(node: Statement | null | undefined): boolean {
  if (node?.type === "IfStatement") return mayReturn(node.consequent) || mayReturn(node.alternate);
  if (node?.type === "TryStatement") return mayReturn(node.block);
  return node?.type === "BlockStatement" ? node.body.some(mayReturn) : node?.type === "ReturnStatement";
}

function catcherOf(node: AnyNode, parent: AnyNode): CodeSite["caught"] {
  if (parent.type === "MemberExpression" && node === parent.object && propertyName(parent) === "catch") {
    return calleeName(node) === "then" || node.type === "ImportExpression" ? "closely" : "loosely";
  }
  if (parent.type !== "TryStatement" || node !== parent.block || !parent.handler) return undefined;
  // The bundler's form of `using` catches only to throw again.
  if (parent.handler.param?.type === "Identifier" && /^_catch\d*$/.test(parent.handler.param.name)) return undefined;
  return parent.block.body.length <= CLOSE_TRY_STATEMENTS ? "closely" : "loosely";
}

/** Whether the value is only tested: `typeof x`, `if (x)`, `x ?? y`, `x?.()`. */
export function isTested(node: AnyNode, parent: AnyNode | undefined): boolean {
  switch (parent?.type) {
    case "UnaryExpression":
    case "LogicalExpression":
      return true;
    case "BinaryExpression":
      return /^[!=]==?$/.test(parent.operator);
    case "IfStatement":
    case "ConditionalExpression":
      return node === parent.test;
    case "MemberExpression":
    case "CallExpression":
      return parent.optional && node.start === parent.start;
    default:
      return false;
  }
}

/** Whether `undefined` in this place would throw. */
export function isReliedOn(node: AnyNode, parent: AnyNode | undefined): boolean {
  switch (parent?.type) {
    case "CallExpression":
    case "NewExpression":
      return node === parent.callee;
    case "MemberExpression":
      return node === parent.object;
    case "TaggedTemplateExpression":
    case "ClassDeclaration":
    case "ClassExpression":
      return true;
    default:
      return false;
  }
}
