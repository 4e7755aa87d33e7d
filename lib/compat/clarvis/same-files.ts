export { sameFilesChecker as sameFilesTest } from "../../source/same-files.ts";
