/** The version of every JSON document that a command prints. Keys are only ever added, so it stays. */
const VERSION = 1;

// JSON.stringify leaves these as they are, but they steer a terminal, reorder its text or command a CI runner.
const ACTIVE = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]|#(?=#\[)/g;

/** JSON that is safe to print anywhere: a parser reads the escapes back as the same text. */
export function printableJson(value: unknown, indent = 2): string {
  const escapeOne = (found: string): string => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify(value, null, indent).replace(ACTIVE, escapeOne)}\n`;
}

export const jsonText = (document: object): string => printableJson({ version: VERSION, ...document });

/** For a command that prints one document after another. */
export const jsonLine = (document: object): string => printableJson({ version: VERSION, ...document }, 0);
