import type { BuildArtifact, BuildOutput } from "bun";
import { locator, type Position } from "../core/diagnostic.ts";
import { findPrivateKey } from "../skill/private-keys.ts";

export const sourceMapOf = ({ outputs }: BuildOutput): BuildArtifact =>
  outputs.find(({ kind }) => kind === "sourcemap") as BuildArtifact;

/** Maps an offset into a bundle to the position in its source. */
export async function sourceTracer(
  code: string,
  map: BuildArtifact,
): Promise<(offset: number, source: string) => Position | undefined> {
  const { TraceMap, originalPositionFor, LEAST_UPPER_BOUND } = await import("@jridgewell/trace-mapping");
  const traced = new TraceMap(await map.text());
  const locate = locator(code);
  return (offset, source) => {
    const { line, column } = locate(offset);
    const place = { line, column: column - 1 };
    const found = [
      originalPositionFor(traced, place),
      originalPositionFor(traced, { ...place, bias: LEAST_UPPER_BOUND }),
    ].find((candidate) => candidate.source === source);
    return found?.line ? { line: found.line, column: found.column + 1 } : undefined;
  };
}

/** `code` with its map inside it. `sourceRoot` leads from where the code will lie to the root of its sources. */
export async function withInlineMap(code: string, map: BuildArtifact, sourceRoot: string): Promise<string> {
  const data: { sourcesContent: string[] } = await map.json();
  // The map holds each source whole, with the parts that are not in the bundle.
  const sourcesContent = data.sourcesContent.map((text) => (findPrivateKey(text) === undefined ? text : null));
  const json = JSON.stringify({ ...data, sourcesContent, sourceRoot: `${encodeURI(sourceRoot)}/` });
  return `${code}//# sourceMappingURL=data:application/json;base64,${Buffer.from(json).toString("base64")}\n`;
}
