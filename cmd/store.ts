export { AT_FLAG, withStore } from "./flags/store.ts";
