import type { RootRule } from "./rule.ts";
import { catalogBudget } from "./rules/catalog-budget.ts";
import { descriptionSimilar } from "./rules/description-similar.ts";
import { nameDuplicate } from "./rules/name-duplicate.ts";

/** The rules about skills that are installed side by side. */
export const ROOT_RULES: readonly RootRule[] = [nameDuplicate, descriptionSimilar, catalogBudget];
