// Agents of which skillz knows only where they look for skills. None was run: the folders are those that the
// installer `skills` 1.7.4 writes to.
import type { HostFolders } from "./traits.ts";

/** Each folder is the one that holds `skills`. */
function row(title: string, project: string, user = project, movedBy: HostFolders["movedBy"] = {}): HostFolders {
  return { title, projectDirectories: [`${project}/skills`], userDirectories: [`${user}/skills`], movedBy };
}

const XDG = { XDG_CONFIG_HOME: ".config" };

export const FOLDER_HOSTS = {
  "aider-desk": row("AiderDesk", ".aider-desk"),
  amp: row("Amp", ".agents", ".config/agents", XDG),
  antigravity: row("Antigravity", ".agents", ".gemini/antigravity"),
  astrbot: row("AstrBot", "data", ".astrbot/data"),
  augment: row("Augment", ".augment"),
  bob: row("IBM Bob", ".bob"),
  cline: row("Cline", ".agents"),
  codebuddy: row("CodeBuddy", ".codebuddy"),
  "command-code": row("Command Code", ".commandcode"),
  continue: row("Continue", ".continue"),
  cortex: row("Cortex Code", ".cortex", ".snowflake/cortex"),
  crush: row("Crush", ".crush", ".config/crush"),
  devin: row("Devin", ".devin", ".config/devin", XDG),
  droid: row("Droid", ".agents", ".factory"),
  forgecode: row("ForgeCode", ".forge"),
  goose: row("Goose", ".goose", ".config/goose", XDG),
  grok: row("Grok Build", ".grok", ".grok", { GROK_HOME: ".grok" }),
  hermes: row("Hermes Agent", ".hermes", ".hermes", { HERMES_HOME: ".hermes" }),
  iflow: row("iFlow CLI", ".iflow"),
  junie: row("Junie", ".junie"),
  kilo: row("Kilo Code", ".agents", ".kilo"),
  kimi: row("Kimi Code CLI", ".agents"),
  kiro: row("Kiro", ".kiro"),
  lingma: row("Lingma", ".lingma"),
  "mistral-vibe": row("Mistral Vibe", ".vibe", ".vibe", { VIBE_HOME: ".vibe" }),
  openhands: row("OpenHands", ".openhands"),
  "posit-assistant": row("Posit Assistant", ".posit/assistant"),
  qoder: row("Qoder", ".qoder"),
  qwen: row("Qwen Code", ".qwen"),
  replit: row("Replit", ".agents", ".config/agents", XDG),
  roo: row("Roo Code", ".roo"),
  rovodev: row("Rovo Dev", ".rovodev"),
  tabnine: row("Tabnine CLI", ".tabnine/agent"),
  trae: row("Trae", ".trae"),
  "trae-cn": row("Trae CN", ".trae", ".trae-cn"),
  warp: row("Warp", ".agents"),
  windsurf: row("Windsurf", ".windsurf", ".codeium/windsurf"),
  zed: row("Zed", ".agents"),
  zencoder: row("Zencoder", ".zencoder"),
};

export type FolderHostId = keyof typeof FOLDER_HOSTS;
export const FOLDER_HOST_IDS = Object.keys(FOLDER_HOSTS) as readonly FolderHostId[];
