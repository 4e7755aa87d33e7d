# /// script
# requires-python = ">=3.9"
# dependencies = []
# ///
"""把一条消息以 JSON 的形式原样返回。"""

# 添加依赖：uv add --script scripts/main.py PACKAGE
import argparse
import json
import sys


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--message", required=True, help="要回显的文本")
    args = parser.parse_args()
    sys.stdout.reconfigure(encoding="utf-8")
    print(json.dumps({"ok": True, "echo": args.message}, ensure_ascii=False))


if __name__ == "__main__":
    main()
