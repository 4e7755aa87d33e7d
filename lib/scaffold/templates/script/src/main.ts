import { createRouter } from "agent-skillz/runtime";
import { runHello } from "./commands/hello.js";

const router = createRouter({ name: "{{name}}", description: "Echoes a message back as JSON" });

router.command({
  name: "hello",
  description: "Echo a message",
  args: {
    message: { type: "string", required: true, desc: "The text to echo" },
  },
  handler: ({ message }) => runHello(message),
});

await router.run(process.argv.slice(2));
