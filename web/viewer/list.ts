// A list of any length. Only the rows in view exist, and their headings are read a page at a time.

import { byId, make } from "./dom.js";
import type { Heading } from "./worker.js";

/** As the style sheet has it. */
const ROW_PIXELS = 52;
/** Browsers allow elements only so high. In a longer list, a pixel of scrolling goes further. */
const MOST_PIXELS = 8_000_000;
const PAGE_ROWS = 250;
const MOST_PAGES = 40;
/** A page that has left the view is read on for this long, so that scrolling does not start a read for each frame. */
const GRACE_MS = 250;

export interface Listing {
  /** The numbers of the games found so far, or undefined for all games. */
  numbers: number[] | undefined;
  games: number;
  /** Gives none after an error, which has been shown, and undefined after `stopHeadings`. */
  headings(numbers: number[]): Promise<Heading[] | undefined>;
  stopHeadings(): void;
}

export function lengthOf({ numbers, games }: Listing): number {
  return numbers?.length ?? games;
}

export function numberAt({ numbers, games }: Listing, place: number): number | undefined {
  return numbers ? numbers[place] : place >= 0 && place < games ? place + 1 : undefined;
}

/** The place of a game, or of the next one if it is not listed. */
export function placeOf({ numbers }: Listing, game: number): number {
  const place = numbers?.findIndex((number) => number >= game) ?? game - 1;
  return place < 0 ? (numbers?.length ?? 0) : place;
}

function describe([, [white, black, event], ratings, date, result]: Heading): HTMLElement[] {
  const [first, second] = [white, black].map(
    (name, side) => (name ?? "?") + (ratings[side] ? ` (${ratings[side]})` : ""),
  );
  const details = [event, date?.replaceAll(".??", "")].filter((text) => text && text !== "?").join(" · ");
  return [
    make("span", "players", `${first} – ${second}`),
    make("span", "result", result),
    make("span", "details", details),
  ];
}

export class List {
  readonly #view = byId("list", HTMLElement);
  readonly #space = byId("rows", HTMLElement);
  readonly #choose: (game: number) => void;
  #listing: Listing | undefined;
  #open: number | undefined;
  /** Whether the open game has yet to be scrolled to. */
  #seeks = false;
  #rows = new Map<number, HTMLElement>();
  #pages = new Map<number, Heading[]>();
  /** The page that is being read, and the timer that stops the read if the page is out of view. */
  #reading: { page: number; timer?: ReturnType<typeof setTimeout> } | undefined;

  constructor(choose: (game: number) => void) {
    this.#choose = choose;
    this.#view.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(this.#view);
  }

  show(listing: Listing, open: number | undefined): void {
    if (listing !== this.#listing) {
      this.#space.replaceChildren();
      this.#rows = new Map();
      this.#pages = new Map();
      [this.#view.scrollTop, this.#seeks] = [0, open !== undefined];
    }
    this.#seeks ||= open !== undefined && open !== this.#open;
    // On a phone, the list shows the game that was open last.
    [this.#listing, this.#open] = [listing, open ?? (listing === this.#listing ? this.#open : undefined)];
    this.draw();
  }

  draw(): void {
    const [listing, view] = [this.#listing, this.#view];
    if (!listing) return;
    const length = lengthOf(listing);
    this.#space.style.height = `${Math.min(length * ROW_PIXELS, MOST_PIXELS)}px`;
    const inView = view.clientHeight / ROW_PIXELS;
    if (inView === 0) return;
    const rowsPerPixel = Math.max(0, length - inView) / Math.max(1, view.scrollHeight - view.clientHeight);
    const open = this.#seeks && this.#open !== undefined ? placeOf(listing, this.#open) : length;
    if (open < length) {
      const top = view.scrollTop * rowsPerPixel;
      if (open < top || open + 1 > top + inView) view.scrollTop = (open + 0.5 - inView / 2) / rowsPerPixel;
      this.#seeks = false;
    }
    const top = view.scrollTop * rowsPerPixel;
    const [first, end] = [Math.max(0, Math.floor(top) - 3), Math.min(length, Math.ceil(top + inView) + 3)];
    const reading = this.#reading;
    if (reading && (end <= reading.page * PAGE_ROWS || first >= (reading.page + 1) * PAGE_ROWS)) {
      reading.timer ??= setTimeout(() => listing.stopHeadings(), GRACE_MS);
    }
    for (const [place, row] of this.#rows) {
      if ((place < first || place >= end) && this.#rows.delete(place)) row.remove();
    }
    for (let place = end - 1; place >= first; place--) {
      const row = this.#rows.get(place) ?? this.#add(place, numberAt(listing, place) ?? 0);
      row.style.top = `${view.scrollTop + (place - top) * ROW_PIXELS}px`;
      row.ariaCurrent = String(numberAt(listing, place) === this.#open);
      const heading = this.#pages.get(Math.floor(place / PAGE_ROWS))?.[place % PAGE_ROWS];
      if (!heading) void this.#read(listing, Math.floor(place / PAGE_ROWS));
      else if (row.children.length === 1) row.append(...describe(heading));
    }
  }

  #add(place: number, game: number): HTMLElement {
    const row = make("button", "row", make("span", "number", String(game)));
    row.id = `game-${game}`;
    row.addEventListener("click", () => this.#choose(game));
    this.#space.insertBefore(row, this.#rows.get(place + 1) ?? null);
    this.#rows.set(place, row);
    return row;
  }

  /** One page is read at a time, so the pages that were only scrolled past are never asked for. */
  async #read(listing: Listing, page: number): Promise<void> {
    if (this.#reading) return;
    const [pages, places] = [this.#pages, Array.from({ length: PAGE_ROWS }, (_, row) => page * PAGE_ROWS + row)];
    this.#reading = { page };
    const headings = await listing.headings(places.flatMap((place) => numberAt(listing, place) ?? []));
    clearTimeout(this.#reading.timer);
    this.#reading = undefined;
    if (pages.size >= MOST_PAGES) pages.clear();
    if (headings) pages.set(page, headings);
    if (headings?.length !== 0 || listing !== this.#listing) this.draw();
  }
}
