// Changes one value in a JSON text, and no other byte of it.
import { applyEdits, findNodeAtLocation, type JSONPath, modify, type Node, parseTree } from "jsonc-parser";

/**
 * Sets the value at `path`, whose parent exists. An index past an array's end appends. jsonc-parser would lay out the
 * neighbouring line anew when it inserts, so a new entry is placed here, in the style of the one before it.
 */
export function withJsonValue(text: string, path: JSONPath, value: unknown): string {
  const tree = parseTree(text) as Node;
  const existing = findNodeAtLocation(tree, path);
  if (existing) return existing.value === value ? text : applyEdits(text, modify(text, path, value, {}));

  const parent = findNodeAtLocation(tree, path.slice(0, -1)) as Node;
  const last = parent.children?.at(-1);
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const indentAt = (offset: number): string =>
    /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
  const key = parent.type === "object" ? `${JSON.stringify(path.at(-1))}: ` : "";
  const onOwnLine = (indent: string): string =>
    `\n${key}${JSON.stringify(value, null, step)}`.replaceAll("\n", lineEnd + indent);

  if (!last) {
    const indent = indentAt(parent.offset);
    const content = onOwnLine(indent + step) + lineEnd + indent;
    return applyEdits(text, [{ offset: parent.offset + 1, length: parent.length - 2, content }]);
  }
  const isOneLine = !text.slice(parent.offset, last.offset).includes("\n");
  const content = isOneLine ? `, ${key}${JSON.stringify(value)}` : `,${onOwnLine(indentAt(last.offset))}`;
  return applyEdits(text, [{ offset: last.offset + last.length, length: 0, content }]);
}
