// PEP 508: how a dependency is written.

const VERSION = String.raw`(?:===?|[<>!~]=|[<>]) *[\w.*+!-]+`;
const REQUIREMENT = new RegExp(
  String.raw`^[A-Za-z\d][\w.-]*(?: ?\[[\w., -]*\])?(?: ?@ ?\S+| ?\(? ?${VERSION}(?: ?, ?${VERSION})*,? ?\)?)?(?: ?;.+)?$`,
);

export const isRequirement = (text: string): boolean => REQUIREMENT.test(text.trim().replace(/\s+/g, " "));

/** The one spelling of a package's name: installers ignore case, and take `-`, `_` and `.` as the same. */
export const packageKey = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, "-");

/** The key of the package that a requirement names. */
export const requiredPackage = (requirement: string): string => packageKey(/[\w.-]+/.exec(requirement)?.[0] ?? "");
