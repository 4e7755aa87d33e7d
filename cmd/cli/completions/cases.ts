// The part of the script that bash and zsh share.
import { quoteShell } from "../../../lib/core/escape.ts";
import { type Entry, spellingsOf, type Values } from "./table.ts";

/** Shell code that offers something. */
export interface Offers {
  values(values: Values): string;
  options(entry: Entry): string;
  children(entry: Entry): string;
}

type Arm = readonly [pattern: string, code: string];

const caseOf = (subject: string, arms: readonly Arm[]): string =>
  [`case ${subject} in`, ...arms.map(([pattern, code]) => `  ${pattern}) ${code} ;;`), "esac"].join("\n  ");

/**
 * Defines `_skillz_offer`, which takes the finished words of the line and reads `$cur`, the unfinished one. It sets
 * `$cwd` for the offers, to the value of --cwd.
 */
export function offerFunction(table: readonly Entry[], offers: Offers): string {
  const valued = table.flatMap(({ name, options }) =>
    options.flatMap((option): Arm[] => {
      const pattern = spellingsOf(option).map((spelling) => quoteShell(`${name}:${spelling}`));
      return option.values ? [[pattern.join("|"), offers.values(option.values)]] : [];
    }),
  );
  const positional = table.flatMap((entry): Arm[] => {
    const at = (place: number | "*"): string => `${quoteShell(entry.name)}:${place}`;
    if (entry.children.length > 0) return [[at(0), offers.children(entry)]];
    const last = entry.variadic ? entry.slots.length - 1 : undefined;
    return entry.slots.map((values, place) => [at(place === last ? "*" : place), offers.values(values)]);
  });
  const byOffer = [...Map.groupBy(valued, ([, code]) => code)];
  const names = table.slice(1).map(({ name }) => quoteShell(name));
  return `_skillz_flag_values() {
  ${caseOf('"$name:$1"', [
    ...byOffer.map(([code, arms]): Arm => [arms.map(([pattern]) => pattern).join("|"), `[ -z "$2" ] || { ${code}; }`]),
    ["*", "return 1"],
  ])}
  return 0
}

_skillz_flags() {
  ${caseOf(
    '"$name"',
    table.map((entry) => [quoteShell(entry.name), offers.options(entry)]),
  )}
}

_skillz_arguments() {
  ${caseOf('"$name:$place"', positional)}
}

_skillz_offer() {
  local word name='' flag='' cwd=. place=0
  for word in "$@"; do
    if [ -n "$flag" ] && [[ $word != -* ]]; then
      [ "$flag" != --cwd ] || cwd=$word
      flag=''
    elif [[ $word == -* ]]; then
      [[ $word != --cwd=* ]] || cwd=\${word#*=}
      flag=''
      if _skillz_flag_values "$word" ''; then flag=$word; fi
    else
      case "\${name:+$name }$word" in
        ${names.join("|")}) name="\${name:+$name }$word" ;;
        *) place=$((place + 1)) ;;
      esac
    fi
  done
  if [[ $cur == -* ]]; then
    _skillz_flags
  elif [ -n "$flag" ]; then
    _skillz_flag_values "$flag" offer
  else
    _skillz_arguments
  fi
}`;
}
