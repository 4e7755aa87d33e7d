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
tasks: []
