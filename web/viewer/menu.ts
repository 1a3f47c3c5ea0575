// The game's menu, and the copying of its PGN, FEN and link.

import { byId, onClick } from "./dom.js";
import { board, reader } from "./page.js";
import { addressOf, current } from "./state.js";
import * as status from "./status.js";

interface Copy {
  text: string;
  /** What the text leaves out. */
  note?: string;
}

const menu = byId("menu", HTMLDetailsElement);
const box = byId("copied", HTMLTextAreaElement);
const message = byId("copy-message", HTMLElement);

export function closeMenu(): void {
  menu.open = false;
}

/** Removes what was copied last, which would seem to belong to whatever the page shows next. */
export function clearCopy(): void {
  box.hidden = true;
  message.textContent = "";
}

/** Browsers give pages the clipboard only over HTTPS, and a user may refuse it. */
async function toClipboard(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

function onCopy(id: string, prepare: () => Copy | Promise<Copy>): void {
  const copy = async () => {
    const state = current();
    clearCopy();
    const { text, note = "" } = await prepare();
    if (state !== current()) return;
    Object.assign(box, { hidden: false, value: text }).select();
    message.textContent = (await toClipboard(text)) ? `Copied. ${note}` : `${note} Copy this text:`;
  };
  onClick(id, () => {
    status.during("Copying", copy()).catch((error: unknown) => (message.textContent = status.messageOf(error)));
  });
}

/** A file of this computer has no address, so the link to one of its games holds the moves. */
async function link(): Promise<Copy> {
  const { file, flip } = current();
  if (!file) return { text: addressOf(current()) };
  let node = board.node;
  while (node && !node.isMainline) node = node.parent;
  const where = node === board.node ? "" : " It opens where this variation leaves the game.";
  return {
    text: addressOf({
      token: await reader.tokenOf(board.game?.pgn ?? ""),
      ply: node?.ply ? String(node.ply) : "",
      flip,
    }),
    note: `The file is on your computer, so the link holds only the moves and the result, without names, comments or variations.${where}`,
  };
}

export function setUpMenu(): void {
  menu.addEventListener("toggle", clearCopy);
  document.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || !menu.open) return;
    closeMenu();
    menu.querySelector("summary")?.focus();
  });
  document.addEventListener("pointerdown", ({ target }) => {
    if (target instanceof Node && !menu.contains(target)) closeMenu();
  });
  onCopy("copy-pgn", () => ({ text: board.game?.pgn ?? "" }));
  onCopy("copy-fen", () => ({ text: board.fen }));
  onCopy("copy-link", link);
}
