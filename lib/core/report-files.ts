// How a report file is known again, so that only a report is replaced by one, and none ships with a skill.

interface ReportFile {
  /** Its name in the folder of --reports. */
  readonly name: string;
  /** Matches the start of every report of this format that any release has written, and little else. */
  readonly signature: RegExp;
}

export const REPORT_FILES = {
  json: {
    name: "skillz.json",
    signature:
      /^\{\s*"version": 1,\s*"skills": \[(?:\],\s*"(?:files|summary)": [[{]|\s*\{\s*"path": ".*",\s*"name": ".*",\s*"diagnostics": \[)/,
  },
  // The heading, and the count of skills below it.
  markdown: { name: "skillz.md", signature: /^## skillz (?:check|lint)\r?\n\r?\n\d+ (?:skills?: |个技能：)\d+ / },
  github: { name: "skillz.github.txt", signature: /^::(?:error|warning|notice) (?:file=[^,\n]*,(?:\w+=\d+,)*)?title=/ },
  sarif: { name: "skillz.sarif", signature: /^\{\s*"\$schema": "[^"]*sarif.*?"driver":\s*\{\s*"name":\s*"skillz"/s },
  junit: { name: "skillz.junit.xml", signature: /^<\?xml [^>]*>\s*<testsuites name="skillz" tests="\d/ },
  html: {
    name: "skillz.html",
    signature: /^<!doctype html><html lang="[\w-]+"><head>.*?"default-src 'none';.*?<title>skillz \w+<\/title><style>/s,
  },
} as const satisfies Record<string, ReportFile>;

const SIGNATURES = new Map<string, RegExp>(Object.values(REPORT_FILES).map(({ name, signature }) => [name, signature]));

/** Whether --reports wrote this file. It is read only if it has such a name. Annotations are empty where nothing was found. */
export function isWrittenByReports(name: string, readStart: () => string): boolean {
  const signature = SIGNATURES.get(name);
  if (!signature) return false;
  const start = readStart();
  return signature.test(start) || (start === "" && name === REPORT_FILES.github.name);
}
