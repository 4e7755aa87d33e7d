// Whether a settings file holds a secret. JSON, YAML, TOML and INI are all read as a flat list of keys with values,
// so a file that is broken, cut off or a template is judged like any other.

interface Setting {
  readonly key: string;
  readonly value: string;
}

const KEY = /(?<![\w.$-])([\w.$-]{1,80})["']?[ \t]*[:=]/;
/** The value may be the first item of a list. Quoted text that a colon follows is the next key. */
const QUOTED_VALUE = /\s*(?:\[\s*|- +)?("(?:[^"\\\n]|\\.){0,9999}"|'[^'\n]{0,9999}')(?! *:)/;
const BARE_VALUE = /[ \t]*(\{\{.*|[^\s{["'#][^\n,]*)|\s*- +([^\s:]+)$/;
const SETTING = new RegExp(`${KEY.source}(?:${QUOTED_VALUE.source}|${BARE_VALUE.source})`, "gm");

const PLACEHOLDER =
  /^(?:|null|none|true|false|~|<[^<>]*>|\{\{.*\}\}|\$[{(].*|\$[A-Z_]+|[x*.]{4,}|\.\.\.|todo|(?:change|replace)[-_ ]?(?:me|this|with).*|your[-_ ].*|.*[-_ ]here|placeholder|redacted)$/i;
const SECRET_KEY =
  /pass(?:w(?:or)?d|phrase|code)|(?:^|[._-])(?:pass|pwd?)$|secret|mnemonic|webhook|(?:access|refresh|id|auth|api|bearer|session|private|account)[_-]?(?:token|key)/i;
/** These are secrets in a file of credentials, and ordinary words in other data. */
const DOUBTFUL_KEY = /token|keys?$|auth(?:orization)?$|credential|cookie|session|bearer|jwt|dsn|salt|^pin$/i;
/** Says what something is or where it lies, as `secretName` and `token_uri` do. */
const DESCRIPTIVE_KEY =
  /(?:name|type|kind|version|title|description|label|symbol|namespace|schema|format|ref|file|path|ur[il]|host|region|user|email|address|mint|image|length)$/i;
const PASSWORD_IN_URL = /:\/\/[^\s/:@]{0,99}:(?![<${])[^\s/@]{1,99}@/;
const DESIGN_TOKEN = /"\$(?:value|type)"|"#[\da-f]{3,8}"|\d(?:px|r?em)"|"(?:rgb|hsl|oklch)a?\(/i;
const JSON_SCHEMA = /json-schema\.org|"properties"\s*:\s*\{/;
const KUBERNETES_METADATA = /^metadata:.*(?:\r?\n[ \t].*)*/gm;
const SENTENCE = /(?:\b[a-z]{1,20},? ){5}[a-z]{1,20}[.!?](?:\s|$)/i;

function settingsIn(text: string): Setting[] {
  return Array.from(text.matchAll(SETTING), ([, key = "", quoted, bare, item]) => ({
    key,
    value: quoted?.slice(1, -1) ?? (bare ?? item ?? "").replace(/\s#.*/, "").trim(),
  }));
}

/** Those that are filled in, and do not only describe. */
const filledIn = (settings: readonly Setting[]): Setting[] =>
  settings.filter(({ key, value }) => !PLACEHOLDER.test(value) && (!DESCRIPTIVE_KEY.test(key) || /webhook/i.test(key)));

const isNumber = (value: string): boolean => /^[\d.-]+[\s}\]]*$/.test(value);
const isGenerated = (value: string): boolean => /^(?=.*\d)(?=.*[a-z])[\w+/=.-]{20,}$/i.test(value);

/** A password, a key or a token that is plainly one. It is enough for a file of any name. */
export function holdsPlainSecret(text: string): boolean {
  const isSecret = ({ key, value }: Setting): boolean =>
    SECRET_KEY.test(key) || (DOUBTFUL_KEY.test(key) && isGenerated(value) && !DESIGN_TOKEN.test(text));
  return PASSWORD_IN_URL.test(text) || filledIn(settingsIn(text)).some(isSecret);
}

/** For a name that honest data has too, such as token.json. Text with no structure counts, unless it is a script or prose. */
export function holdsLikelySecret(text: string): boolean {
  const settings = settingsIn(text);
  const filled = filledIn(settings);
  // A script gives its variables many values, of which only a literal can be a secret.
  if (text.startsWith("#!")) {
    const isLiteral = (value: string): boolean => /^(?=.*\d)[\w+/=-]{6,}$/.test(value);
    return filled.some(({ key, value }) => (SECRET_KEY.test(key) || DOUBTFUL_KEY.test(key)) && isLiteral(value));
  }
  if (holdsPlainSecret(text)) return true;
  if (DESIGN_TOKEN.test(text)) return false;
  if (settings.length === 0) return !SENTENCE.test(text) || text.split(/\s+/).some(isGenerated);
  return filled.some(({ key, value }) => (DOUBTFUL_KEY.test(key) && !isNumber(value)) || isGenerated(value));
}

/** For a name that announces secrets. There any key may hold one, as in `stripe: abc`. */
export function holdsPossibleSecret(text: string): boolean {
  if (holdsLikelySecret(text)) return true;
  if (text.startsWith("#!") || JSON_SCHEMA.test(text)) return false;
  const filled = filledIn(settingsIn(text.replace(KUBERNETES_METADATA, "")));
  return filled.some(({ value }) => !/\s|^\/\//.test(value) && !isNumber(value));
}
