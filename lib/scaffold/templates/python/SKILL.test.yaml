{{testSchema}}# `skillz test` and `skillz check` run this command in the skill's folder.
test: python3 -m unittest discover -s tests
# `skillz trigger` asks a model whether it would load the skill for each prompt.
skill: ./SKILL.md
triggering:
  should_activate:
    - "Try the {{name}} skill with the message good morning"
    - "Use {{name}} to echo this: the build is green"
  # The most telling ones are near misses: the same words, but another job.
  should_not_activate:
    - "Why does my voice echo on video calls?"
    - "Write a short poem about autumn"
# `skillz run` gives each task to an agent that has the skill, and checks the result.
tasks: []
