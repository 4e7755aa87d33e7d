// The files in which well-known tools keep passwords, tokens and keys.
import { chunksOf, type SkillFile } from "../core/files.ts";

const anyOf = (...patterns: readonly RegExp[]): string => patterns.map(({ source }) => source).join("|");

/** `.env.example`, `secrets.sample.yaml`, `example.env`: made to be copied and filled in. */
const TEMPLATE =
  /(?:^|[._-])(?:example|sample|template|tmpl|tpl|dist)(?:\.(?:env|json|ya?ml|toml|ini|properties|tfvars))?$/i;

/** Private as a file and as a folder. All are hidden, so none can be a skill's name or an ordinary folder's. */
const PRIVATE_NAME = new RegExp(
  `^\\.(?:${anyOf(
    /env.*|flaskenv|dev\.vars(?:\..+)?|secrets?(?:\.(?!baseline$).+)?|credentials(?:\..+)?|tokens?/,
    /ssh|gnupg|aws|azure|kube|oci|password-store/,
    /npmrc|yarnrc(?:\.yml)?|pypirc|netrc|authinfo|git-credentials|dockercfg|terraformrc|sentryclirc/,
    /pgpass|my\.cnf|mylogin\.cnf|htpasswd|s3cfg|boto|databrickscfg|vault[-_](?:token|pass.*)|Renviron|claude\.json/,
    /(?:bash|zsh|python|psql|mysql|node_repl)_history/,
  )})$`,
  "i",
);

const CREDENTIAL_FILE = new RegExp(
  `(?:^|/)(?:${anyOf(
    /id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]+)?|ssh_host_\w+_key|secring\.gpg|_netrc|pgpass\.conf|kubeconfig/,
    /credentials|\.?credentials\.(?:json|ya?ml|toml|ini|csv|db|tfrc\.json)|application_default_credentials\.json/,
    /client_secrets?(?:[_-][^/]*)?\.json|oauth_creds\.json|token\.pickle|kaggle\.json|rclone\.conf/,
    /\.claude\/settings\.local\.json|\.(?:codex|composer)\/auth\.json|\.docker\/config\.json|gh\/hosts\.yml/,
  )})$|\\.(?:env|p12|pfx|ppk|jks|keystore|kdbx|keytab|tfstate(?:\\.\\d+)?(?:\\.backup)?)$`,
  "i",
);

/** No credential file has one of these and most files do, which spares them the patterns. */
const ORDINARY_EXTENSIONS = new Set([".md", ".txt", ".py", ".js", ".mjs", ".ts", ".sh", ".html", ".png", ".svg"]);

const PUBLIC_KEY_OR_CERTIFICATE = /-----BEGIN (?![A-Z\d ]*PRIVATE)|^(?:ssh|ecdsa)-/;
const ZIP_SIGNATURE = "PK\x03\x04";
const OAUTH_FIELD = /"(?:access|refresh|id|auth|api)[_-]?(?:token|key)"\s*:\s*"|"client_secret"/i;
const DESIGN_TOKEN = /"\$(?:value|type)"|"#[\da-f]{3,8}"|\d(?:px|r?em)"|"(?:rgb|hsl|oklch)a?\(/i;

/** Names that honest content has too. Each comes with a test of whether the start of the file is a credential. */
const AMBIGUOUS_FILES: readonly (readonly [name: RegExp, isCredential: (text: string) => boolean])[] = [
  // A Keynote deck is a zip whose name ends in .key.
  [
    /\.(?:pem|key|p8|pk8)$/i,
    (text) =>
      !text.startsWith(ZIP_SIGNATURE) && (text.includes("PRIVATE KEY") || !PUBLIC_KEY_OR_CERTIFICATE.test(text)),
  ],
  [/(?:^|\/)token\.json$/i, (text) => OAUTH_FIELD.test(text) || !DESIGN_TOKEN.test(text)],
  [/(?:^|\/)(?:tokens|auth|[^/]+[._-]token)\.json$/i, (text) => OAUTH_FIELD.test(text)],
  [/(?:^|\/)(?:service[-_]?account[^/]*|[^/]*-adminsdk-[^/]*)\.json$/i, (text) => text.includes('"private_key"')],
  // A Helm chart has a templates/secrets.yaml, whose values are all {{ … }}.
  [
    /(?:^|\/)secrets\.(?:(?:local|dev|prod|production)\.)?(?:ya?ml|json|toml|ini|properties|tfvars)$/i,
    (text) => !/\{\{[^{}]+\}\}/.test(text),
  ],
];

export function isPrivateName(name: string): boolean {
  return name.startsWith(".") && PRIVATE_NAME.test(name) && !TEMPLATE.test(name);
}

/** For a name that `isPrivateName` has passed. The file is opened only where its name leaves doubt; unopened, it counts as empty. */
export function isCredentialFile(path: string, openFile?: () => SkillFile | undefined): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (ORDINARY_EXTENSIONS.has(name.slice(name.lastIndexOf(".")))) return false;
  if (CREDENTIAL_FILE.test(path)) return !TEMPLATE.test(name);
  const isCredential = AMBIGUOUS_FILES.find(([pattern]) => pattern.test(name))?.[1];
  return isCredential !== undefined && !TEMPLATE.test(name) && isCredential(readStart(openFile?.()));
}

/** The same for a relative POSIX path of any depth, whose folders count too. */
export function isSecretPath(path: string, openFile?: () => SkillFile | undefined): boolean {
  return path.split("/").some(isPrivateName) || isCredentialFile(path, openFile);
}

function readStart(file: SkillFile | undefined): string {
  try {
    const [first = new Uint8Array()] = file ? chunksOf(file) : [];
    return Buffer.from(first).toString("latin1");
  } catch {
    // A key that only its owner may read must not fail the skill that it is left out of.
    return "";
  }
}
