import { createRouter } from "agent-skillz/runtime";
import { runHello } from "./commands/hello.js";

const router = createRouter({ name: "{{name}}", description: "把一条消息以 JSON 形式返回" });

router.command({
  name: "hello",
  description: "回显一条消息",
  args: {
    message: { type: "string", required: true, desc: "要回显的文本" },
  },
  handler: ({ message }) => runHello(message),
});

await router.run(process.argv.slice(2));
