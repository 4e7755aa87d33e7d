// Reads Claude Code's hooks, which have one shape in hooks.json, in a manifest and in frontmatter.

import { shorten } from "../../core/escape.ts";
import { isRecord } from "../../core/json.ts";
import type { Message } from "../../core/locale.ts";
import { closest, didYouMean } from "../../core/suggest.ts";
import type { JsonPath } from "../../plugins/json-file.ts";

const EVENTS = `PreToolUse PostToolUse PostToolUseFailure PostToolBatch Notification UserPromptSubmit
  UserPromptExpansion SessionStart SessionEnd Stop StopFailure SubagentStart SubagentStop PreCompact PostCompact
  PreModelSwitch PostModelSwitch PermissionRequest PermissionDenied Setup TeammateIdle TaskCreated TaskCompleted
  Elicitation ElicitationResult ConfigChange WorktreeCreate WorktreeRemove InstructionsLoaded CwdChanged FileChanged
  DirectoryAdded MessageDisplay`.split(/\s+/);

export const isHookEvent = (name: string): boolean => EVENTS.includes(name);

export interface HookFault {
  readonly at: JsonPath;
  readonly message: Message;
  readonly hint: Message;
}

const SHAPE = '[{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]';
const SHAPE_HINT: Message = { en: `Give the event this shape: ${SHAPE}`, zh: `请把该事件写成：${SHAPE}` };

/** Takes the map from events to their hooks. An event that is like none of Claude Code's may be another host's. */
export function* hookFaults(events: Readonly<Record<string, unknown>>): Generator<HookFault> {
  for (const [event, groups] of Object.entries(events)) {
    if (isHookEvent(event)) {
      const at = misshapenPlace(groups);
      const message = {
        en: `Claude Code cannot read this hook of ${event}, and does not run it.`,
        zh: `Claude Code 无法读取 ${event} 的这个钩子，因此不会运行它。`,
      };
      if (at) yield { at: [event, ...at], message, hint: SHAPE_HINT };
      continue;
    }
    const meant =
      closest(event, EVENTS) ?? (/^(?:Pre|Post)Tool/.test(event) ? event.replace(/Tool.*/, "ToolUse") : undefined);
    if (meant === undefined || meant in events) continue;
    const name = shorten(event, 60);
    const message = { en: `Claude Code has no hook event "${name}".`, zh: `Claude Code 没有钩子事件“${name}”。` };
    yield { at: [event], message, hint: didYouMean(meant) };
  }
}

function misshapenPlace(groups: unknown): JsonPath | undefined {
  if (!Array.isArray(groups)) return [];
  const isHook = (hook: unknown): boolean =>
    isRecord(hook) && typeof hook.type === "string" && (hook.type !== "command" || typeof hook.command === "string");
  for (const [index, group] of groups.entries()) {
    if (!isRecord(group) || !Array.isArray(group.hooks)) return [index];
    const broken = group.hooks.findIndex((hook) => !isHook(hook));
    if (broken !== -1) return [index, "hooks", broken];
  }
  return undefined;
}
