// Opens a file in `skillz lsp` as the VS Code extension does on Windows: through a shell, with the drive written c%3A.
// Usage: node open-in-editor.mjs FILE TEXT_FILE. It prints the first findings, with the URI that it sent.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { createProtocolConnection } from "vscode-languageserver/node";

const [file, textFile] = process.argv.slice(2);
const uri = pathToFileURL(file).href.replace("C:", "c%3A");
const server = spawn("skillz lsp", { shell: true });
const connection = createProtocolConnection(server.stdout, server.stdin);
connection.onNotification("textDocument/publishDiagnostics", async (published) => {
  console.log(JSON.stringify({ sent: uri, published }));
  await connection.sendRequest("shutdown");
  await connection.sendNotification("exit");
});
connection.listen();
await connection.sendRequest("initialize", { processId: process.pid, rootUri: null, capabilities: {} });
const textDocument = { uri, languageId: "", version: 1, text: readFileSync(textFile, "utf8") };
await connection.sendNotification("textDocument/didOpen", { textDocument });
