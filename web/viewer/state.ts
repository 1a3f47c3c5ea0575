// All that the page shows is one value, and that value is its address.

/** The parts of a search. `filter` is words, or the filter language. */
export const SEARCH = ["filter", "player", "rating", "result", "from", "to", "position"] as const;
/**
 * `file` names a file that was chosen in this tab. `line` lists where a variation leaves its line, as `ply-choice`.
 * Without a game, the explorer shows `moves`, in UCI with commas, from the FEN `start` or else the usual position.
 */
const PARTS = [
  "url",
  "file",
  "encoding",
  ...SEARCH,
  "game",
  "explore",
  "start",
  "moves",
  "ply",
  "line",
  "flip",
] as const;

/** What is left out or empty has its default. A token stands after the `#`, and takes the place of an archive. */
export type State = Partial<Record<(typeof PARTS)[number] | "token", string>>;

/** Leaves the game. */
export const NO_GAME: State = { game: "", start: "", moves: "", ply: "", line: "" };

/** Whether the board shows the explorer's own line, which is no game of the archive. */
export function showsLine({ explore, game, token, url, file }: State): boolean {
  return Boolean(explore && !game && !token && (url || file));
}

function read(): State {
  const given = new URLSearchParams(location.search);
  const parts = PARTS.flatMap((part) => (given.get(part) ? [[part, given.get(part)]] : []));
  const state = Object.fromEntries(parts) as State;
  const [token, { ply, line, flip }] = [location.hash.slice(1), state];
  return token === "" ? state : state.url || state.file ? { token } : { token, ply, line, flip };
}

export function addressOf(state: State): string {
  const parts = PARTS.flatMap((part) => (state[part] ? [[part, state[part]]] : []));
  const address = new URL(location.pathname, location.href);
  address.search = new URLSearchParams(parts).toString().replaceAll("%2C", ",");
  address.hash = state.token ?? "";
  return address.href;
}

let state = read();
let draw = (): void => undefined;

export function current(): State {
  return state;
}

/** Calls `listener` now, and whenever the state changes. */
export function watch(listener: () => void): void {
  draw = listener;
  addEventListener("popstate", () => {
    state = read();
    draw();
  });
  draw();
}

/** Goes to a state that Back returns from. */
export function go(next: State): void {
  if (addressOf(next) !== location.href) history.pushState(null, "", addressOf(next));
  state = next;
  draw();
}

/** Changes a part of the state that is not worth a step of Back, such as the ply. */
export function change(parts: State): void {
  state = { ...state, ...parts };
  try {
    history.replaceState(null, "", addressOf(state));
  } catch {
    // Safari refuses more than a few of these a second, as when a key is held. The next one catches up.
  }
  draw();
}
