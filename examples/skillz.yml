# Copy this to .github/workflows/skillz.yml, and replace OWNER/skillz with the repository that holds skillz.
name: skills

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write

# A newer push cancels the older run, whose comment would be stale.
concurrency:
  group: skills-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          # The skills' tests run in this checkout, so leave no token in it.
          persist-credentials: false

      # Keeps the model's answers to trigger prompts, so that only a change costs requests.
      - uses: actions/cache/restore@v5
        with:
          path: ~/.cache/skillz
          key: skillz-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: skillz-

      # Only the tasks of the run layer need this.
      - name: Install the sandbox
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0

      - uses: OWNER/skillz/action@main
        with:
          path: .
          # Optional. Without it, the layers that ask a model are skipped.
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}

      # A step of its own, since actions/cache saves nothing when the check fails.
      - if: always()
        uses: actions/cache/save@v5
        with:
          path: ~/.cache/skillz
          key: skillz-${{ github.run_id }}-${{ github.run_attempt }}
