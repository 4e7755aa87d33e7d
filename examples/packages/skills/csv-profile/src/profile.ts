import type { Readable } from "node:stream";
import { UserInputError } from "agent-skillz/runtime";
import { parse } from "csv-parse";
import { Column, type ColumnProfile } from "./column.js";

export interface Profile {
  rows: number;
  raggedRows: number;
  columns: ColumnProfile[];
}

export async function profile(input: Readable, options: { delimiter: string; top: number }): Promise<Profile> {
  const parser = parse({ delimiter: options.delimiter, bom: true, skipEmptyLines: true, relaxColumnCount: true });
  input.on("error", (error) => parser.destroy(error));
  let columns: Column[] | undefined;
  let [rows, raggedRows] = [0, 0];
  try {
    for await (const cells of input.pipe(parser) as AsyncIterable<string[]>) {
      if (!columns) {
        columns = cells.map((name) => new Column(name));
        continue;
      }
      rows++;
      if (cells.length !== columns.length) raggedRows++;
      for (const [index, column] of columns.entries()) column.add(cells[index] ?? "");
    }
  } catch (error) {
    throw new UserInputError(`Cannot read the file as CSV: ${(error as Error).message}`);
  }
  return { rows, raggedRows, columns: columns?.map((column) => column.describe(options.top)) ?? [] };
}
