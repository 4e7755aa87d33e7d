export type { CatalogSkill } from "../catalog/entries.ts";
export {
  type CatalogFormat,
  type CatalogOptions as RenderSkillCatalogOptions,
  renderSkillCatalog,
} from "../catalog/render.ts";
