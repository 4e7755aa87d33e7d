import type { Diagnostic } from "../../core/diagnostic.ts";
import { isRecord } from "../../core/json.ts";
import type { Message } from "../../core/locale.ts";
import { type DataFile, type DataKeys, unknownKeyProblems } from "./data-file.ts";
import { losesHash } from "./prompt-lists.ts";

const QUOTE_IT: Message = { en: "Put quotes around it.", zh: "请给它加上引号。" };

/** A value in a file of tests. Reading it as the wrong type records a mistake at its line, and gives undefined. */
export class DataNode {
  readonly value: unknown;
  readonly source: DataFile;
  readonly #keys: DataKeys;
  readonly #problems: Diagnostic[];

  constructor(source: DataFile, problems: Diagnostic[], value: unknown = source.data, keys: DataKeys = []) {
    this.source = source;
    this.value = value;
    this.#keys = keys;
    this.#problems = problems;
  }

  get given(): boolean {
    return this.value !== null;
  }

  get line(): number {
    return this.source.locate(this.#keys).line;
  }

  at(key: string | number): DataNode {
    const value = isRecord(this.value) || Array.isArray(this.value) ? Reflect.get(this.value, key) : null;
    return new DataNode(this.source, this.#problems, value ?? null, [...this.#keys, key]);
  }

  refuse(message: Message, hint?: Message): undefined {
    this.#problems.push(this.source.problem(this.#keys, message, hint));
  }

  warn(message: Message, hint?: Message): undefined {
    this.#problems.push({ ...this.source.problem(this.#keys, message, hint), severity: "warn" });
  }

  note(message: Message): undefined {
    this.#problems.push({ ...this.source.problem(this.#keys, message), severity: "info" });
  }

  #mustBe({ en, zh }: Message, hint?: Message): undefined {
    const key = this.#keys.findLast((key) => typeof key === "string");
    const subject =
      key === this.#keys.at(-1)
        ? { en: `"${key}"`, zh: `“${key}”` }
        : { en: `Each item of "${key}"`, zh: `“${key}”的每一项` };
    return this.given
      ? this.refuse({ en: `${subject.en} must be ${en}.`, zh: `${subject.zh}应为${zh}。` }, hint)
      : this.refuse({ en: `${subject.en} needs a value: ${en}.`, zh: `${subject.zh}缺少值，应为${zh}。` });
  }

  text(): string | undefined {
    if (typeof this.value === "string" && this.value.trim() !== "") {
      if (!losesHash(this.source, this.#keys, this.value)) return this.value;
      const message = {
        en: "The # here starts a comment, so the rest is lost.",
        zh: "这里的 # 会开始一段注释，其后的内容会丢失。",
      };
      return this.refuse(message, QUOTE_IT);
    }
    // YAML has already turned 1.50 into 1.5 and 007 into 7, so a number cannot stand for its text.
    const hint = typeof this.value === "string" ? undefined : QUOTE_IT;
    return this.#mustBe({ en: "text that is not empty", zh: "非空文本" }, hint);
  }

  truth(): boolean | undefined {
    return typeof this.value === "boolean" ? this.value : this.#mustBe({ en: "true or false", zh: " true 或 false" });
  }

  count(most: number, least = 1): number | undefined {
    if (typeof this.value === "number" && Number.isInteger(this.value) && this.value >= least && this.value <= most)
      return this.value;
    return this.#mustBe({ en: `a whole number from ${least} to ${most}`, zh: `介于 ${least} 和 ${most} 之间的整数` });
  }

  /** An absent list is an empty one. */
  items(): DataNode[] {
    if (Array.isArray(this.value)) return this.value.map((_, index) => this.at(index));
    if (this.given) this.#mustBe({ en: "a list", zh: "列表" });
    return [];
  }

  /** An absent map is an empty one. */
  entries(): [string, DataNode][] {
    if (isRecord(this.value)) return Object.keys(this.value).map((key) => [key, this.at(key)]);
    if (this.given) this.#mustBe({ en: "a map of names to values", zh: "名称到值的映射" });
    return [];
  }

  /** The keys that it has, if it is a map and all of them are known. */
  keysAmong(known: readonly string[]): string[] | undefined {
    if (!isRecord(this.value)) {
      return this.#mustBe({
        en: `a map with keys among ${known.join(", ")}`,
        zh: `映射，可用的键有 ${known.join("、")}`,
      });
    }
    const unknown = unknownKeyProblems(this.source, this.#keys, this.value, known);
    this.#problems.push(...unknown);
    return unknown.length === 0 ? Object.keys(this.value) : undefined;
  }
}
