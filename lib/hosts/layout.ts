import type { Dialect } from "./dialects.ts";

/** Indentation, list dashes and a key: all that can stand before a value on its line. */
const LEAD = /^([ \t]*)((?:-(?: +|$))*)((?:"[^"]*"|'[^']*'|[^\s"'[{#].*?)(?<! ) *:(?:[ \t]+|$))?/;
const PROPERTIES = /^(?:[&!]\S*(?: +|$))*/;
const ITEM = /^\s*-\s/;
const DOCUMENT_MARK = /^(?:---|\.\.\.)(?:\s|$)/;

/** What a value has left open at the end of a line. */
interface Open {
  readonly quote: string;
  readonly brackets: number;
}

const NOTHING_OPEN: Open = { quote: "", brackets: 0 };

/** Follows quotes and brackets from `from`. Gives the offset at which the value ends, or what is still open. */
function follow(line: string, from: number, open: Open): Open | number {
  let { quote, brackets } = open;
  let atValueStart = true;
  for (let at = from; at < line.length; at++) {
    const char = line.charAt(at);
    if (quote) {
      if (quote === '"' ? char === "\\" : char === "'" && line[at + 1] === "'") at++;
      else if (char === quote) quote = "";
    } else if (char === " " || char === "\t") continue;
    else if (char === "#" && /^\s?$/.test(line.charAt(at - 1))) break;
    else if (atValueStart && (char === '"' || char === "'")) quote = char;
    else if (char === "[" || char === "{") brackets++;
    else if (char === "]" || char === "}") brackets--;
    if (!quote && brackets === 0) return at + 1;
    atValueStart = "[{,:".includes(char);
  }
  return { quote, brackets };
}

export interface Layout {
  /** One for each line of the original, so that line numbers hold, though it may have become two. */
  readonly lines: readonly string[];
  /** The index of the first line that starts with a tab which the dialect refuses. */
  readonly refusedTab?: number;
  /** Some quote or bracket is still open at the end of its line. */
  readonly runsOn?: boolean;
  /** The index of the line with a quote that is never closed. The `yaml` package misses one that ends in `\"`. */
  readonly openQuote?: number | undefined;
}

/** Rewrites the spacing that a lenient library forgives into YAML 1.2 of the same meaning. */
export function standardLayout(source: string, dialect: Dialect): Layout {
  const lines = source.split("\n");
  let open: Open | undefined;
  let openedAt = 0;
  let runsOn = false;
  /** The column of the key or dash that owns the current value. */
  let owner = -1;
  let text: "block" | "plain" | undefined;
  let blockStarts = false;

  const followFrom = (line: string, from: number, state: Open): string => {
    const end = follow(line, from, state);
    open = typeof end === "number" ? undefined : end;
    if (typeof end !== "number") return line;
    const [value, rest] = [line.slice(0, end), line.slice(end).trimStart()];
    if (rest.startsWith("#")) return `${value} ${rest}`;
    const startsEntry = dialect.entryAfterValue && state === NOTHING_OPEN && /^[^:].*:(?:\s|$)/.test(rest);
    return startsEntry ? `${value}\n${" ".repeat(line.search(/[^ ]/))}${rest}` : line;
  };

  for (const [index, written] of lines.entries()) {
    const spaces = written.search(/[^ ]|$/);
    if (open) {
      runsOn = true;
      // Indenting by more than a real file needs would make the text grow with the square of its size.
      const missing = DOCUMENT_MARK.test(written) ? 0 : Math.min(Math.max(owner + 1 - spaces, 0), 64);
      lines[index] = followFrom(" ".repeat(missing) + written, 0, open);
      continue;
    }
    if (spaces === written.length) continue;
    const tabbed = written[spaces] === "\t";
    const isText = text !== undefined && spaces > owner;
    const misplacedTab = isText ? tabbed && blockStarts : tabbed || /^ *- *\t/.test(written);
    if (misplacedTab && dialect.leadingTabs === "refused") return { lines, refusedTab: index };
    blockStarts = false;
    if (isText) continue;
    if (tabbed && text && written.trim() === "") {
      // Such a line ends a block, as a comment would.
      lines[index] = text === "block" ? "#" : "";
      continue;
    }

    // A list's column still counts the tab, so a second item, which stands at no column, is an error.
    const continuesList = ITEM.test(written) && ITEM.test(lines[index - 1] ?? "");
    const skipsTab = tabbed && dialect.leadingTabs === "skipped" && owner >= 0 && !continuesList;
    const line = skipsTab ? written.slice(0, spaces) + written.slice(spaces).replace(/^[ \t]+/, "") : written;
    const [lead = "", , dashes = "", key] = LEAD.exec(line) ?? [];
    if (key !== undefined) owner = spaces + dashes.length;
    else if (dashes) owner = spaces + dashes.lastIndexOf("-");
    const start = lead.length + (PROPERTIES.exec(line.slice(lead.length))?.[0].length ?? 0);
    const first = line.charAt(start);
    const opens = /["'[{]/.test(first);
    if (opens || first === "" || first === "#") text = undefined;
    else text = first === "|" || first === ">" ? "block" : "plain";
    blockStarts = /^[|>](?![-+]?\d)/.test(line.slice(start));
    lines[index] = opens ? followFrom(line, start, NOTHING_OPEN) : line;
    openedAt = index;
  }
  return { lines, runsOn, openQuote: open?.quote ? openedAt : undefined };
}
