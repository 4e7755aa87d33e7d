const SAMPLE_FOLDER =
  /(?:^|\/)_?(?:assets|references?|docs?|templates?|examples?|samples?|snippets?|fragments?|fixtures|boilerplates?|starters?|scaffolds?|vendor(?:ed)?|third[-_]party)\//i;

/**
 * Whether code at this path is there to be read or copied, not run in place. Only folders decide: a script such as
 * `fill_template.py` is a real one.
 */
export const isInSampleFolder = (path: string): boolean => SAMPLE_FOLDER.test(path);
