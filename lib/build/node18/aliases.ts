import type { AnyNode, CallExpression, ImportDeclaration, MemberExpression, Pattern } from "acorn";
import { FILE_VARIABLE, FOLDER_VARIABLE } from "../bun-build.ts";
import { builtinOf, isMissing, memberName } from "./known-apis.ts";

/** The text of a string, or of a template with nothing computed in it. */
export function stringValue(node: AnyNode | null | undefined): string | undefined {
  if (node?.type === "Literal") return typeof node.value === "string" ? node.value : undefined;
  if (node?.type !== "TemplateLiteral" || node.expressions.length > 0) return undefined;
  return node.quasis[0]?.value.cooked ?? undefined;
}

export function keyName(key: AnyNode, computed: boolean): string | undefined {
  return !computed && key.type === "Identifier" ? key.name : stringValue(key);
}

export const propertyName = (node: MemberExpression): string | undefined => keyName(node.property, node.computed);

const MAX_NAME_DEPTH = 6;

/** What each function returns when it is given the bundle's own location. Other arguments are not followed. */
const OWN_LOCATION_CALLS = new Map([
  ["node:module.createRequire", "require"],
  ["node:url.fileURLToPath", FILE_VARIABLE],
  ["node:path.dirname", FOLDER_VARIABLE],
]);
const OWN_LOCATION_NAMES = new Set(OWN_LOCATION_CALLS.values());

/**
 * Follows variables to the built-in that they stand for, so that `u.styleText` is known as `node:util.styleText`.
 * It needs no scopes: it is told of bindings in the order of the text, and the bundler has renamed all shadowing.
 */
export class AliasTracker {
  readonly #aliases = new Map<string, string>();

  isAlias(variable: string): boolean {
    return this.#aliases.has(variable);
  }

  forget(variable: string): void {
    this.#aliases.delete(variable);
  }

  of(node: AnyNode | null | undefined, depth = 0): string | undefined {
    if (!node || depth > MAX_NAME_DEPTH) return undefined;
    switch (node.type) {
      case "Identifier":
        return this.#aliases.get(node.name) ?? node.name;
      case "MetaProperty":
        return `${node.meta.name}.${node.property.name}`;
      case "AwaitExpression":
        return node.argument.type === "ImportExpression"
          ? builtinOf(stringValue(node.argument.source) ?? "")
          : undefined;
      case "MemberExpression": {
        const [owner, member] = [this.of(node.object, depth + 1), propertyName(node)];
        return owner && member && memberName(owner, member);
      }
      case "CallExpression":
        return this.#resultOf(node, depth + 1);
      case "ConditionalExpression": {
        // Code that is both CommonJS and a module finds its own folder in two ways.
        const name = this.of(node.consequent, depth + 1);
        return name !== undefined && OWN_LOCATION_NAMES.has(name) && name === this.of(node.alternate, depth + 1)
          ? name
          : undefined;
      }
      default:
        return undefined;
    }
  }

  #resultOf({ callee, arguments: [first] }: CallExpression, depth: number): string | undefined {
    const called = this.of(callee, depth);
    if (called === "require") return builtinOf(stringValue(first) ?? "");
    if (called === "__toESM") return this.of(first, depth);
    const result = OWN_LOCATION_CALLS.get(called ?? "");
    return result && ["import.meta.url", FILE_VARIABLE].includes(this.of(first, depth) ?? "") ? result : undefined;
  }

  bind(pattern: Pattern, name: string | undefined): void {
    if (name === undefined) return;
    if (pattern.type === "Identifier") {
      if (OWN_LOCATION_NAMES.has(name) || name.startsWith("node:") || isMissing(name))
        this.#aliases.set(pattern.name, name);
    } else if (pattern.type === "ObjectPattern") {
      for (const property of pattern.properties) {
        const key = property.type === "Property" && keyName(property.key, property.computed);
        if (key) this.bind(property.value, memberName(name, key));
      }
    }
  }

  bindImports({ source, specifiers }: ImportDeclaration): void {
    const builtin = builtinOf(stringValue(source) ?? "");
    for (const specifier of specifiers) {
      const member = specifier.type === "ImportSpecifier" ? keyName(specifier.imported, false) : "default";
      this.bind(specifier.local, builtin && member && memberName(builtin, member));
    }
  }
}
