// Every address in a release comes from `repository` in package.json.
import { repository } from "../../package.json";

export const HOMEPAGE: string = repository.replace(/^git\+|\.git$|\/$/g, "");
export const RELEASES = `${HOMEPAGE}/releases`;

/** The name .invalid is reserved, so until the setting is made nothing is fetched from a stranger. */
export const IS_PLACEHOLDER: boolean = new URL(HOMEPAGE).hostname.endsWith(".invalid");
