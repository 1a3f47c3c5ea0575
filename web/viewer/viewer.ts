// What a person can do on the page. Each action only goes to another state, or saves or copies something.

import { proxy } from "comlink";

import { byId, make, onClick, onSubmit } from "./dom.js";
import { clearCopy, closeMenu, setUpMenu } from "./menu.js";
import { board, draw, files, goAgain, indices, mistakeIn, nameOf, neighbours, openGame, reader } from "./page.js";
import { filterOf, typed } from "./search.js";
import { change, current, go, NO_GAME, showsLine, type State, watch } from "./state.js";
import * as status from "./status.js";

const picker = byId("file", HTMLInputElement);

/** The state without its search and its game. */
function archive(): State {
  const { url, file, encoding, flip } = current();
  return { url, file, encoding, flip };
}

/** Opens an archive, with its index if that is chosen too. */
function openFile(chosen: FileList | null | undefined): void {
  const all = Array.from(chosen ?? []);
  const file = all.find(({ name }) => !name.endsWith(".index")) ?? all[0];
  if (!file) return;
  const index = all.find(({ name }) => name === `${file.name}.index`);
  if (index) indices.set(file, index);
  const name = files.has(file.name) ? `${file.name} (${files.size + 1})` : file.name;
  // After a reload, the address still has the search and the game of the file that was open.
  const kept = current().file === name ? current() : {};
  files.set(name, file);
  picker.value = "";
  go({ ...kept, file: name });
}

async function save(filter: string): Promise<void> {
  const download = `${nameOf(current()).replace(/(\.pgn)?(\.plp)?$/i, "")}${filter === "" ? "" : "-chosen"}.pgn`;
  const text = make("span", "", `Saving ${download}…`);
  const cancel = Object.assign(make("button", "", "Cancel"), { onclick: () => reader.stop("save") });
  const progress = (share: number) => (text.textContent = `Saving ${download}…${status.percent(share)}`);
  status.clear("saving");
  try {
    const pgn = await status.during(make("p", "", text, cancel), reader.pgn(filter, proxy(progress)));
    if (pgn) Object.assign(make("a", ""), { download, href: URL.createObjectURL(pgn) }).click();
  } catch (error) {
    status.say("saving", "error", status.messageOf(error));
  }
}

async function submitSearch(): Promise<void> {
  const wanted = typed();
  const mistake = await mistakeIn(wanted);
  byId("search-message", HTMLElement).textContent = mistake;
  if (!mistake) goAgain({ ...current(), ...wanted });
}

picker.addEventListener("change", () => openFile(picker.files));
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  openFile(event.dataTransfer?.files);
});
byId("game-encoding", HTMLSelectElement).append(
  ...Array.from(byId("encoding", HTMLSelectElement).options, (option) => option.cloneNode(true)),
);
for (const id of ["encoding", "game-encoding"]) {
  const choice = byId(id, HTMLSelectElement);
  choice.addEventListener("change", () => change({ encoding: choice.value === "utf-8" ? undefined : choice.value }));
}

onSubmit("search", () => void submitSearch());
onSubmit("jump", () => {
  const field = byId("number", HTMLInputElement);
  // The arrow keys now belong to the game.
  field.blur();
  openGame(field.valueAsNumber);
});
onSubmit("token-form", () => goAgain({ token: byId("token", HTMLInputElement).value.trim().replace(/.*#/s, "") }));
onClick("clear", () => {
  const { explore, start, moves } = current();
  go({ ...archive(), ...(showsLine(current()) && { explore, start, moves }) });
});
onClick("explore", () => goAgain({ ...current(), ...NO_GAME, explore: "1" }));
onClick("toggle-explorer", () => current().game && change({ explore: current().explore ? "" : "1" }), "e");
onClick("to-list", () => go(current().token ? {} : { ...current(), ...NO_GAME, explore: "" }));
onClick("previous-game", () => openGame(neighbours()[0]), "p");
onClick("next-game", () => openGame(neighbours()[1]), "n");
onClick(
  "last-game",
  () => {
    closeMenu();
    openGame(neighbours()[2]);
  },
  "l",
);
onClick("same-position", () => {
  closeMenu();
  goAgain({ ...archive(), position: board.fen });
});
onClick("save-chosen", () => void save(filterOf(current())));
onClick("save-all", () => void save(""));
setUpMenu();
watch(() => {
  clearCopy();
  draw();
});
