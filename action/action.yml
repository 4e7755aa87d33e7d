name: skillz
description: Check Agent Skills, annotate their files, and keep one comment with the results on the pull request.
branding: { icon: check-circle, color: purple }

inputs:
  path:
    description: What to check, one a line. A skill, a folder of skills, a workspace or an archive.
    default: .
  anthropic-api-key:
    description: Turns on the trigger and run layers. Without a key they are skipped.
  openai-api-key:
    description: The same, for a model of OpenAI or of a compatible server.
  model:
    description: The model for the trigger and run layers.
  strict:
    description: Fail on warnings too.
    default: "false"
  since:
    description: Count only findings that are new since this revision. By default, the base of the pull request; false counts all.
  cheap:
    description: Skip the tasks of the run layer.
    default: "false"
  locale:
    description: The language of the report, en or zh-CN.
  comment:
    description: Keep a comment with the results on the pull request.
    default: "true"
  comment-key:
    description: Gives a job its own comment where another job checks the same path.
  github-token:
    description: Fetches the base and writes the comment, which needs the permission pull-requests write.
    default: ${{ github.token }}
  version:
    description: The release of skillz to download, such as 0.1.0. By default, the version of this action.
  skillz:
    description: A skillz executable to use instead, as a path or a name on the PATH.

outputs:
  outcome:
    description: pass, fail, or error where the check could not run.
    value: ${{ steps.report.outputs.outcome }}
  passed:
    description: The number of skills that passed.
    value: ${{ steps.report.outputs.passed }}
  failed:
    description: The number of skills that failed.
    value: ${{ steps.report.outputs.failed }}
  reports:
    description: The folder with the report as JSON, Markdown, SARIF, JUnit and HTML. Empty after an error.
    value: ${{ steps.report.outputs.reports }}
  comment-url:
    description: The address of the comment. Empty where none was written.
    value: ${{ steps.report.outputs.comment-url }}
  skillz:
    description: The executable that ran, for later steps.
    value: ${{ steps.setup.outputs.skillz }}

# Four steps, so that each process holds only its own secret: the one that runs the skills' code has no GitHub token.
# Inputs travel as variables, since an expression in a script would become shell.
runs:
  using: composite
  steps:
    - id: setup
      name: Get skillz
      shell: bash
      run: exec node "$GITHUB_ACTION_PATH/setup.mjs"
      env:
        INPUT_SKILLZ: ${{ inputs.skillz }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_LOCALE: ${{ inputs.locale }}
        SKILLZ_ACTION_REF: ${{ github.action_ref }}
        SKILLZ_ACTION_REPOSITORY: ${{ github.action_repository }}
    - id: base
      name: Find the base
      shell: bash
      run: exec node "$GITHUB_ACTION_PATH/base.mjs"
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_LOCALE: ${{ inputs.locale }}
    - id: check
      name: Check the skills
      shell: bash
      run: exec node "$GITHUB_ACTION_PATH/check.mjs"
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_ANTHROPIC_API_KEY: ${{ inputs.anthropic-api-key }}
        INPUT_OPENAI_API_KEY: ${{ inputs.openai-api-key }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_CHEAP: ${{ inputs.cheap }}
        INPUT_LOCALE: ${{ inputs.locale }}
        SKILLZ_ACTION_SINCE: ${{ steps.base.outputs.since }}
        SKILLZ_ACTION_PROGRAM: ${{ steps.setup.outputs.skillz }}
    - id: report
      name: Report the results
      shell: bash
      run: exec node "$GITHUB_ACTION_PATH/report.mjs"
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_COMMENT_KEY: ${{ inputs.comment-key }}
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_LOCALE: ${{ inputs.locale }}
        SKILLZ_ACTION_REPORTS: ${{ steps.check.outputs.reports }}
        SKILLZ_ACTION_PROBLEM: ${{ steps.check.outputs.problem }}
