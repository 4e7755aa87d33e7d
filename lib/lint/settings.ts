export * from "../source/lint-settings.ts";
