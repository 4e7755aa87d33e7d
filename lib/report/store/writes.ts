import type { Reverted } from "../../shelf/revert.ts";
import type { ShelfWrite } from "../../shelf/writes.ts";
import { line, type Reporter } from "../reporter.ts";
import { type NamedStore, storeCommand } from "./change.ts";

const subject = (id: string, path: string | undefined): string => (path === undefined ? id : `${id}/${path}`);

interface DeleteReport extends ShelfWrite, NamedStore {
  readonly path: string | undefined;
}

export const deleteReporter: Reporter<DeleteReport> = {
  json: ({ id, path, revision, changed }) => ({ id, path, revision, changed }),
  *text({ id, path, revision, storeFile }, { quiet }) {
    if (quiet) return;
    const what = subject(id, path);
    const undo = storeCommand({ storeFile }, "revert", id, "--to", revision - 1);
    yield line.result({ en: `Deleted ${what}. To undo: ${undo}`, zh: `已删除 ${what}。如需撤销：${undo}` });
  },
};

export const revertReporter: Reporter<Reverted> = {
  json: (reverted) => reverted,
  *text({ id, path, revision, changed }, { quiet }) {
    if (quiet) return;
    const what = subject(id, path);
    yield line.result(
      changed
        ? { en: `Reverted ${what} as change ${revision}.`, zh: `已恢复 ${what}，记为第 ${revision} 次变更。` }
        : { en: `${what} is like that already.`, zh: `${what} 已经是该状态。` },
    );
  },
};
