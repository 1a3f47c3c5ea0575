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

function wordsOf(text: string): string[] {
  return text.split(/[\s,"]+/).filter((word) => word !== "");
}

/** The test that also finds a full name where the archive has shortened it, as in `Giri,A`. */
function shortened(words: string[]): string[] {
  return words.length < 2 ? [] : [`Player~${quoted(words.join(" "))}`];
}

/** Each of the words is in a player's name or in the event. */
function anywhere(words: string[]): string {
  const each = words.map((word) => `(Player~${quoted(word)} or Event~${quoted(word)})`);
  return [each.join(" and "), ...shortened(words)].join(" or ");
}

/** All of the words are in the name of one player. */
function onePlayer(words: string[]): string {
  const named = (tag: string) => words.map((word) => `${tag}~${quoted(word)}`).join(" and ");
  return words.length === 0 ? "" : [named("White"), named("Black"), ...shortened(words)].join(" or ");
}

/** The test of each field that is filled in, and what to say if the library refuses that test. */
export function testsOf(state: State): { test: string; advice?: string }[] {
  const { filter = "", player = "", rating, result, from, to, position } = state;
  const date = "takes a date such as 2024, 2024-03 or 2024-03-01.";
  const tests: [test: string | undefined, advice?: string][] = [
    // The library's own message points into a filter as it was typed.
    isFilter(filter) ? [filter] : [anywhere(wordsOf(filter)), "These words cannot be searched for."],
    [onePlayer(wordsOf(player)), "This name cannot be searched for."],
    [
      rating && `white_elo>=${quoted(rating)} and black_elo>=${quoted(rating)}`,
      "A rating is a whole number, such as 2000.",
    ],
    [result && `result=${quoted(result)}`, "A result is 1-0, 1/2-1/2 or 0-1."],
    [from && `Date>=${quoted(from)}`, `"From" ${date}`],
    [to && `Date<=${quoted(to)}`, `"Until" ${date}`],
    [
      position && `position(${quoted(position)})`,
      '"Position" takes a FEN. "Copy FEN", under "More" beside a game, gives one.',
    ],
  ];
  return tests.flatMap(([test, advice]) => (test ? [{ test, advice }] : []));
}

export function filterOf(state: State): string {
  const tests = testsOf(state).map(({ test }) => test);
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
