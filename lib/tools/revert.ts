export { skillAt as contentAt } from "../shelf/history.ts";
