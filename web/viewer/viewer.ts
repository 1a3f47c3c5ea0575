// The page: opening an archive or a token, the list of games, and saving.

import { proxy, wrap } from "comlink";

import type { Game } from "../src/plypack.js";
import { Board } from "./board.js";
import { byId, make, onClick } from "./dom.js";
import * as status from "./status.js";
import type { Reader } from "./worker.js";

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
const [reader, board] = [wrap<Reader>(worker), new Board()];
const [rows, summary, more] = [byId("rows", HTMLElement), byId("summary", HTMLElement), byId("more", HTMLElement)];
const [picker, filterBox] = [byId("file", HTMLInputElement), byId("filter", HTMLInputElement)];
const encoding = byId("encoding", HTMLSelectElement);

let archive: { source: File | string; name: string; games: number } | undefined;
/** The filter of the listed games. A new object stands for each search, so that late answers are known. */
let search = { filter: "" };

const onProgress = proxy((games: number) => status.progress(games / Math.max(1, archive?.games ?? 0)));
const onWarning = proxy((warning: string) => status.say("warning", warning));

function count(games: number): string {
  return `${games.toLocaleString("en")} ${games === 1 ? "game" : "games"}`;
}

async function show(game: Game): Promise<void> {
  board.show(game, game.fen === null ? undefined : await reader.movetext(game.pgn));
}

async function choose(game: Game): Promise<void> {
  await show(game);
  for (const row of rows.children) row.ariaCurrent = String(row.id === `game-${game.game}`);
  const address = new URL(location.href);
  address.hash = "";
  if (typeof archive?.source === "string") address.searchParams.set("game", String(game.game));
  history.replaceState(null, "", address);
}

function row(game: Game): HTMLElement {
  const { White = "?", Black = "?", Event, Date: date, UTCDate } = game.tags;
  const details = [Event, date?.startsWith("?") ? UTCDate : (date ?? UTCDate)].filter((text) => text && text !== "?");
  const button = make("button", "row", make("span", "number", String(game.game)));
  button.append(make("span", "players", `${White} – ${Black}`), make("span", "result", game.result));
  button.append(make("span", "details", details.join(" · ")));
  button.id = `game-${game.game}`;
  button.addEventListener("click", () => {
    status.run(`Game ${game.game}`, async () => {
      await choose(game);
      byId("game", HTMLElement).focus();
    });
  });
  return button;
}

/** Gives whether there may be still more. */
async function listMore(): Promise<boolean> {
  const asked = search;
  const [games, isLast] = await reader.more();
  if (asked !== search) return false;
  rows.append(...games.map(row));
  more.hidden = isLast;
  if (isLast) summarise(rows.children.length);
  return !isLast;
}

function summarise(games: number | undefined): void {
  const all = count(archive?.games ?? 0);
  summary.textContent = search.filter === "" ? all : `${games?.toLocaleString("en") ?? "…"} of ${all}`;
}

async function list(filter: string): Promise<void> {
  const asked = (search = { filter });
  rows.replaceChildren();
  more.hidden = true;
  byId("save-chosen", HTMLElement).hidden = filter === "";
  summarise(undefined);
  await reader.search(filter, onProgress);
  if ((await listMore()) && filter !== "") {
    const games = await reader.count(filter, onProgress);
    if (asked === search) summarise(games);
  }
}

function open(source: File | string, game: string | null = null): void {
  const name =
    typeof source === "string"
      ? (source
          .replace(/[?#].*/s, "")
          .split("/")
          .pop() ?? "")
      : source.name;
  const section = byId("archive", HTMLElement);
  [archive, search, section.hidden, filterBox.value] = [undefined, { filter: "" }, true, ""];
  if (typeof source !== "string") history.replaceState(null, "", location.pathname);
  status.clear();
  board.hide();
  status.run(name, async () => {
    const address = typeof source === "string" ? new URL(source, location.href).href : source;
    archive = { source, name, games: await reader.open(address, encoding.value, onWarning) };
    byId("name", HTMLElement).textContent = name;
    document.title = `${name} – plypack`;
    section.hidden = false;
    await list("");
    if (game !== null && !/^\d+$/.test(game)) status.say("error", `"${game}" is no game number`);
    else if (game !== null) await choose(await reader.game(Number(game)));
  });
}

function save(filter: string): void {
  const name = (archive?.name ?? "").replace(/(\.pgn)?(\.plp)?$/i, "");
  status.run("Saving", async () => {
    const link = make("a", "");
    link.href = URL.createObjectURL(await reader.pgn(filter, onProgress));
    link.download = `${name}${filter === "" ? "" : "-chosen"}.pgn`;
    link.click();
  });
}

function openToken(): void {
  const token = location.hash.slice(1);
  if (token !== "") status.run("The token", async () => show(await reader.token(token)));
}

function onSubmit(id: string, action: () => void): void {
  byId(id, HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    status.clear();
    action();
  });
}

worker.addEventListener("error", () => status.say("error", "The decoder did not load. Is worker.js beside this page?"));
picker.addEventListener("change", () => picker.files?.[0] && open(picker.files[0]));
encoding.addEventListener("change", () => archive && open(archive.source));
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  if (event.dataTransfer?.files[0]) open(event.dataTransfer.files[0]);
});
onSubmit("search", () => status.run("Search", () => list(filterBox.value.trim())));
onSubmit("token-form", () => (location.hash = byId("token", HTMLInputElement).value.trim().replace(/.*#/s, "")));
onClick("more", () => status.run("Search", async () => void (await listMore())));
onClick("save-chosen", () => save(search.filter));
onClick("save-all", () => save(""));
addEventListener("hashchange", openToken);

const parameters = new URLSearchParams(location.search);
const url = parameters.get("url");
if (url !== null) open(url, parameters.get("game"));
openToken();
