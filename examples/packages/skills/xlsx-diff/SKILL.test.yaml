test: uv run tests/test_diff.py
triggering:
  should_activate:
    - "What changed between budget-v1.xlsx and budget-v2.xlsx?"
    - "Did anyone overwrite a formula in the workbook that came back from finance?"
  should_not_activate:
    - "Add a totals row to budget.xlsx"
    - "Show me the diff of my last commit"
