import { closest } from "../../core/suggest.ts";
import { isFields } from "../../hosts/construct.ts";
import { isWordForTrue } from "../../hosts/hiding.ts";
import { HOSTS } from "../../hosts/table.ts";
import { fieldOf } from "../../skill/manifest.ts";
import { withFields } from "../manifest/fields.ts";
import type { Rule } from "../rule.ts";

export const frontmatterNoEffect: Rule = {
  id: "frontmatter-no-effect",
  scope: "manifest",
  severity: "warn",
  summary: { en: "No key is undone by another", zh: "键与键之间不应互相抵消" },
  explanation: {
    en: "`disable-model-invocation: true` keeps a skill from the model, and `user-invocable: false` from the user: with both, nobody can start it. `agent` chooses who runs a forked skill, and does nothing without `context: fork`.",
    zh: "`disable-model-invocation: true` 让模型无法调用技能，`user-invocable: false` 让用户无法调用：两者同时出现，就没有人能启动它。`agent` 用于选择由谁运行分叉的技能，没有 `context: fork` 时不起作用。",
  },
  examples: {
    bad: withFields("disable-model-invocation: true\nuser-invocable: false"),
    good: withFields("disable-model-invocation: true"),
  },
  *check({ manifest, hosts }) {
    const { data } = manifest;
    const forUser = data["user-invocable"];
    const isKeptFromUser = typeof forUser !== "object" && /^(?:false|no|off|0)$/i.test(String(forUser));
    const concerns = isKeptFromUser ? hosts.filter((host) => "user-invocable" in HOSTS[host].extraKeys) : [];
    if (concerns.length > 0 && isWordForTrue(data["disable-model-invocation"])) {
      yield {
        range: fieldOf(manifest, "user-invocable")?.keyRange,
        concerns,
        message: {
          en: "Neither the model nor the user can start this skill.",
          zh: "模型和用户都无法启动该技能。",
        },
        hint: {
          en: "Remove user-invocable or disable-model-invocation.",
          zh: "请删除 user-invocable 或 disable-model-invocation。",
        },
      };
    }
    const nested = isFields(data.metadata) ? data.metadata["disable-model-invocation"] : undefined;
    if (isWordForTrue(nested) && !("disable-model-invocation" in data)) {
      yield {
        range: fieldOf(manifest, "metadata")?.keyRange,
        message: {
          en: "Under metadata, disable-model-invocation keeps the skill from no model.",
          zh: "写在 metadata 之下时，disable-model-invocation 不会对任何模型隐藏该技能。",
        },
        hint: { en: "Move it to the top level.", zh: "请把它移到顶层。" },
      };
    }
    if (data["command-dispatch"] === "tool" && !data["command-tool"] && hosts.includes("openclaw")) {
      yield {
        range: fieldOf(manifest, "command-dispatch")?.keyRange,
        concerns: ["openclaw"],
        message: {
          en: "command-dispatch does nothing without command-tool.",
          zh: "没有 command-tool 时，command-dispatch 不起作用。",
        },
        hint: { en: "Name the tool in command-tool.", zh: "请在 command-tool 中写明工具。" },
      };
    }
    // A misspelt fork is a finding of its own.
    const isForked = typeof data.context === "string" && closest(data.context, ["fork"]) !== undefined;
    if (typeof data.agent === "string" && data.agent !== "" && !isForked && hosts.includes("claude-code")) {
      yield {
        range: fieldOf(manifest, "agent")?.keyRange,
        concerns: ["claude-code"],
        message: { en: "agent does nothing without context: fork.", zh: "没有 context: fork 时，agent 不起作用。" },
        hint: { en: "Set context: fork, or remove agent.", zh: "请设置 context: fork，或删除 agent。" },
      };
    }
  },
};
