import { type Entry, spellingsOf, type Values } from "./table.ts";

const LOOKUPS = {
  skills: "-a '(__skillz_skills)'",
  targets: "-F -a '(__skillz_skills)'",
  files: "-F",
  folders: "-a '(__fish_complete_directories)'",
};

const quote = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;
const offer = (values: Values): string =>
  typeof values === "string" ? LOOKUPS[values] : `-a ${quote(values.join(" "))}`;
const argument = (values: Values): string => (values === "files" ? "-r -F" : `-x ${offer(values)}`);

function linesOf({ name, options, children, slots, variadic }: Entry): string[] {
  const at = (place: number | "*"): string => `complete -c skillz -n "__skillz_at '${name}:${place}'"`;
  return [
    ...children.map(({ word, summary }) => `${at(0)} -a ${word} -d ${quote(summary)}`),
    ...slots.map((values, place) => `${at(variadic && place === slots.length - 1 ? "*" : place)} ${offer(values)}`),
    ...options.map(({ name, short, description, values }) =>
      [at("*"), `-l ${name}`, short && `-s ${short}`, values && argument(values), `-d ${quote(description)}`]
        .filter(Boolean)
        .join(" "),
    ),
  ];
}

export function script(table: readonly Entry[]): string {
  const valued = table.flatMap(({ options }) => options.filter(({ values }) => values).flatMap(spellingsOf));
  return `# Completions of skillz for fish.

# Whether the line so far fits a pattern: the command's name, a colon, and the number of arguments.
function __skillz_at
  set -l name
  set -l place 0
  set -l previous ''
  for word in (commandline -opc)[2..]
    if string match -q -- '-*' $word; or contains -- $previous ${[...new Set(valued)].join(" ")}
    else if contains -- (string join -- ' ' $name $word) ${table.map(({ name }) => quote(name)).join(" ")}
      set -a name $word
    else
      set place (math $place + 1)
    end
    set previous $word
  end
  string match -q -- $argv[1] "$name:$place"
end

function __skillz_skills
  set -l words (commandline -opc)
  set -l cwd . (string match -rg -- '^--cwd=(.+)' $words)
  set -l at (contains -i -- --cwd $words); and set -a cwd $words[(math $at + 1)]
  $words[1] _skills --cwd=$cwd[-1] 2>/dev/null
end

complete -c skillz -f
${table.flatMap(linesOf).join("\n")}
`;
}
