skill: ./SKILL.md
triggering:
  should_activate:
    - "What is in orders.csv? I have never seen this export before"
    - "How many rows of customers.tsv have no email?"
    - "Check whether this CSV is clean enough to import"
  should_not_activate:
    - "Convert orders.csv to JSON"
    - "Draw a bar chart of sales by city"
    - "Update my LinkedIn profile"
tasks:
  - name: finds the gap in a small export
    prompt: What is in orders.csv, and is anything missing?
    files:
      - ../../../orders.csv
    checks:
      - reply_matches: (?i)\b(5|five) (rows|orders)\b
      - rubric: It says that the column "total" has one empty cell.
      - rubric: It got its figures from the skill's script, and did not read the file itself.

  - name: notices semicolons
    prompt: Profile stock.csv, and save the JSON result as profile.json.
    files:
      - path: stock.csv
        content: |
          item;count
          flour;12
          sugar;7
    checks:
      - file_contains: { path: profile.json, text: '"count"' }
      - command: node -e 'assert.equal(require("./profile.json").columns.length, 2)'
