# /// script
# requires-python = ">=3.9"
# dependencies = ["openpyxl>=3.1,<4"]
# ///
"""Lists what differs between two Excel workbooks, as JSON."""

import argparse
import json
import sys
from collections import Counter
from zipfile import BadZipFile

from openpyxl import load_workbook
from openpyxl.utils import get_column_letter
from openpyxl.utils.exceptions import InvalidFileException


def read_sheets(path):
    """Gives {sheet: {row: {column: value}}}, without empty cells."""
    try:
        book = load_workbook(path, read_only=True)
    except (OSError, KeyError, BadZipFile, InvalidFileException) as error:
        sys.exit(f"Cannot read {path} as an .xlsx workbook: {error}")
    sheets = {}
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some programs record a wrong size.
        rows = (filled_cells(row) for row in sheet.iter_rows(values_only=True))
        sheets[sheet.title] = {number: cells for number, cells in enumerate(rows, 1) if cells}
    book.close()
    return sheets


def filled_cells(row):
    # An array formula is an object that holds its text.
    return {column: getattr(value, "text", value) for column, value in enumerate(row, 1) if value is not None}


def differences(old, new):
    for key in {**old, **new}:
        if old.get(key) != new.get(key):
            yield key, old.get(key), new.get(key)


def by_position(old, new):
    for row, old_cells, new_cells in differences(old, new):
        for column, before, after in differences(old_cells or {}, new_cells or {}):
            yield {"cell": f"{get_column_letter(column)}{row}", "old": before, "new": after}


def records(rows, key):
    """Gives the rows by their key and its occurrence, so that rows which share a key all count."""
    headings = rows[1]
    repeated = {heading for heading, count in Counter(headings.values()).items() if count > 1}
    names = {column: str(heading) for column, heading in headings.items() if heading not in repeated}
    seen = Counter()
    found = {}
    for number, cells in rows.items():
        if number > 1:
            record = {names.get(column, get_column_letter(column)): value for column, value in cells.items()}
            seen[record.get(key)] += 1
            found[record.get(key), seen[record.get(key)]] = record
    return found


def by_key(old, new, key):
    for (row, _), old_record, new_record in differences(records(old, key), records(new, key)):
        if old_record is None or new_record is None:
            yield {"row": row, "old": old_record, "new": new_record}
        else:
            for column, before, after in differences(old_record, new_record):
                yield {"row": row, "column": column, "old": before, "new": after}


def has_heading(rows, key):
    return key in rows.get(1, {}).values()


def compare(old, new, key):
    for sheet, old_rows, new_rows in differences(old, new):
        if old_rows is None or new_rows is None:
            before, after = (None if rows is None else {"rows": len(rows)} for rows in (old_rows, new_rows))
            changes = [{"old": before, "new": after}]
        elif has_heading(old_rows, key) and has_heading(new_rows, key):
            changes = by_key(old_rows, new_rows, key)
        else:
            changes = by_position(old_rows, new_rows)
        yield from ({"sheet": sheet, **change} for change in changes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old")
    parser.add_argument("new")
    parser.add_argument("--key", help="the heading of the column that identifies a row")
    parser.add_argument("--limit", type=int, default=200, help="the most changes to list")
    args = parser.parse_args()
    old, new = read_sheets(args.old), read_sheets(args.new)
    if args.key and not any(has_heading(rows, args.key) for rows in new.values()):
        sys.exit(f'No sheet of {args.new} has the heading "{args.key}" in its first row.')
    changes = list(compare(old, new, args.key))
    print(json.dumps({"total": len(changes), "changes": changes[: args.limit]}, default=str))


if __name__ == "__main__":
    main()
