import type { AnyNode, CallExpression, NewExpression, Program } from "acorn";
import { ancestor } from "acorn-walk";
import type { RequireReceiver } from "../umd.ts";
import { propertyName } from "./aliases.ts";
import { type Ancestors, type CodeSite, isModuleWrapper, siteOf } from "./site.ts";

export interface Callers {
  /** The places that plainly call a function: by its name, or as the export of a CommonJS module. */
  of(enclosing: AnyNode): readonly CodeSite[];
  /** The bundler's wrapper of a source file, where it has one. */
  wrapperOf(file: string): AnyNode | undefined;
}

/** `fileAt` names the source of an offset. Top-level names are unique in a bundle, and others only within their source. */
export function findCallers(
  program: Program,
  fileAt: (offset: number) => string,
  factories: readonly RequireReceiver[],
): Callers {
  const functions = new Map<string, AnyNode>();
  const wrappers = new Map<string, AnyNode>();
  const wrapperFiles = new Map<string, string>();
  const importedFiles = new Map<string, string>();
  const calls: { ancestors: Ancestors; callee: AnyNode }[] = [];
  const local = (offset: number, name: string): string => `${fileAt(offset)}\0${name}`;

  function declare(name: string, node: AnyNode | null | undefined, ancestors: Ancestors): void {
    if (node?.type === "CallExpression" && isModuleWrapper(node) && node.arguments[0]) {
      functions.set(name, node.arguments[0]);
      wrappers.set(fileAt(node.start), node.arguments[0]);
      wrapperFiles.set(name, fileAt(node.start));
    } else if (node?.type === "CallExpression") {
      const load = node.arguments[0]?.type === "CallExpression" ? node.arguments[0] : node;
      const file = load.callee.type === "Identifier" && wrapperFiles.get(load.callee.name);
      if (file) importedFiles.set(local(node.start, name), file);
    } else if (node?.type.includes("Function")) {
      functions.set(ancestors.length <= 3 ? name : local(node.start, name), node);
    }
  }

  const named = (name: string, offset: number): AnyNode | undefined =>
    functions.get(local(offset, name)) ?? functions.get(name);

  function exportFrom(name: string | undefined, value: AnyNode): void {
    const exported = value.type === "Identifier" ? named(value.name, value.start) : value;
    if (exported) functions.set(local(value.start, `.${name}`), exported);
  }

  function calledBy(callee: AnyNode): AnyNode | undefined {
    if (callee.type === "Identifier") return named(callee.name, callee.start);
    if (callee.type !== "MemberExpression" || callee.object.type !== "Identifier") return undefined;
    const file = importedFiles.get(local(callee.start, callee.object.name));
    const member = propertyName(callee);
    return functions.get(`${file}\0.${member === "default" ? "exports" : member}`);
  }

  const visitCall = ({ callee }: CallExpression | NewExpression, _: unknown, ancestors: Ancestors): void => {
    if (callee.type === "Identifier" || callee.type === "MemberExpression")
      calls.push({ ancestors: [...ancestors], callee });
  };
  ancestor(
    program,
    {
      FunctionDeclaration: (node, _, ancestors) => declare(node.id?.name ?? "", node, ancestors as Ancestors),
      VariableDeclarator: ({ id, init }, _, ancestors) =>
        id.type === "Identifier" && declare(id.name, init, ancestors as Ancestors),
      AssignmentExpression({ left, right }) {
        if (left.type !== "MemberExpression" || left.object.type !== "Identifier") return;
        if (!/^(?:module|exports)\d*$/.test(left.object.name)) return;
        exportFrom(propertyName(left), right);
        for (const entry of right.type === "ObjectExpression" ? right.properties : []) {
          if (entry.type === "Property" && entry.key.type === "Identifier") exportFrom(entry.key.name, entry.value);
        }
      },
      CallExpression: visitCall as never,
      NewExpression: visitCall as never,
    },
    undefined,
    {},
  );

  const callSites = new Map([...functions.values()].map((called) => [called, [] as Ancestors[]]));
  for (const { callee, ancestors } of calls) callSites.get(calledBy(callee) ?? callee)?.push(ancestors);
  // A UMD factory runs as soon as its module loads, which is as if it were called where it is written.
  for (const { ancestors } of factories) {
    const factory = ancestors.at(-1) as AnyNode;
    if (!callSites.has(factory)) callSites.set(factory, [ancestors.slice(0, -1)]);
  }
  return {
    of: (enclosing) => callSites.get(enclosing)?.map(siteOf) ?? [],
    wrapperOf: (file) => wrappers.get(file),
  };
}
