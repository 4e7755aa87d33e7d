# /// script
# requires-python = ">=3.9"
# dependencies = []
# ///
"""Echoes a message back as JSON."""

# To add a dependency: uv add --script scripts/main.py PACKAGE
import argparse
import json
import sys


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--message", required=True, help="the text to echo")
    args = parser.parse_args()
    sys.stdout.reconfigure(encoding="utf-8")
    print(json.dumps({"ok": True, "echo": args.message}, ensure_ascii=False))


if __name__ == "__main__":
    main()
