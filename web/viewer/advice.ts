// Errors and warnings in a player's words, each with the next step.

import { PackageFileError, PlypackError } from "../src/error.js";

function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** `name` is the archive's, and `start` is how that file begins, if this is known. */
export function adviceFor(error: unknown, name = "", start = ""): string {
  const message = error instanceof Error ? error.message : String(error);
  const kind = error instanceof PlypackError ? error.kind : undefined;
  const isMissing = /answers 4(04|10)/.test(message);
  const ifOnlyCopy = `If there is none, "plypack verify" tells whether any games can be saved.`;
  if (error instanceof PackageFileError) {
    return isMissing
      ? `This site lacks ${error.file}, which is a part of the viewer. Tell whoever runs the site.`
      : `${error.file}, which is a part of the viewer, did not load. Try again, or tell whoever runs the site.`;
  } else if (kind === "not-an-archive" && /^\W*(\[\w+ +"|1\.)/.test(start)) {
    return `${name} is a PGN file, and this page opens plypack archives. Make one with "plypack compress ${name}", and open that.`;
  } else if (kind === "not-an-archive") {
    return `${name} is not a plypack archive. Choose a file whose name ends in .plp, or ask for the link again.`;
  } else if (kind === "damaged" && /cut off|cannot be found/.test(message)) {
    return `${name} is cut off, as happens when a download stops early. Download it again, or get another copy. ${ifOnlyCopy}`;
  } else if (kind === "damaged") {
    return `${name} is damaged (${message}). Get another copy. ${ifOnlyCopy}`;
  } else if (kind === "io" && isMissing) {
    return `There is no file at this address (${message}). Check the link, or ask its sender for a new one.`;
  } else if (kind === "io") {
    return `${message}. Try again, or download the file and choose it here.`;
  }
  return sentence(message);
}

/** The library's warnings are worded for the command line. */
export function warningFor(warning: string): string {
  const cutShort = /^(\d+) games? cut short.*first game (\d+)/.exec(warning);
  if (cutShort) {
    const [, count, first] = cutShort;
    const games = count === "1" ? `Game ${first} has` : `${count} games, of which the first is game ${first}, have`;
    return `${games} a move that cannot be read. A search sees only the moves before it.`;
  } else if (warning.endsWith("name its encoding")) {
    return 'Some names have letters that show as �, because they were saved in another encoding. Try another choice under "Text".';
  } else if (warning.startsWith("its index")) {
    return "The archive's index does not fit it, so searches take longer. The index should be made again.";
  }
  return sentence(warning);
}
