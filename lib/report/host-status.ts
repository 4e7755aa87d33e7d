import type { Message } from "../core/locale.ts";
import type { HostResult } from "../hosts/compare.ts";

export const HOST_STATUS_WORDS = {
  unknown: { en: "unknown", zh: "未知" },
  drops: { en: "drops", zh: "丢弃" },
  cuts: { en: "cuts", zh: "截断" },
  skips: { en: "skips", zh: "不读取" },
  hides: { en: "hides", zh: "隐藏" },
  alters: { en: "alters", zh: "改写" },
  ok: { en: "ok", zh: "正常" },
} as const satisfies Record<string, Message>;

export type VerdictStatus = keyof typeof HOST_STATUS_WORDS;

/** What a host does with a skill, in one word. The gravest that applies wins. */
export function hostStatus({ verdict, fidelity }: HostResult): VerdictStatus {
  if (!verdict.loads && verdict.cause === "folder-unread") return "skips";
  if (!verdict.loads) return verdict.cause === "limit" || verdict.cause === "unreadable" ? "unknown" : "drops";
  if (fidelity === "cut") return "cuts";
  if (verdict.hidden) return "hides";
  return fidelity === "altered" ? "alters" : "ok";
}
