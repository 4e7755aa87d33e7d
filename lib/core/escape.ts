const unicodeEscape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Spells out the characters that would steer a terminal or reorder its text. Tabs and line ends stay. */
export function escapeTerminal(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[^\t\n -~\u00a0-\u2029\u202f-\u2065\u206a-\uffff]/g, unicodeEscape);
}

const ENTITIES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

/** For text and attributes in XML and HTML. Characters that XML cannot hold are spelt out. */
export function escapeXml(text: string): string {
  return text.replace(
    /[&<>"']|(?![\t\n\r])[\p{Cc}\p{Cs}\ufffe\uffff]/gu,
    (found) => ENTITIES[found] ?? unicodeEscape(found),
  );
}

export function oneLine(text: string): string {
  // Single spaces are not matched, so most texts are not copied.
  return text.replace(/[\s\u0085]{2,}|[^\S ]|\u0085/g, " ").trim();
}

/** At most `most` characters, the last of them an ellipsis where the text is cut. No character is split. */
export function shorten(text: string, most: number): string {
  if (text.length <= most) return text;
  const characters = [...text.slice(0, 2 * most + 1)];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : text;
}

/** For one line of GitHub's Markdown, table cells included: no markup, link, mention or HTML takes effect. */
export function escapeMarkdown(text: string): string {
  return (
    escapeTerminal(oneLine(text))
      .replace(/[\\`*_[\]<>|~&!#$]/g, "\\$&")
      // GitHub links mentions and bare addresses after escapes are read; only a break in the word stops that.
      .replace(/@|:(?=\/\/)|www(?=\.)/gi, "$&&#8203;")
  );
}

/** One word of a POSIX shell. */
export function quoteShell(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
