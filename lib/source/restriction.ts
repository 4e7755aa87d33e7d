/** One setting that holds a skill back. */
export interface Restriction {
  /** `denied`: the model is offered the skill, and refused when it asks for it. */
  readonly effect: "off" | "hidden" | "name-only" | "denied";
  readonly file: string;
  /** Its place in the file, such as `skills.disabled`. */
  readonly setting: string;
  /** The host's own command that lifts it, as words. */
  readonly command?: readonly string[];
}

/** A plugin that one host has installed, with the setting that keeps it off. */
export interface InstalledPlugin {
  /** As the host's own commands take it: `name@marketplace`, or a name. */
  readonly id: string;
  /** What the host puts before the name of each of its skills. */
  readonly prefix: string;
  readonly disabledBy: Restriction | undefined;
}
