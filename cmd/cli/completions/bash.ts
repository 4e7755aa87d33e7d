import { offerFunction } from "./cases.ts";
import type { Entry } from "./table.ts";

const LOOKUPS = {
  skills: "_skillz_skills",
  targets: "_skillz_skills; _skillz_paths -f",
  files: "_skillz_paths -f",
  folders: "_skillz_paths -d",
};

const words = (list: readonly string[]): string => ["_skillz_words", ...list].join(" ");

/** Needs neither bash-completion nor a bash newer than the 3.2 of macOS. */
export function script(table: readonly Entry[]): string {
  const offer = offerFunction(table, {
    values: (values) => (typeof values === "string" ? LOOKUPS[values] : words(values)),
    options: ({ options }) => words(options.map(({ name }) => `--${name}`)),
    children: ({ children }) => words(children.map(({ word }) => word)),
  });
  return `# Completions of skillz for bash.
_skillz_words() {
  local word
  for word in "$@"; do
    if [[ $word == "$cur"* ]]; then COMPREPLY+=("$word"); fi
  done
}

_skillz_lines() {
  local line
  while IFS= read -r line; do COMPREPLY+=("$line"); done <<<"$1"
}

_skillz_paths() {
  local found
  compopt -o filenames 2>/dev/null
  found=$(compgen "$1" -- "$cur") && _skillz_lines "$found"
}

_skillz_skills() {
  _skillz_words $("\${COMP_WORDS[0]}" _skills --cwd="$cwd" 2>/dev/null)
}

${offer}

_skillz() {
  local word cur=\${COMP_WORDS[COMP_CWORD]} finished=()
  # bash makes three words of --flag=value.
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [ "$word" = = ] || finished+=("$word")
  done
  [ "$cur" != = ] || cur=''
  COMPREPLY=()
  _skillz_offer "\${finished[@]}"
  return 0
}

complete -F _skillz skillz
`;
}
