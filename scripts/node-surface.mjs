// Prints what the Node (or Bun) that runs it offers: each built-in module's exports, and dotted names of its globals.
import { builtinModules } from "node:module";

const ALIASES = new Set(["global", "globalThis", "self"]);
const modules = {};
const names = new Set();
const isObject = (value) => value !== null && ["object", "function"].includes(typeof value);

function membersOf(value) {
  const members = [];
  for (let current = value; isObject(current); current = Object.getPrototypeOf(current)) {
    if (current !== value && [Object.prototype, Function.prototype].includes(current)) break;
    members.push(...Object.getOwnPropertyNames(current));
  }
  return members.filter(
    (name) => /^[a-z]\w*$/i.test(name) && !/^(arguments|caller|constructor|length|name|prototype)$/.test(name),
  );
}

function add(name, value) {
  names.add(name);
  if (ALIASES.has(name)) return;
  for (const member of membersOf(value)) names.add(`${name}.${member}`);
}

for (const name of Object.getOwnPropertyNames(globalThis)) add(name, globalThis[name]);
for (const [name, prototype] of Object.entries({
  Array: Array.prototype,
  String: String.prototype,
  Set: Set.prototype,
  Map: Map.prototype,
  Iterator: [].values(),
})) {
  for (const member of membersOf(prototype)) names.add(`${name}.prototype.${member}`);
}
for (const name of [...builtinModules, "test", "test/reporters"].sort()) {
  const namespace = await import(name.startsWith("node:") ? name : `node:${name}`).catch(() => undefined);
  if (!namespace) continue;
  const id = name.replace(/^node:/, "");
  modules[id] = Object.keys(namespace);
  if (id !== "process" && id !== "constants") add(`node:${id}`, namespace.default);
}
process.stdout.write(JSON.stringify({ modules, names: [...names].sort() }));
