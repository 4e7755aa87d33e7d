import * as v from "valibot";
import { addUsage, NO_USAGE, type Usage } from "../../model/model.ts";
import type { TranscriptStep } from "../agent.ts";
import type { AgentEvent, Driver } from "./driver.ts";

export type ToolStep = Extract<TranscriptStep, { kind: "tool" }>;

const KEPT_RESULT = 45_000;
/** An event of an unknown kind is passed over, unless its name says that it may be a load or a failure. */
const WEIGHTY_KIND = /tool|skill|call|command|error|fail/i;

const envelope = v.pipe(
  v.string(),
  v.parseJson(),
  v.looseObject({
    type: v.string(),
    subtype: v.fallback(v.optional(v.string()), undefined),
    item: v.fallback(v.optional(v.looseObject({ type: v.string() })), undefined),
  }),
);
const withCommand = v.object({ command: v.string() });

/** What an agent's output has shown so far. */
export class Conversation {
  readonly transcript: TranscriptStep[] = [];
  /** The calls that have not returned, by id. */
  readonly pending = new Map<string, Pick<ToolStep, "tool" | "input" | "command">>();
  listed: readonly string[] | undefined;
  usage: Usage | undefined;
  /** The model's replies. Agents do not all mark them, so each one that follows a tool's result counts. */
  turns = 0;
  isFinished = false;
  failure: string | undefined;
  /** The failed requests since the last one that was answered. */
  retries: string[] = [];
  /** The kind of the first event that may have changed the outcome, and could not be read. */
  misread: string | undefined;
  /** The kind of the last event that was passed over as unknown. */
  unknown: string | undefined;

  readonly #driver: Driver;
  readonly #skill: string | undefined;
  #awaitsReply = true;

  constructor(driver: Driver, skill?: string) {
    this.#driver = driver;
    this.#skill = skill;
  }

  /** The agent's last words, if it ended on any. */
  get reply(): string {
    const last = this.transcript.at(-1);
    return last?.kind === "text" ? last.text : "";
  }

  readOutput(line: string): void {
    const parsed = v.safeParse(envelope, line);
    if (!parsed.success) {
      // Launchers print notices, which are no events.
      if (line.startsWith("{")) this.#passOver(line, line);
      return;
    }
    const { type, subtype, item } = parsed.output;
    const { events, ignored } = this.#driver;
    const kind = [type, subtype ?? item?.type].filter(Boolean).join("/");
    const known = [kind, type].find((key) => Object.hasOwn(events, key));
    if (known !== undefined) {
      const read = events[known]?.(parsed.output);
      if (!read) this.misread ??= kind;
      for (const event of read ?? []) this.#add(event);
    } else if (!ignored?.test(kind)) this.#passOver(kind, line);
  }

  readError(line: string): void {
    const found = this.#driver.retryLine?.exec(line);
    if (found && !this.isFinished) this.#add({ type: "retrying", message: found[0] });
  }

  #passOver(kind: string, line: string): void {
    this.unknown = kind;
    const namesSkill = this.#skill && [`"${this.#skill}"`, `/${this.#skill}/`].some((text) => line.includes(text));
    if (namesSkill || WEIGHTY_KIND.test(kind)) this.misread ??= kind;
  }

  #add(event: AgentEvent): void {
    switch (event.type) {
      case "listed":
        this.listed = event.names;
        break;
      case "said": {
        this.#noteReply();
        const before = event.continues && this.reply;
        if (before) this.transcript.pop();
        if (before || event.text) this.transcript.push({ kind: "text", text: (before || "") + event.text });
        break;
      }
      case "called": {
        const { id, tool, input } = event;
        if (!this.pending.has(id)) this.#noteReply();
        this.pending.set(id, { tool, input, command: v.is(withCommand, input) ? input.command : undefined });
        break;
      }
      case "returned": {
        const call = this.pending.get(event.id);
        const result = event.text.slice(0, KEPT_RESULT).toWellFormed();
        if (call) this.transcript.push({ kind: "tool", ...call, result, isError: event.isError });
        this.pending.delete(event.id);
        this.#awaitsReply = true;
        break;
      }
      case "spent":
        this.usage = addUsage(this.usage ?? NO_USAGE, event.usage);
        this.retries = [];
        break;
      case "retrying":
        this.retries.push(event.message);
        break;
      case "failed":
        this.failure ??= event.message;
        break;
      case "finished":
        this.isFinished = true;
    }
  }

  #noteReply(): void {
    if (this.#awaitsReply) this.turns++;
    this.#awaitsReply = false;
    this.retries = [];
  }
}
