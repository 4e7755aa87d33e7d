{{testSchema}}# `skillz test` 和 `skillz check` 会在技能文件夹中运行这条命令。
test: python3 -m unittest discover -s tests
# `skillz trigger` 会就每条提示词询问模型是否加载本技能。
skill: ./SKILL.md
triggering:
  should_activate:
    - "试用一下 {{name}} 技能，消息是：早上好"
    - "用 {{name}} 回显这句话：构建通过了"
  # 最有价值的是容易误判的反例：用词相近，任务不同。
  should_not_activate:
    - "视频通话时为什么有回声？"
    - "写一首关于秋天的短诗"
# `skillz run` 会把每个任务交给带有本技能的智能体，并检查结果。
tasks: []
