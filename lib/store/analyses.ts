// Keeps each skill as search has analysed it. With 10,000 skills, that spares every first search several seconds.
// Not a named import: an older Node has no crc32, and must get as far as being told which version it needs.
import zlib from "node:zlib";
import { ANALYSIS_VERSION, analyzeSkill } from "../search/analysis.ts";
import { manifestOf } from "../shelf/entry.ts";
import type { AnalyzedEntry } from "../shelf/shelf.ts";
import type { Sql } from "./connection.ts";
import type { Database } from "./database.ts";
import { isDamage } from "./failures.ts";
import { openStoredSkill, SKILL } from "./reads.ts";

/**
 * A save only marks its skill as not analysed, and one change in this many catches up on all. So most saves pay
 * nothing, a skill that is edited again and again is analysed once, and a search has few left to do itself.
 */
const CHANGES_PER_CATCH_UP = 128;

const connectionsSeen = new WeakSet<Sql>();

/** Call it in the transaction of each change. A connection's first change finds the backlog that a migration leaves. */
export function catchUpOnAnalyses(database: Database, sql: Sql, changeId: number): void {
  const isDue = changeId % CHANGES_PER_CATCH_UP === 0;
  if (!isDue && connectionsSeen.has(sql)) return;
  connectionsSeen.add(sql);
  const version = ANALYSIS_VERSION;
  const query = "SELECT id FROM skills WHERE analysis_version IS NOT :version AND id NOT NULL";
  const stale = sql.all<{ id: string }>(query, { version });
  if (!isDue && stale.length < CHANGES_PER_CATCH_UP) return;
  for (const { id } of stale) {
    const analysis = analyzeStoredSkill(database, id);
    if (!analysis) continue;
    sql.run("INSERT OR REPLACE INTO skill_analyses VALUES (:id, :checksum, :analysis)", {
      id,
      checksum: zlib.crc32(analysis),
      analysis,
    });
    sql.run("UPDATE skills SET analysis_version = :version WHERE id = :id", { id, version });
  }
}

/** Damage to one skill must not fail the save of another. */
function analyzeStoredSkill(database: Database, id: string): Uint8Array | undefined {
  try {
    const skill = openStoredSkill(database, id);
    return skill && analyzeSkill({ ...skill, body: manifestOf(skill.files)?.body });
  } catch (error) {
    if (isDamage(error)) return undefined;
    throw error;
  }
}

/** Leaves out a skill whose analysis is missing, out of date or damaged. */
export function readAnalyses(database: Database, ids: readonly string[]): AnalyzedEntry[] {
  const query = `
    SELECT ${SKILL}, checksum, analysis FROM skills JOIN skill_analyses ON skill_id = id
    WHERE id IN (SELECT value FROM json_each(:ids)) AND analysis_version = :version AND typeof(analysis) = 'blob'`;
  return database
    .read((sql) =>
      sql.all<AnalyzedEntry & { checksum: number }>(query, { ids: JSON.stringify(ids), version: ANALYSIS_VERSION }),
    )
    .filter(({ checksum, analysis }) => checksum === zlib.crc32(analysis));
}
