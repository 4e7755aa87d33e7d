import type { Message } from "../core/locale.ts";

/** Why a prompt or a task that has failed does not fail its skill. */
export type Excuse = "known-failure" | "minimum-met" | "not-new";

export const EXCUSES: Readonly<Record<Excuse, Message>> = {
  "known-failure": { en: "It is a known failure.", zh: "这是已知的失败。" },
  "minimum-met": { en: "The minimum is still met.", zh: "仍然达到了最低要求。" },
  "not-new": { en: "It is no worse than before, or within noise.", zh: "它不比之前差，或差异在噪声范围内。" },
};

export const NOW_PASSES: Message = {
  en: "It passes now, so its known_failure mark can go.",
  zh: "它现在已通过，可以删除 known_failure 标记。",
};
