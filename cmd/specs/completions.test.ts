import { describe, expect, test } from "bun:test";
import { delimiter, dirname } from "node:path";
import { HOST_IDS } from "../../lib/hosts/table.ts";
import { BINARY, Scratch, skillText } from "./harness.ts";

const scratch = new Scratch({
  "repo/package.json": "{}",
  "repo/packages/skills/daily-report/SKILL.md": skillText("daily-report"),
  "repo/packages/skills/data-check/SKILL.md": skillText("data-check"),
  "repo/packages/skills/da$(date)/SKILL.md": skillText("odd"),
  "repo/notes/a.txt": "",
  "repo/notice.txt": "",
});

// Each prints what the shell offers at the end of the line in $LINE, one to a line.
const DRIVERS = {
  bash: `eval "$(skillz completions bash)"
    read -ra COMP_WORDS <<<"\${LINE//=/ = }"
    [[ $LINE != *' ' ]] || COMP_WORDS+=('')
    COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
    _skillz; printf '%s\\n' "\${COMPREPLY[@]}"`,
  // zsh completes only in a terminal. With this key it puts all matches on the line, which `print` then shows.
  zsh: `zmodload zsh/zpty; zpty shell zsh -fi
    zpty -w shell 'autoload -U compinit; compinit -uD; source <(skillz completions zsh)
      zle -C all complete-word _generic; bindkey "^T" all
      zstyle ":completion:all:*" completer _all_matches _complete; zstyle ":completion:all:*" insert true
      show() { print -rl -- \${(z)BUFFER[$((\${#\${LINE%[ =]*}} + 2)),-1]} >$TMPDIR/offered; exit }
      zle -N show; bindkey "^Y" show; print REA""DY'
    zpty -r shell seen '*READY*'
    zpty -wn shell "$LINE"$'\\C-T\\C-Y'
    zpty -r shell >/dev/null; cat $TMPDIR/offered`,
  fish: "skillz completions fish | source; complete -C $LINE | string replace -r '\\t.*' ''",
};

const CASES: [line: string, offered: string[]][] = [
  ["skillz li", ["lint", "list"]],
  ["skillz --locale en -q sto", ["store"]],
  ["skillz store d", ["delete", "diff"]],
  ["skillz lint --stri", ["--strict"]],
  ["skillz store save --me", ["--message"]],
  ["skillz lint --format sa", ["sarif"]],
  ["skillz lint --format=sa", ["sarif"]],
  ["skillz install --host ", [...HOST_IDS]],
  ["skillz --locale z", ["zh-CN"]],
  ["skillz rules --host codex description-cu", ["description-cut"]],
  ["skillz completions ", ["bash", "fish", "zsh"]],
  ["skillz dev ", ["daily-report", "data-check"]],
  ["skillz test --cwd / ", []],
  ["skillz dev daily-report ", []],
  ["skillz build --minify daily-report dat", ["data-check"]],
  ["skillz lint not", ["notes", "notice.txt"]],
  ["skillz lint --junit noti", ["notice.txt"]],
  ["skillz build --out not", ["notes"]],
  ["skillz store export pdf not", ["notes"]],
];

for (const [shell, driver] of Object.entries(DRIVERS)) {
  describe.skipIf(!Bun.which(shell) || process.platform === "win32")(shell, () => {
    test.each(CASES)("completes %p", (LINE, offered) => {
      const env = { LINE, PATH: dirname(BINARY) + delimiter + process.env.PATH, TERM: "dumb" };
      const { stdout, stderr } = scratch.exec(shell, ["-c", driver], { cwd: "repo", env });
      const words = stdout.split("\n").map((word) => word.replace(/^--format=|\/$/g, ""));
      expect(stderr).toBe("");
      expect([...new Set(words.filter(Boolean))].sort()).toEqual(offered.toSorted());
    });
  });
}

test("descriptions are in the reader's language", () => {
  expect(scratch.run(["completions", "ZSH", "--locale", "zh-CN", "--json"]).json).toMatchObject({
    shell: "zsh",
    script: expect.stringContaining("dev:文件变动时重新构建"),
  });
});

test("another shell is bad usage", () => {
  expect(scratch.run(["completions", "tcsh"])).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining("bash, zsh, fish"),
  });
});
