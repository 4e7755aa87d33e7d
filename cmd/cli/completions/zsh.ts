import { quoteShell } from "../../../lib/core/escape.ts";
import { offerFunction } from "./cases.ts";
import type { Entry } from "./table.ts";

const LOOKUPS = { skills: "_skillz_skills", targets: "_skillz_skills; _files", files: "_files", folders: "_files -/" };

const described = (items: readonly string[]): string => ["_skillz_described", ...items.map(quoteShell)].join(" ");

/** Works both from a file on the fpath and through `source`. */
export function script(table: readonly Entry[]): string {
  const offer = offerFunction(table, {
    values: (values) => (typeof values === "string" ? LOOKUPS[values] : ["compadd --", ...values].join(" ")),
    options: ({ options }) => described(options.map(({ name, description }) => `--${name}:${description}`)),
    children: ({ children }) => described(children.map(({ word, summary }) => `${word}:${summary}`)),
  });
  return `#compdef skillz
_skillz_described() {
  local -a items=("$@")
  _describe skillz items
}

_skillz_skills() {
  compadd -- $("\${words[1]}" _skills --cwd="\${(Q)cwd}" 2>/dev/null)
}

${offer}

_skillz() {
  local -a finished=("\${(@)words[2,CURRENT-1]}")
  if compset -P 1 '--[a-z-]##='; then finished+=("\${IPREFIX%=}"); fi
  local cur=$PREFIX found=\${compstate[nmatches]}
  _skillz_offer "\${finished[@]}"
  (( compstate[nmatches] > found ))
}

if [ "\${funcstack[1]}" = _skillz ]; then _skillz "$@"; else compdef _skillz skillz; fi
`;
}
