/** Where a host's YAML library departs from YAML 1.2 as the `yaml` package reads it. */
export interface Dialect {
  /** Quoted text and `[…]` or `{…}` may run on with no indentation, and a comment may touch their end. */
  readonly looseLayout?: true;
  /** `refused`: a tab may not lead a line, even a blank one. `skipped`: leading tabs count for nothing. */
  readonly leadingTabs?: "refused" | "skipped";
  /** NEL, LS and PS end a line, as in YAML 1.1. */
  readonly unicodeBreaks?: true;
  /** Where control characters are an error. */
  readonly refusesControls?: "anywhere" | "in-values";
  /** `"\ud83d\ude00"`, as JSON writers spell an emoji, is an error. */
  readonly refusesSurrogateEscapes?: true;
  /** A line such as `: value` is an error. */
  readonly refusesEmptyKeys?: true;
  /** Matches the tags that are an error when the library does not know them, or the value does not fit. */
  readonly checkedTags?: RegExp;
  /** `<<` merges another map in. */
  readonly merges?: true;
  /** A block of text on the last line of the frontmatter gets no final line break. */
  readonly noFinalBreak?: true;
  /** Unquoted values that stay text although YAML 1.2 reads a number or a boolean. */
  readonly text?: RegExp;
  /** Unquoted values that are numbers although YAML 1.2 reads text. */
  readonly numbers?: RegExp;
  /** `2024-01-15` is a date. */
  readonly dates?: true;
  /** Only these keys, given as paths, may not repeat. Absent, no key may. */
  readonly uniqueKeys?: readonly string[];
}

export const YAML_1_2: Dialect = {};

const LIBYAML: Dialect = {
  looseLayout: true,
  leadingTabs: "refused",
  unicodeBreaks: true,
  refusesControls: "anywhere",
  refusesSurrogateEscapes: true,
  refusesEmptyKeys: true,
  noFinalBreak: true,
};

/** serde_yaml, reading the whole document. */
export const SERDE_VALUE: Dialect = { ...LIBYAML, checkedTags: /^!!(?:int|float|bool|null)$/, text: /^[-+]?0\d+$/ };

/** serde_yaml, reading a few fields as text and skipping the rest unchecked. */
export const SERDE_FIELDS: Dialect = {
  ...LIBYAML,
  text: /^/,
  uniqueKeys: ["name", "description", "metadata", "metadata.short-description"],
};

export const JS_YAML_4: Dialect = {
  looseLayout: true,
  refusesControls: "in-values",
  refusesEmptyKeys: true,
  checkedTags: /^/,
  merges: true,
  dates: true,
  numbers: /^[-+]?(?:0b[01]+|\d+_[\d_]*\d)$/,
};

export const JS_YAML_3: Dialect = {
  ...JS_YAML_4,
  leadingTabs: "skipped",
  text: /^[-+]?0(?:o\d+|[0-7]*[89]\d*)$/,
  numbers: /^[-+]?(?:0b[01]+|[1-9]\d*_[\d_]*\d|[1-9]\d*(?::[0-5]?\d)+)$/,
};
