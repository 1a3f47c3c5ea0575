// The numeric annotation glyphs that players have signs for.

const BY_SIDE = (first: number, sign: string, meaning: string): Record<number, [string, string]> => ({
  [first]: [sign, `White ${meaning}`],
  [first + 1]: [sign, `Black ${meaning}`],
});

/** Each with its sign and its meaning. */
export const GLYPHS: Record<number, [string, string] | undefined> = {
  ...{ 1: ["!", "good move"], 2: ["?", "mistake"], 3: ["!!", "brilliant move"], 4: ["??", "blunder"] },
  ...{ 5: ["!?", "interesting move"], 6: ["?!", "dubious move"], 7: ["□", "forced move"], 8: ["□", "only move"] },
  ...{ 9: ["??", "worst move"], 10: ["=", "equal"], 11: ["=", "equal and quiet"], 12: ["=", "equal and active"] },
  ...{ 13: ["∞", "unclear"], 14: ["+/=", "White is slightly better"], 15: ["=/+", "Black is slightly better"] },
  ...{ 16: ["±", "White is better"], 17: ["∓", "Black is better"], 18: ["+−", "White wins"], 19: ["−+", "Black wins"] },
  ...{ 20: ["+−", "White is crushing"], 21: ["−+", "Black is crushing"] },
  ...BY_SIDE(22, "⨀", "is in zugzwang"),
  ...BY_SIDE(26, "○", "has more space"),
  ...BY_SIDE(32, "⟳", "leads in development"),
  ...BY_SIDE(36, "↑", "has the initiative"),
  ...BY_SIDE(40, "→", "has an attack"),
  ...BY_SIDE(44, "=/∞", "has compensation"),
  ...BY_SIDE(132, "⇆", "has counterplay"),
  ...BY_SIDE(136, "⊕", "is short of time"),
  ...BY_SIDE(138, "⊕", "is in time trouble"),
  ...{ 140: ["∆", "with the idea"], 141: ["∇", "aimed against"], 142: ["⌓", "better is"], 143: ["≤", "worse is"] },
  ...{ 144: ["=", "as good is"], 145: ["RR", "editor's remark"], 146: ["N", "novelty"] },
};
