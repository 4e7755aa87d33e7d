/** Where a host's YAML library departs from YAML 1.2 as the `yaml` package reads it. */
export interface Dialect {
  /** Quoted text and `[…]` or `{…}` may run on with no indentation, and a comment may touch their end. */
  readonly looseLayout?: true;
  /** After a closing quote or bracket, the rest of the line is the next entry: `a: "b "c: d"` has the keys a and c. */
  readonly entryAfterValue?: true;
  /** `refused`: a tab may not lead a line, even a blank one. `skipped`: leading tabs count for nothing. */
  readonly leadingTabs?: "refused" | "skipped";
  /**
   * libyaml's YAML 1.1 scanner: NEL, LS and PS end a line; an anchor's name is a word; inside brackets, unquoted text
   * may not start or end with a colon; `"\ud83d\ude00"`, as JSON writers spell an emoji, is an error; and a block of
   * text on the last line gets no final line break.
   */
  readonly oldScanner?: true;
  /** Matches the `yaml` package's messages for the errors that this library does not see. */
  readonly forgives?: RegExp;
  /** Where control characters are an error. `nul`: only that one, anywhere. */
  readonly refusesControls?: "anywhere" | "in-values" | "nul";
  /** A whole number past 64 bits is an error. */
  readonly refusesHugeIntegers?: true;
  /** A line such as `: value` is an error, and so is a key that runs over a line end. */
  readonly refusesOddKeys?: true;
  /** Matches the tags that are an error when the library does not know them, or the value does not fit. */
  readonly checkedTags?: RegExp;
  /** `<<` merges another map in. Any other value is an error or, with `maps`, that of an ordinary key. */
  readonly merges?: true | "maps";
  /** Which value a key that appears twice keeps. Otherwise that is an error. */
  readonly repeatedKey?: "first" | "last";
  /** `1` and `"1"` are the same key. */
  readonly textKeys?: true;
  /** Unquoted values that stay text although YAML 1.2 reads a number or a boolean. */
  readonly text?: RegExp;
  /** Unquoted values that are numbers although YAML 1.2 reads text. */
  readonly numbers?: RegExp;
  /** `2024-01-15` is a date. */
  readonly dates?: true;
  /** The library fills records with these fields, by top-level key ("" is the document). Other keys may repeat. */
  readonly records?: ReadonlyMap<string, readonly string[]>;
}

export const YAML_1_2: Dialect = {};

const LIBYAML: Dialect = {
  looseLayout: true,
  leadingTabs: "refused",
  oldScanner: true,
  forgives: /!!!|^Comments must be separated/,
  refusesControls: "anywhere",
  refusesOddKeys: true,
};

/** serde_yaml, reading the whole document. */
const SERDE_VALUE: Dialect = {
  ...LIBYAML,
  checkedTags: /^!!(?:int|float|bool|null)$/,
  refusesHugeIntegers: true,
  numbers: /^[-+]?0(?:b[01]+|x[\da-fA-F]+)$/,
  text: /^[-+]?0\d+$/,
};

/** serde_yaml, reading a few fields as text and skipping the rest unchecked. */
const SERDE_FIELDS: Dialect = {
  ...LIBYAML,
  text: /^/,
  records: new Map([
    ["", ["name", "description", "metadata"]],
    ["metadata", ["short-description"]],
  ]),
};

const JS_YAML_4: Dialect = {
  looseLayout: true,
  refusesControls: "in-values",
  refusesOddKeys: true,
  checkedTags: /^/,
  merges: true,
  textKeys: true,
  forgives: /at most 1024 chars/,
  dates: true,
  numbers: /^[-+]?0(?:b[01]+|x[\da-fA-F]+)$/,
};

const JS_YAML_3: Dialect = {
  ...JS_YAML_4,
  leadingTabs: "skipped",
  entryAfterValue: true,
  forgives: /^Unexpected , in flow|at most 1024 chars/,
  text: /^[-+]?0(?:o\d+|[0-7]*[89]\d*)$/,
  numbers: /^[-+]?(?:0b[01]+|0x[\da-fA-F]+|[1-9]\d*(?:_\d+)+(?:\.\d*)?|[1-9]\d*(?::[0-5]?\d)+)$/,
};

/** `Bun.YAML`. */
const BUN_YAML: Dialect = {
  textKeys: true,
  merges: "maps",
  repeatedKey: "last",
  refusesControls: "nul",
  forgives: /^Plain value cannot start with flow indicator character ,|at most 1024 chars/,
  numbers: /^[-+]0x[\da-fA-F]+$/,
};

/** VS Code's own parser, which knows no numbers or dates. */
const VSCODE_YAML: Dialect = { looseLayout: true, text: /^(?!true$|false$)/, textKeys: true, repeatedKey: "first" };

export const DIALECTS = {
  "yaml-1.2": YAML_1_2,
  "serde-value": SERDE_VALUE,
  "serde-fields": SERDE_FIELDS,
  bun: BUN_YAML,
  vscode: VSCODE_YAML,
  "js-yaml-4": JS_YAML_4,
  "js-yaml-3": JS_YAML_3,
} as const;
export type DialectName = keyof typeof DIALECTS;
