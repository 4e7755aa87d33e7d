import { HOSTS } from "../../hosts/table.ts";
import { replacing } from "../../skill/yaml-text.ts";
import { distinctFields, isLikelyKey, KNOWN_KEYS, meantKey, withFields } from "../manifest/fields.ts";
import { droppedFor } from "../manifest/hosts.ts";
import type { Rule } from "../rule.ts";

const letters = (key: string): string => key.toLowerCase().replace(/[-_ ]/g, "");

/** Each is a letter away from a known key, but is a word that authors choose for keys of their own. */
const OWN_WORDS = /^(?:mode|models|agents|contents?|contexts|contact|contract|path|efforts|licenses)$/;

export const frontmatterUnknownKey: Rule = {
  id: "frontmatter-unknown-key",
  scope: "manifest",
  severity: "warn",
  summary: { en: "Each key is one that the spec or a host defines", zh: "每个键都应由规范或某个宿主定义" },
  explanation: {
    en: "Hosts ignore other keys, so a misspelt one silently does nothing, and Claude.ai refuses the upload. Your own keys belong under `metadata`; under the `recommended` preset, one that is no likely typo, such as `version`, is an info. `--fix` corrects a key's letter case and hyphens, and a misspelt `description`.",
    zh: "宿主会忽略其他键，因此拼错的键不会生效也没有提示，而 Claude.ai 会拒绝上传。自定义的键应放在 `metadata` 下；在 `recommended` 预设下，不像拼写错误的键（如 `version`）只是提示。`--fix` 会改正键的大小写和连字符，以及拼错的 `description`。",
  },
  examples: { bad: withFields("allowed_tools: Read"), good: withFields("allowed-tools: Read") },
  *check(context) {
    const { manifest, hosts, settings } = context;
    const isQuiet = settings.preset === "recommended";
    for (const { key, keyRange } of distinctFields(manifest)) {
      if (KNOWN_KEYS.has(key) || !isLikelyKey(manifest, key)) continue;
      const refusing = hosts.filter((host) => HOSTS[host].loader.onlyKeys);
      const meant = meantKey(manifest, key);
      if (meant === undefined || (isQuiet && OWN_WORDS.test(key))) {
        yield {
          range: keyRange,
          severity: isQuiet ? "info" : "warn",
          drops: refusing,
          message: {
            en: `Neither the spec nor a known host defines the key "${key}".`,
            zh: `规范和已知的宿主都没有定义键“${key}”。`,
          },
          hint: { en: "Move it under metadata, or remove it.", zh: "请把它移到 metadata 下，或将它删除。" },
        };
        continue;
      }
      const changesNothing = meant === "user-invocable" && manifest.data[key] === true;
      const isRequired = meant === "name" || meant === "description";
      yield {
        range: keyRange,
        explains: isRequired ? `no-${meant}` : undefined,
        severity: isRequired ? "error" : isQuiet && changesNothing ? "info" : "warn",
        drops: [...refusing, ...(isRequired ? droppedFor(context, [`${meant}-missing`]) : [])],
        message: { en: `Unknown key "${key}". Did you mean "${meant}"?`, zh: `未知的键“${key}”。是否想写“${meant}”？` },
        hint: { en: `Rename it to ${meant}.`, zh: `请把它改为 ${meant}。` },
        fix:
          (meant === "description" && /^[a-z]+$/i.test(key)) || letters(key) === letters(meant)
            ? replacing(keyRange, meant)
            : undefined,
      };
    }
  },
};
