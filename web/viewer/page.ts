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
const list = new List(openGame);
const explorer = new Explorer(reader, board);
const [summary, searchMessage] = [byId("summary", HTMLElement), byId("search-message", HTMLElement)];

/** What each part of the page was last drawn for. */
const drawn: Partial<Record<"archive" | "list" | "game" | "explorer", { key: string }>> = {};
/** The games of the open archive, or undefined if it could not be opened. */
let opening: Promise<number | undefined> = Promise.resolve(undefined);
let listing: Listing | undefined;
/** The board stays as it is until the next line is there, so that the piece is seen to move. */
let awaitsLine = false;

/** Runs `job` if a part is to show something else. `isWanted` says whether it still is. */
function redraw(part: keyof typeof drawn, parts: unknown[], job: (isWanted: () => boolean) => Promise<unknown>): void {
  const own = { key: JSON.stringify(parts.map((part) => part || "")) };
  if (drawn[part]?.key === own.key) return;
  drawn[part] = own;
  void job(() => drawn[part] === own);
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
  if (game !== undefined) go({ ...current(), ...NO_GAME, game: String(game) });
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
  const tell = (kind: "warning" | "error") => (text: string) => {
    // The explorer counts a game as far as it can be read, and the game itself tells the rest.
    if (!isWanted() || (kind === "warning" && current().explore && text.includes("cut short"))) return;
    // Plain words look for tags that an archive need not have.
    if (kind === "error" || text.includes("encoding") || !/tag called|^the test /.test(text))
      status.say("archive", kind, text);
    else if (search.isFilter(current().filter)) searchMessage.textContent = text;
  };
  status.clear("archive");
  [listing, byId("archive", HTMLElement).hidden] = [undefined, true];
  byId("name", HTMLElement).textContent = name;
  document.title = name ? `${name} – plypack` : "plypack";
  if (!state.url && !state.file) return undefined;
  try {
    const source = state.url ? new URL(state.url, location.href).href : file;
    if (!source) throw new Error(`${name} is a file on the computer where it was opened. Choose it again.`);
    return await status.during(
      `Opening ${name}`,
      reader.open(source, file && indices.get(file), name, state.encoding ?? "utf-8", proxy(tell("warning"))),
    );
  } catch (error) {
    return void tell("error")(status.messageOf(error));
  }
}

async function listGames(filter: string, isWanted: () => boolean): Promise<void> {
  const [games, fail] = [
    await opening,
    (error: unknown) => isWanted() && status.say("archive", "error", status.messageOf(error)),
  ];
  const mistake = await reader.check(filter).then(() => "", status.messageOf);
  if (!isWanted() || games === undefined) return;
  [searchMessage.textContent, byId("archive", HTMLElement).hidden] = [mistake, false];
  if (mistake && listing) return;
  const headings = (numbers: number[]) =>
    status.during("Reading the list", reader.headings(numbers)).catch((error: unknown) => (fail(error), []));
  const own: Listing = (listing = { numbers: filter === "" || mistake ? undefined : [], games, headings });
  const found = (numbers: number[], searched: number) => {
    if (!isWanted()) return;
    numbers.forEach((number) => own.numbers?.push(number));
    const [all, chosen] = [`${games.toLocaleString("en")} ${games === 1 ? "game" : "games"}`, own.numbers?.length];
    const progress =
      chosen !== undefined && searched < games ? `, searching… ${Math.floor((100 * searched) / games)}%` : "";
    summary.textContent = chosen === undefined ? all : `${chosen.toLocaleString("en")} of ${all}${progress}`;
    byId("save-chosen", HTMLElement).hidden = !chosen;
    byId("save-all", HTMLElement).hidden = games === 0;
    byId("none", HTMLElement).hidden = chosen !== 0 || progress !== "";
    drawList();
  };
  found([], 0);
  await reader.search(own.numbers ? filter : "", proxy(found)).catch(fail);
}

function drawList(): void {
  const [{ game }, near] = [current(), neighbours()];
  if (listing) list.show(listing, game ? Number(game) : undefined);
  ["previous-game", "next-game", "last-game"].forEach((id, place) => {
    Object.assign(byId(id, HTMLButtonElement), { disabled: near[place] === undefined, hidden: !game });
  });
}

async function loadLine({ start, moves }: State, isWanted: () => boolean): Promise<void> {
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
    const advice = token
      ? `The token cannot be opened: ${status.messageOf(error)}. Copy all of it again.`
      : status.messageOf(error);
    if (isWanted()) status.say("game", "error", advice);
  }
}

export function draw(): void {
  const state = current();
  const archive = [state.url, state.file, files.has(state.file ?? ""), state.encoding];
  const hasGame = Boolean(state.game || state.token) || showsLine(state);
  const explores = hasGame && Boolean(state.explore) && !state.token;
  document.body.dataset.screen = hasGame ? "game" : state.url || state.file ? "list" : "welcome";
  byId("game", HTMLElement).hidden = !hasGame;
  byId("title", HTMLElement).textContent = state.game ? `Game ${state.game}` : showsLine(state) ? "Explorer" : "";
  byId("explorer", HTMLElement).hidden = !explores;
  byId("game", HTMLElement).classList.toggle("exploring", explores);
  Object.assign(byId("toggle-explorer", HTMLElement), { hidden: !state.game, ariaPressed: String(explores) });
  byId("encoding", HTMLSelectElement).value = state.encoding ?? "utf-8";
  byId("same-position", HTMLElement).hidden = Boolean(state.token);
  redraw("archive", archive, (isWanted) => (opening = openArchive(state, isWanted)));
  redraw("list", [...archive, ...SEARCH.map((part) => state[part])], (isWanted) => {
    search.fill(state);
    return listGames(search.filterOf(state), isWanted);
  });
  const line = showsLine(state) ? [state.start, state.moves, "line"] : [];
  redraw("game", [...archive, state.game, state.token, ...line], (isWanted) =>
    (showsLine(state) ? loadLine : loadGame)(state, isWanted),
  );
  if (!awaitsLine) board.draw(state);
  const filter = search.filterOf(state);
  redraw("explorer", [...archive, explores && filter, explores && board.changes], async (isWanted) => {
    const games = explores ? await opening : undefined;
    if (isWanted()) await explorer.show(games, filter, isWanted);
  });
  drawList();
}
