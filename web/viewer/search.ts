// The search form, and the filter that its parts make.

import { byId } from "./dom.js";
import { SEARCH, type State } from "./state.js";

const form = byId("search", HTMLFormElement);

function field(part: string): HTMLInputElement | HTMLSelectElement {
  return form.elements.namedItem(part) as HTMLInputElement | HTMLSelectElement;
}

/** Whether a text is in the filter language, and not plain words. */
export function isFilter(text = ""): boolean {
  return /[=<>~]|\b(moves|position|material|pattern|has|any|either)\s*\(/i.test(text);
}

function quoted(value: string): string {
  return `"${value.replaceAll('"', " ")}"`;
}

export function filterOf({ filter = "", player = "", rating, result, from, to, position }: State): string {
  const words = (text: string) => text.split(/[\s,"]+/).filter((word) => word !== "");
  const named = (tag: string) =>
    words(player)
      .map((word) => `${tag}~${quoted(word)}`)
      .join(" and ");
  // A filter comes first and bare if it is alone, so that a message counts its characters as they were typed.
  const tests = [
    ...(isFilter(filter) ? [filter] : words(filter).map((word) => `Player~${quoted(word)} or Event~${quoted(word)}`)),
    named("White") && `${named("White")} or ${named("Black")}`,
    rating && `white_elo>=${quoted(rating)} and black_elo>=${quoted(rating)}`,
    result && `result=${quoted(result)}`,
    from && `Date>=${quoted(from)}`,
    to && `Date<=${quoted(to)}`,
    position && `position(${quoted(position)})`,
  ].filter(Boolean);
  return tests.length === 1 ? tests.join("") : tests.map((test) => `(${test})`).join(" and ");
}

/** What the form holds. */
export function typed(): State {
  return Object.fromEntries(SEARCH.map((part) => [part, field(part).value.trim()]));
}

export function fill(state: State): void {
  for (const part of SEARCH) field(part).value = state[part] ?? "";
  byId("fields", HTMLDetailsElement).open ||= SEARCH.some((part) => part !== "filter" && state[part]);
  byId("clear", HTMLElement).hidden = filterOf(state) === "";
}
