export { saveCopy } from "./copy.ts";
