// The files in which well-known tools keep passwords, tokens and keys.
import { chunksOf, type SkillFile } from "../core/files.ts";
import { holdsLikelySecret, holdsPlainSecret, holdsPossibleSecret } from "./secret-values.ts";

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
    /credentials\.(?:csv|db|tfrc\.json)|application_default_credentials\.json/,
    /client_secrets?(?:[_-][^/]*)?\.json|oauth_creds\.json|token\.pickle|kaggle\.json|rclone\.conf/,
    /\.claude\/settings\.local\.json|\.(?:codex|composer)\/auth\.json|\.docker\/config\.json|gh\/hosts\.yml/,
  )})$|\\.(?:env|p12|pfx|ppk|jks|keystore|kdbx|keytab|tfstate(?:\\.\\d+)?(?:\\.backup)?)$`,
  "i",
);

/** The settings folders of tools that keep a login there. */
const CREDENTIAL_FOLDER = /(?:^|\/)\.config\/(?:gcloud|gh|rclone|doctl|op|sops)(?:\/|$)/i;

/** What a copy gets after its name or before its extension: `a.json.bak`, `a.json.2`, `a copy.json`, `a (1).json`. */
const BACKUP_MARK =
  /(?:[._-](?:bak|backup|bkp|old|orig|saved?|prev|copy|tmp)\d*|\.\d[\d_-]*|(?: -)? copy(?: \d+)?| ?\(\d+\)| \d+)(?=(?:\.\w+)?$)/i;

/** A backup is as secret as the file that it was made from. */
function originalName(name: string): string {
  const shorter = name.replace(BACKUP_MARK, "");
  return shorter === name || shorter === "" ? name : originalName(shorter);
}

/** No credential file has one of these and most files do, which spares them the patterns. */
const ORDINARY_EXTENSIONS = new Set([".md", ".txt", ".py", ".js", ".mjs", ".ts", ".sh", ".html", ".png", ".svg"]);

const PUBLIC_KEY_OR_CERTIFICATE = /-----BEGIN (?![A-Z\d ]*PRIVATE)|^(?:ssh|ecdsa)-/;
const ZIP_SIGNATURE = "PK\x03\x04";

/** Names that honest content has too. Each comes with a test of whether the start of the file is a credential. */
const AMBIGUOUS_FILES: readonly (readonly [name: RegExp, isCredential: (text: string) => boolean])[] = [
  // A Keynote deck is a zip whose name ends in .key.
  [
    /\.(?:pem|key|p8|pk8)$/i,
    (text) =>
      !text.startsWith(ZIP_SIGNATURE) && (text.includes("PRIVATE KEY") || !PUBLIC_KEY_OR_CERTIFICATE.test(text)),
  ],
  [
    /^(?:credentials|(?:credentials|secrets?)(?:\.[\w-]+)?\.(?:ya?ml|json|toml|ini|properties|tfvars))$/i,
    holdsPossibleSecret,
  ],
  [
    /^token\.json$|(?:^|[._-])(?:credentials?|creds|secrets?)(?:[._-].*)?\.(?:ya?ml|json|toml|ini|properties)$/i,
    holdsLikelySecret,
  ],
  [/^(?:tokens|auth|.+[._-]token)\.json$|\.tfvars(?:\.json)?$/i, holdsPlainSecret],
  [/^(?:service[-_]?account.*|.*-adminsdk-.*)\.json$/i, (text) => text.includes('"private_key"')],
];

export function isPrivateName(name: string): boolean {
  if (!name.startsWith(".")) return false;
  const original = originalName(name);
  return PRIVATE_NAME.test(original) && !TEMPLATE.test(name);
}

export const isCredentialFolder = (path: string): boolean => CREDENTIAL_FOLDER.test(path);

/** For a name that `isPrivateName` has passed. The file is opened only where its name leaves doubt; unopened, it counts as empty. */
export function isCredentialFile(path: string, openFile?: () => SkillFile | undefined): boolean {
  const nameStart = path.lastIndexOf("/") + 1;
  if (ORDINARY_EXTENSIONS.has(path.slice(path.lastIndexOf(".")))) return false;
  const name = originalName(path.slice(nameStart));
  if (CREDENTIAL_FILE.test(path.slice(0, nameStart) + name)) return !TEMPLATE.test(name);
  const isCredential = AMBIGUOUS_FILES.find(([pattern]) => pattern.test(name))?.[1];
  return isCredential !== undefined && !TEMPLATE.test(name) && isCredential(readStart(openFile?.()));
}

/** The same for a relative POSIX path of any depth, whose folders count too. */
export function isSecretPath(path: string, openFile?: () => SkillFile | undefined): boolean {
  return path.split("/").some(isPrivateName) || isCredentialFolder(path) || isCredentialFile(path, openFile);
}

function readStart(file: SkillFile | undefined): string {
  try {
    const [first = new Uint8Array()] = file ? chunksOf(file) : [];
    // Without its byte order mark and zero bytes, the ASCII of a UTF-16 file reads as any other.
    return Buffer.from(first)
      .toString("latin1")
      .replace(/^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)|\0/g, "");
  } catch {
    // A key that only its owner may read must not fail the skill that it is left out of.
    return "";
  }
}
