// Errors and warnings in a player's words, each with the next step.

import { PlypackError } from "../src/plypack.js";

/** `start` is how the file begins, if that is known. */
export function adviceFor(error: unknown, name: string, start: string): string {
  const message = error instanceof Error ? error.message : String(error);
  const kind = error instanceof PlypackError ? error.kind : undefined;
  if (kind === "not-an-archive" && /^\W*(\[\w+ +"|1\.)/.test(start)) {
    return `${name} is a PGN file, and this page opens plypack archives. Make one with "plypack compress ${name}", and open that.`;
  } else if (kind === "not-an-archive") {
    return `${name} is not a plypack archive. Choose a file whose name ends in .plp, or ask for the link again.`;
  } else if (kind === "damaged" && /cut off|cannot be found/.test(message)) {
    return `${name} is cut off, as happens when a download stops early. Download it again. If there is no other copy, "plypack repair" saves the games that did arrive.`;
  } else if (kind === "damaged") {
    return `${name} is damaged. Get another copy, or try "plypack repair", which may mend it. (${message})`;
  } else if (kind === "io" && /answers 4(04|10)/.test(message)) {
    return `There is no file at this address (${message}). Check the link, or ask its sender for a new one.`;
  } else if (kind === "io") {
    return `${message}. Try again, or download the file and choose it here.`;
  }
  return message.charAt(0).toUpperCase() + message.slice(1);
}

export const OTHER_ENCODING =
  'Some names or comments have letters that show as �, because they were saved in another encoding. Try another choice under "Text".';
