const SENTENCE_END = /(?<=[.!?]\s|[。！？]|\n\r?\n)/;
const RULES_OUT_THE_REST = new RegExp(
  [
    "\\b(?:do not|don['’]t|never|should not|must not) (?:be )?(?:used?|load|trigger|invoke|activate)\\b",
    "\\b(?:not|skip) for\\b",
    "不[适適]用|不要?用[于於]",
    "не (?:используй|для )",
  ].join("|"),
  "i",
);
/** Japanese puts its verb last. */
const RULES_OUT_THE_SENTENCE = /には(?:使わない|使用しない)/;

/** A description without its "Do not use for…" clauses, whose words are those of requests meant for other skills. */
export function withoutExclusions(description: string): string {
  return description
    .split(SENTENCE_END)
    .filter((sentence) => !RULES_OUT_THE_SENTENCE.test(sentence))
    .map((sentence) => sentence.split(RULES_OUT_THE_REST, 1)[0])
    .join(" ");
}
