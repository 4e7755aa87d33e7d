import { defineCommand } from "../cli/command.ts";
import { withProgress } from "../cli/progress.ts";

export default defineCommand({
  listed: ["author", 7],
  summary: {
    en: "Write the built skills and the manifests that people install from",
    zh: "写出供他人安装的构建产物和清单",
  },
  usage: "",
  flags: {
    version: {
      value: "X.Y.Z",
      description: { en: "The new version; by default, the manifests' highest", zh: "新版本号，默认取各清单中最高的" },
    },
    name: { value: "NAME", description: { en: "The plugin's name, in every manifest", zh: "写入各清单的插件名" } },
    site: { value: "DIR", description: { en: "Also write the index for a web site", zh: "同时写出供网站使用的索引" } },
    check: { description: { en: "Write nothing, and fail if anything is stale", zh: "不写入文件，有过期内容时失败" } },
    "no-lint": { description: { en: "Check only what no skill can do without", zh: "只做最基本的检查" } },
    force: {
      description: {
        en: "Replace what was written or edited there by hand; saves a copy first",
        zh: "替换其中手写或手动修改过的内容；会先保存副本",
      },
    },
  },
  examples: ["skillz publish", "skillz publish --version 1.1.0 --site public", "skillz publish --check"],
  async run(context, _words, flags) {
    const { cwd, env, resolvePath } = context;
    const { name, version, check, force } = flags;
    const site = flags.site === undefined ? undefined : resolvePath(flags.site);
    const { publishRepository } = await import("../../lib/publish/publish.ts");
    return withProgress(context, { label: { en: "Building", zh: "正在构建" } }, (watch) =>
      publishRepository({ cwd, env, name, version, check, force, site, lint: !flags["no-lint"], ...watch }),
    );
  },
  reporter: async () => (await import("../../lib/report/publish.ts")).publishReporter,
});
