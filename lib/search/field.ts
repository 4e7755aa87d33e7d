import type { AnalyzedText } from "./analysis.ts";
import { countPhrases, type Phrases } from "./phrases.ts";
import { countOf, Postings, slotOf } from "./postings.ts";
import { isUnspacedTerm } from "./term-numbers.ts";

/** BM25's usual k1 and b. */
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;
/** A long request has rare words that are beside its point. Below 1, several fair matches outweigh one of those. */
const RARITY_EXPONENT = 0.7;
/** Pairs of characters overlap, so each character would count twice. */
const UNSPACED_WEIGHT = 0.5;

/** One part of every skill, such as its description, scored by BM25. A skill is known here by its slot. */
export interface FieldIndex {
  /** Fills a slot, or with no text empties it. */
  put(slot: number, text?: AnalyzedText): void;
  /** Adds, to the score in each slot, that of the query's terms, given with how often it mentions each. */
  scoreTerms(query: ReadonlyMap<number, number>, weight: number, scores: Float64Array): void;
  /** The same for the query's phrases, which all count alike, in the given slots only. */
  scorePhrases(phrases: Phrases, weight: number, scores: Float64Array, slots: readonly number[]): void;
}

export function createField(): FieldIndex {
  const texts: (AnalyzedText | undefined)[] = [];
  const lengths: number[] = [];
  const postings = new Postings(texts);
  const totals = { texts: 0, unspacedTexts: 0, length: 0 };

  function tally(text: AnalyzedText | undefined, sign: 1 | -1): void {
    if (!text?.order.length) return;
    totals.texts += sign;
    if (text.hasUnspacedTerms) totals.unspacedTexts += sign;
    totals.length += sign * text.order.length;
  }

  /** Among mostly English skills every Chinese word is rare, so it is judged among the texts that could have it. */
  function worth(term: number, holders: number): number {
    const [peers, weight] = isUnspacedTerm(term) ? [totals.unspacedTexts, UNSPACED_WEIGHT] : [totals.texts, 1];
    return weight * Math.log(1 + (peers - holders + 0.5) / (holders + 0.5)) ** RARITY_EXPONENT;
  }

  function strength(slot: number, count: number): number {
    const relativeLength = ((lengths[slot] ?? 0) * totals.texts) / totals.length;
    return (count * (SATURATION + 1)) / (count + SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relativeLength));
  }

  return {
    put(slot, text) {
      tally(texts[slot], -1);
      tally(text, 1);
      texts[slot] = text;
      postings.markChanged(slot);
      lengths[slot] = text?.order.length ?? 0;
    },
    scoreTerms(query, weight, scores) {
      for (const [term, mentions] of query) {
        const holders = postings.of(term);
        const termWeight = weight * worth(term, holders.length) * Math.sqrt(mentions);
        for (let at = 0; at < holders.length; at++) {
          const posting = holders[at] ?? 0;
          const slot = slotOf(posting);
          scores[slot] = (scores[slot] ?? 0) + termWeight * strength(slot, countOf(posting));
        }
      }
    },
    scorePhrases(phrases, weight, scores, slots) {
      for (const slot of slots) {
        const text = texts[slot];
        for (const count of text ? countPhrases(text, phrases) : []) {
          scores[slot] = (scores[slot] ?? 0) + weight * strength(slot, count);
        }
      }
    },
  };
}
