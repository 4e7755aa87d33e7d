import { type Files, fileOf, filesOf } from "../core/files.ts";
import { LOCALES, type Locale } from "../core/locale.ts";

const LOCALIZED = new RegExp(`\\.(${LOCALES.join("|")})(?=\\.[^./]+$)`);

/**
 * The templates below `folders`, with each `{{key}}` filled in. A later folder's file wins. `<base>.<locale>.<ext>` takes the place of
 * `<base>.<ext>` in that locale. A leading `_` becomes a dot: npm would drop a .gitignore from the package.
 */
export function render(
  templates: Readonly<Record<string, string>>,
  folders: readonly string[],
  values: Readonly<Record<string, string>> & { readonly locale: Locale },
): Files {
  const texts = new Map<string, string>();
  const inOrder = folders.flatMap((name) => Object.entries(templates).filter(([path]) => path.startsWith(`${name}/`)));
  const origins = new Map<string, string>();
  for (const [template, text] of inOrder) {
    const [folder = "", ...parts] = template.split("/");
    const locale = LOCALIZED.exec(template)?.[1];
    const path = parts
      .join("/")
      .replace(LOCALIZED, "")
      .replace(/(^|\/)_/, "$1.");
    if (locale ? locale !== values.locale : origins.get(path) === folder) continue;
    texts.set(path, text);
    origins.set(path, folder);
  }
  const fill = (text: string): string => text.replace(/\{\{(\w+)\}\}/g, (slot, key) => values[key] ?? slot);
  return filesOf([...texts].map(([path, text]) => [path, fileOf(fill(text))]));
}
