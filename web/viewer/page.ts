// Draws the page from its state. What takes time is asked for once, and an answer counts only if it is still wanted.

import { proxy, wrap } from "comlink";

import { Board } from "./board.js";
import { byId } from "./dom.js";
import { Explorer } from "./explorer.js";
import { lengthOf, List, type Listing, numberAt, placeOf } from "./list.js";
import * as search from "./search.js";
import { current, go, NO_GAME, SEARCH, showsLine, type State } from "./state.js";
import * as status from "./status.js";
import type { Reader } from "./worker.js";

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
worker.addEventListener("error", () =>
  status.say("archive", "error", "The decoder did not load. Is worker.js beside this page?"),
);

export const [reader, board] = [wrap<Reader>(worker), new Board()];
/** The files that were chosen in this tab, by the names that the address has for them. */
export const files = new Map<string, File>();
/** The indices that were chosen with those files. */
export const indices = new WeakMap<File, File>();
void reader.watchWaits(proxy((isWaiting: boolean) => (byId("waiting", HTMLElement).hidden = !isWaiting)));
const list = new List(openGame);
const explorer = new Explorer(reader, board);
const [summary, searchMessage] = [byId("summary", HTMLElement), byId("search-message", HTMLElement)];

const PARTS = ["archive", "list", "game", "explorer"] as const;
type Part = (typeof PARTS)[number];

/** What each part of the page was last drawn for, and whether that failed. */
const drawn: Partial<Record<Part, { key: string; hasFailed?: boolean }>> = {};
/** The games of the open archive, or undefined if it could not be opened. */
let opening: Promise<number | undefined> = Promise.resolve(undefined);
let listing: Listing | undefined;
/** The board stays as it is until the next line is there, so that the piece is seen to move. */
let awaitsLine = false;
/** The token that could not be opened. The page then shows it in its field, to be corrected. */
let badToken: string | undefined;

/** Runs `job` if a part is to show something else. `isWanted` says whether it still is. */
function redraw(part: Part, parts: unknown[], job: (isWanted: () => boolean) => Promise<unknown>): void {
  const own = { key: JSON.stringify(parts.map((part) => part || "")) };
  if (drawn[part]?.key === own.key) return;
  drawn[part] = own;
  void job(() => drawn[part] === own);
}

function fail(part: Part, message?: string): void {
  Object.assign(drawn[part] ?? {}, { hasFailed: true });
  if (part !== "explorer" && message) status.say(part, "error", message);
}

/** Goes to a state at the user's wish, and tries again whatever has failed, even if the state is the same. */
export function goAgain(next: State): void {
  const needsAll = drawn.archive?.hasFailed;
  for (const part of PARTS) if (needsAll || drawn[part]?.hasFailed) delete drawn[part];
  badToken = undefined;
  go(next);
}

/** Says what is wrong with a search, or nothing. */
export async function mistakeIn(state: State): Promise<string> {
  try {
    for (const { test, advice } of search.testsOf(state)) await reader.check(test, advice);
    return "";
  } catch (error) {
    return status.messageOf(error);
  }
}

export function nameOf({ url, file }: State): string {
  return url
    ? (url
        .replace(/[?#].*/s, "")
        .split("/")
        .pop() ?? "")
    : (files.get(file ?? "")?.name ?? file ?? "");
}

export function openGame(game: number | undefined): void {
  if (game !== undefined) goAgain({ ...current(), ...NO_GAME, game: String(game) });
}

/** The listed game before the open one, the one after it, and the last. */
export function neighbours(): (number | undefined)[] {
  const [games, open] = [listing, Number(current().game ?? 0)];
  if (!games) return [];
  const places = [open ? placeOf(games, open) - 1 : -1, placeOf(games, open + 1), lengthOf(games) - 1];
  return places.map((place) => numberAt(games, place)).map((game) => (game === open ? undefined : game));
}

async function openArchive(state: State, isWanted: () => boolean): Promise<number | undefined> {
  const [name, file] = [nameOf(state), files.get(state.file ?? "")];
  let isOpen = false;
  const warn = (text: string) => {
    // The explorer counts a game as far as it can be read, and the game itself tells the rest.
    if (!isWanted() || (current().explore && text.includes("a move that cannot be read"))) return;
    // Plain words look for tags that an archive need not have.
    if (!/tag called|^The test /.test(text)) status.say(isOpen ? "list" : "archive", "warning", text);
    else if (search.isFilter(current().filter)) searchMessage.textContent = text;
  };
  void reader.close();
  status.clear("saving");
  status.clear("archive");
  [listing, byId("archive", HTMLElement).hidden] = [undefined, true];
  byId("name", HTMLElement).textContent = name;
  document.title = name ? `${name} – plypack` : "plypack";
  if (!state.url && !state.file) return undefined;
  try {
    const source = state.url ? new URL(state.url, location.href).href : file;
    if (!source) throw new Error(`${name} is a file on the computer where it was opened. Choose it again.`);
    const games = await status.during(
      `Opening ${name}`,
      reader.open(source, file && indices.get(file), name, state.encoding ?? "utf-8", proxy(warn)),
    );
    isOpen = true;
    return games;
  } catch (error) {
    if (isWanted()) fail("archive", status.messageOf(error));
    return undefined;
  }
}

async function listGames(state: State, isWanted: () => boolean): Promise<void> {
  void reader.stop("search", "list");
  status.clear("list");
  const games = await opening;
  const mistake = games === undefined ? "" : await mistakeIn(state);
  if (!isWanted() || games === undefined) return;
  searchMessage.textContent = mistake;
  byId("archive", HTMLElement).hidden = false;
  const filter = mistake ? "" : search.filterOf(state);
  const failed = (error: unknown) => void (isWanted() && fail("list", status.messageOf(error)));
  const headings = (numbers: number[]) =>
    status.during("Reading the list", reader.headings("list", numbers)).catch((error: unknown) => failed(error) ?? []);
  const numbers: number[] | undefined = filter === "" ? undefined : [];
  listing = { numbers, games, headings, stopHeadings: () => void reader.stop("list") };
  /** `unfinished` says why the numbers may not be all. */
  const show = (unfinished: string) => {
    if (!isWanted()) return;
    const all = `${games.toLocaleString("en")} ${games === 1 ? "game" : "games"}`;
    summary.textContent = numbers ? `${numbers.length.toLocaleString("en")} of ${all}${unfinished}` : all;
    byId("save-chosen", HTMLElement).hidden = !numbers?.length;
    byId("save-all", HTMLElement).hidden = games === 0;
    byId("none", HTMLElement).hidden = numbers?.length !== 0 || unfinished !== "";
    drawList();
  };
  if (!numbers) return show("");
  let isOver = false;
  const found = (more: number[], share: number) => {
    more.forEach((number) => numbers.push(number));
    if (!isOver) show(`, searching…${status.percent(share)}`);
  };
  found([], 0);
  try {
    await reader.search(filter, proxy(found)).finally(() => (isOver = true));
    show("");
  } catch (error) {
    failed(error);
    show(", but the search broke off");
  }
}

function drawList(): void {
  const [{ game }, near] = [current(), neighbours()];
  if (listing) list.show(listing, game ? Number(game) : undefined);
  ["previous-game", "next-game", "last-game"].forEach((id, place) => {
    Object.assign(byId(id, HTMLButtonElement), { disabled: near[place] === undefined, hidden: !game });
  });
}

async function loadLine({ start, moves }: State, isWanted: () => boolean): Promise<void> {
  void reader.stop("game");
  status.clear("game");
  awaitsLine = true;
  const shown = await reader.line(start, moves?.split(",") ?? []).catch((error: unknown) => {
    if (isWanted()) status.say("game", "error", `These moves cannot be played: ${status.messageOf(error)}`);
    return undefined;
  });
  if (!isWanted()) return;
  awaitsLine = false;
  board.load(shown);
  draw();
}

async function loadGame({ game, token }: State, isWanted: () => boolean): Promise<void> {
  void reader.stop("game");
  status.clear("game");
  awaitsLine = false;
  board.load(undefined);
  const games = token ? 1 : await opening;
  try {
    if (!isWanted() || games === undefined || !(game || token)) return;
    if (game && !(/^\d+$/.test(game) && Number(game) >= 1 && Number(game) <= games)) {
      throw new Error(
        `There is no game ${game}. This archive has ${games.toLocaleString("en")}, so choose one from the list.`,
      );
    }
    const reading = token ? reader.ofToken(token) : reader.game(Number(game));
    const shown = await status.during(`Reading ${game ? `game ${game}` : "the game"}`, reading);
    if (!isWanted()) return;
    board.load(shown);
    draw();
  } catch (error) {
    if (!isWanted()) return;
    fail("game", status.messageOf(error));
    badToken = token;
    if (token) byId("token", HTMLInputElement).value = token;
    draw();
  }
}

export function draw(): void {
  const state = current();
  const archive = [state.url, state.file, files.has(state.file ?? ""), state.encoding];
  if (state.token !== badToken) badToken = undefined;
  const hasGame = Boolean(state.game || (state.token && state.token !== badToken)) || showsLine(state);
  const explores = hasGame && Boolean(state.explore) && !state.token;
  document.body.dataset.screen = hasGame ? "game" : state.url || state.file ? "list" : "welcome";
  byId("game", HTMLElement).hidden = !hasGame;
  byId("title", HTMLElement).textContent = state.game ? `Game ${state.game}` : showsLine(state) ? "Explorer" : "";
  byId("explorer", HTMLElement).hidden = !explores;
  byId("game", HTMLElement).classList.toggle("exploring", explores);
  Object.assign(byId("toggle-explorer", HTMLElement), { hidden: !state.game, ariaPressed: String(explores) });
  for (const id of ["encoding", "game-encoding"]) byId(id, HTMLSelectElement).value = state.encoding ?? "utf-8";
  byId("same-position", HTMLElement).hidden = Boolean(state.token);
  redraw("archive", archive, (isWanted) => (opening = openArchive(state, isWanted)));
  redraw("list", [...archive, ...SEARCH.map((part) => state[part])], (isWanted) => {
    search.fill(state);
    return listGames(state, isWanted);
  });
  const line = showsLine(state) ? [state.start, state.moves, "line"] : [];
  redraw("game", [...archive, state.game, state.token, ...line], (isWanted) =>
    (showsLine(state) ? loadLine : loadGame)(state, isWanted),
  );
  if (!awaitsLine) board.draw(state);
  const filter = search.filterOf(state);
  redraw("explorer", [...archive, explores && filter, explores && board.changes], async (isWanted) => {
    const games = explores ? await opening : undefined;
    if (isWanted() && !(await explorer.show(games, filter, isWanted)) && isWanted()) fail("explorer");
  });
  drawList();
}
