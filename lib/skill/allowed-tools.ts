/** Takes a list, or names separated by commas or spaces. What stands in parentheses belongs to its tool. */
export function normalizeTools(declared: readonly string[] | string | undefined): string[] {
  const names = typeof declared === "string" ? splitTools(declared) : rejoined(declared ?? []);
  return names.map((name) => name.trim()).filter(Boolean);
}

/** YAML splits `[Bash(a, b)]` at the comma. */
function rejoined(items: readonly string[]): string[] {
  const names: string[] = [];
  for (const item of items) {
    const last = names.at(-1) ?? "";
    const continues = last.lastIndexOf("(") > last.lastIndexOf(")") && !item.includes("(");
    names.push(continues ? `${names.pop()}, ${item}` : item);
  }
  return names;
}

function splitTools(written: string): string[] {
  // A list that is not valid YAML arrives as text, with its brackets or dashes.
  const declared = written.replace(/^\[|\]$/g, "");
  const names: string[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: mark, index } of declared.matchAll(/[(),，\s]/g)) {
    if (mark === "(") depth++;
    else if (mark === ")") depth = Math.max(0, depth - 1);
    else if (depth === 0) {
      names.push(declared.slice(start, index));
      start = index + 1;
    }
  }
  return [...names, declared.slice(start)]
    .filter((name) => name !== "-")
    .map((name) => name.replace(/^(["'])(.*)\1$/, "$2"));
}
