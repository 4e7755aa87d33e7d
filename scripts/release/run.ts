import { PROJECT } from "../project.ts";

export async function mustRun(command: string[]): Promise<void> {
  const code = await Bun.spawn(command, { cwd: PROJECT, stdio: ["ignore", "ignore", "inherit"] }).exited;
  if (code !== 0) throw new Error(`${command.join(" ")} exited with ${code}.`);
}
