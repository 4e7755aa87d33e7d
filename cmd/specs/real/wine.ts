// A Windows computer under Wine, for tests that `npm run test:real` runs. Its drive C: is this scratch folder.
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { wineFolders } from "../../../scripts/real/wine.ts";
import { PROJECT, type Result, type Running, resultOf, Scratch } from "../harness.ts";

const WINE = "/usr/lib/wine/wine64";
const SERVER = "/usr/lib/wine/wineserver64";
const { root, node, git } = wineFolders(process.env.HOSTS ?? "");

/** With a space and a letter beyond ASCII, and too long for an 8.3 name. */
export const USER = "Zoë Longname";
export const PACKAGES = "npm global/node_modules";
export const EXE = `C:\\${PACKAGES}/agent-skillz-win32-x64/skillz.exe`.replaceAll("/", "\\");

export interface WindowsOptions {
  /** From the drive's root. It lies in the user's folder, which is the default. */
  readonly cwd?: string;
  /** Sets the system's language, such as zh_CN. */
  readonly language?: string;
}

export class Windows extends Scratch {
  #server: Running | undefined;
  #calls = 0;

  /** The arguments of bubblewrap that run `command` in Wine's root. All calls share a /tmp, and so one Wine server. */
  #jailed(command: readonly string[], { cwd = USER, language = "C" }: WindowsOptions = {}): string[] {
    const drives = { "Program Files/nodejs": node, "Program Files/Git": git };
    const variables = {
      HOME: "/tmp",
      XDG_RUNTIME_DIR: "/tmp",
      LANG: `${language}.UTF-8`,
      WINEPREFIX: "/home",
      WINEDEBUG: "-all",
      WINEDLLOVERRIDES: "mscoree=;mshtml=",
      WINEPATH: ["Program Files/nodejs", "Program Files/Git", dirname(PACKAGES)].map(windowsPath).join(";"),
    };
    return [
      ["--ro-bind", root, "/", "--proc", "/proc", "--dev", "/dev", "--bind", this.env.TMPDIR ?? "", "/tmp"],
      ["--bind", this.home, "/home", "--bind", this.dir, "/home/drive_c", "--clearenv"],
      ...Object.entries(drives).map(([path, folder]) => ["--ro-bind", folder, `/home/drive_c/${path}`]),
      ["--ro-bind", join(PROJECT, "dist/windows"), `/home/drive_c/${PACKAGES}`],
      ...Object.entries(variables).map(([name, value]) => ["--setenv", name, value]),
      ["--chdir", `/home/drive_c/${cwd}`, ...command],
    ].flat();
  }

  async boot(): Promise<void> {
    for (const folder of [`${USER}/Temp`, "calls"]) mkdirSync(this.path(folder), { recursive: true });
    mkdirSync(join(this.home, "dosdevices"));
    symlinkSync("../drive_c", join(this.home, "dosdevices/c:"));
    this.#server = this.start(this.#jailed([SERVER, "--foreground", "--persistent"]), {}, "bwrap");
    await this.start(this.#jailed(["/bin/sh", "-c", `${WINE} wineboot --init >/dev/null 2>&1`]), {}, "bwrap").done;
  }

  async shutDown(): Promise<void> {
    this.exec("bwrap", this.#jailed([SERVER, "--kill"]));
    await this.#server?.done;
  }

  /**
   * Runs a line in cmd.exe, as on a runner of GitHub's: the current folder, the home and TEMP all have their 8.3 names.
   * The output goes through files, since Node under Wine cannot write to a pipe of Linux.
   */
  async cmd(line: string, options: WindowsOptions = {}): Promise<Result> {
    const call = `calls/${this.#calls++}`;
    const script = [
      "@echo off",
      "set LANG=",
      "for %%I in (file) do cd %%~sdpI",
      'for /f "delims=\\ tokens=2" %%I in ("%CD%") do set USERPROFILE=C:\\%%I',
      ...["TEMP", "TMP"].map((name) => `set ${name}=%USERPROFILE%\\Temp`),
      "set LOCALAPPDATA=%USERPROFILE%\\AppData\\Local",
      line,
      "exit %ERRORLEVEL%",
    ];
    this.write({ [`${call}.cmd`]: `${script.join("\r\n")}\r\n` });
    const shell = `${WINE} cmd /c "$0" </dev/null >"$1.out" 2>"$1.err"`;
    const args = this.#jailed(["/bin/sh", "-c", shell, windowsPath(`${call}.cmd`), `/home/drive_c/${call}`], options);
    const { code } = await this.start(args, {}, "bwrap").done;
    return resultOf(code, this.read(`${call}.out`), this.read(`${call}.err`));
  }
}

const windowsPath = (path: string): string => `C:\\${path.replaceAll("/", "\\")}`;
