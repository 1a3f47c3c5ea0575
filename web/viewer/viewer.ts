// What a person can do on the page. Each action only goes to another state, or saves or copies something.

import { byId, make, onClick, onSubmit } from "./dom.js";
import { board, draw, files, indices, nameOf, neighbours, openGame, reader } from "./page.js";
import { filterOf, typed } from "./search.js";
import { addressOf, change, current, go, NO_GAME, showsLine, type State, watch } from "./state.js";
import * as status from "./status.js";

const [picker, encoding, menu] = [
  byId("file", HTMLInputElement),
  byId("encoding", HTMLSelectElement),
  byId("menu", HTMLDetailsElement),
];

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

function attempt(what: string, job: () => Promise<void>): void {
  status.clear("saving");
  status.during(what, job()).catch((error: unknown) => status.say("saving", "error", status.messageOf(error)));
}

function save(filter: string): void {
  const download = `${nameOf(current()).replace(/(\.pgn)?(\.plp)?$/i, "")}${filter === "" ? "" : "-chosen"}.pgn`;
  attempt(`Saving ${download}`, async () => {
    Object.assign(make("a", ""), { download, href: URL.createObjectURL(await reader.pgn(filter)) }).click();
  });
}

function onCopy(id: string, text: () => string | Promise<string>): void {
  onClick(id, () =>
    attempt("Copying", async () => {
      const box = Object.assign(byId("copied", HTMLTextAreaElement), { hidden: false, value: await text() });
      box.select();
      // Browsers give pages the clipboard only over HTTPS. Elsewhere the text stays selected in its box.
      if (isSecureContext) await navigator.clipboard.writeText(box.value);
      byId("copy-message", HTMLElement).textContent = isSecureContext ? "Copied." : "Copy this text:";
    }),
  );
}

/** A file of this computer has no address, so the link to one of its games holds the moves. */
async function link(): Promise<string> {
  const { file, ply, line, flip } = current();
  return addressOf(
    file ? { token: await reader.tokenOf(board.game?.pgn ?? ""), ply: line ? "" : ply, flip } : current(),
  );
}

picker.addEventListener("change", () => openFile(picker.files));
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  openFile(event.dataTransfer?.files);
});
encoding.addEventListener("change", () =>
  change({ encoding: encoding.value === "utf-8" ? undefined : encoding.value }),
);
menu.addEventListener("toggle", () => {
  [byId("copied", HTMLElement).hidden, byId("copy-message", HTMLElement).textContent] = [true, ""];
});

onSubmit("search", () => {
  const [wanted, message] = [typed(), byId("search-message", HTMLElement)];
  const search = () => {
    message.textContent = "";
    go({ ...current(), ...wanted });
  };
  reader.check(filterOf(wanted)).then(search, (error: unknown) => (message.textContent = status.messageOf(error)));
});
onSubmit("jump", () => openGame(byId("number", HTMLInputElement).valueAsNumber));
onSubmit("token-form", () => go({ token: byId("token", HTMLInputElement).value.trim().replace(/.*#/s, "") }));
onClick("clear", () => {
  const { explore, start, moves } = current();
  go({ ...archive(), ...(showsLine(current()) && { explore, start, moves }) });
});
onClick("explore", () => go({ ...current(), ...NO_GAME, explore: "1" }));
onClick("toggle-explorer", () => current().game && change({ explore: current().explore ? "" : "1" }), "e");
onClick("to-list", () => go(current().token ? {} : { ...current(), ...NO_GAME, explore: "" }));
onClick("previous-game", () => openGame(neighbours()[0]), "p");
onClick("next-game", () => openGame(neighbours()[1]), "n");
onClick("last-game", () => openGame(neighbours()[2]), "l");
onClick("same-position", () => {
  menu.open = false;
  go({ ...archive(), position: board.fen });
});
onClick("save-chosen", () => save(filterOf(current())));
onClick("save-all", () => save(""));
onCopy("copy-pgn", () => board.game?.pgn ?? "");
onCopy("copy-fen", () => board.fen);
onCopy("copy-link", link);
watch(draw);
