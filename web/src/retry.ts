// Requests that are tried again with exponential backoff, and that resume where a connection was lost.

import { PlypackError } from "./error.js";
import { type Answer, hasChanged, isEncoded, request, sentRange, shown } from "./request.js";
import { sleep, type Waiting } from "./waiting.js";

/** Each pause is twice as long as the last, from the first to the longest. */
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 5000;
/** A request fails when it has got no further for this long. */
const GIVE_UP_MINUTES = 3;
/** An address that has never sent its file may be mistyped, so it is tried only so often. */
const FIRST_TRIES = 5;

/** Seconds, or a date (RFC 9110, section 10.2.3). Gives milliseconds, and 0 without that header. */
function retryAfter(answer: Answer | undefined): number {
  const value = answer?.headers.get("Retry-After")?.trim() ?? "";
  return (/^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now()) || 0;
}

/** The bytes of the file that an incomplete answer still lacks, if it is known where they are. */
function restOf(answer: Answer): { start: number; last: number | "" } | undefined {
  if (answer.body.size === 0 || isEncoded(answer.headers)) return undefined;
  if (answer.status === 200) return { start: answer.body.size, last: "" };
  const range = sentRange(answer);
  return range && { start: range.start + answer.body.size, last: range.end - 1 };
}

/** An incomplete answer with the bytes of `next` after its own, or undefined if `next` is not its continuation. */
function joined(begun: Answer, next: Answer): Answer | undefined {
  const range = sentRange(next);
  if (!range || range.start !== restOf(begun)?.start || hasChanged(begun, next)) return undefined;
  // The caller can ask for the rest of a range, but a whole file has to reach its end here.
  const isComplete = next.isComplete && (begun.status === 206 || !(range.end < range.size));
  return { ...begun, body: new Blob([begun.body, next.body]), isComplete };
}

/** A file on a web server. */
export class Address {
  readonly #url: URL;
  #hasAnswered = false;

  constructor(url: URL) {
    this.#url = url;
  }

  /**
   * Gives a complete answer with the status 200, 206 or 416. Each try starts at this address, since the target of a
   * redirect may be signed for one range or a few minutes only.
   */
  async get(range: string | undefined, { signal, onWait, onWaitEnd }: Waiting): Promise<Answer> {
    /** What has arrived of an answer whose connection was lost. */
    let begun: Answer | undefined;
    let canResume = true;
    let mostBytes = 0;
    /** The failures since the request last got further. */
    let outage: { failures: number; deadline: number; isTold: boolean } | undefined;
    const endOutage = () => {
      if (outage?.isTold) onWaitEnd?.();
      outage = undefined;
    };
    try {
      for (;;) {
        const rest = begun && canResume ? restOf(begun) : undefined;
        const sent = await request(this.#url, rest ? `bytes=${rest.start}-${rest.last}` : range, signal);
        let answer = sent && [200, 206, 416].includes(sent.status) ? sent : undefined;
        // A connection that is lost again before its first byte leaves what has arrived as it is.
        if (rest && answer?.isComplete === false && answer.body.size === 0) answer = undefined;
        if (begun && rest && answer && answer.status !== 200) {
          answer = joined(begun, answer);
          canResume = answer !== undefined;
          if (!canResume) continue;
        }
        if (answer) {
          this.#hasAnswered = true;
          if (answer.isComplete) return answer;
          begun = answer;
          if (answer.body.size > mostBytes) endOutage();
          mostBytes = Math.max(mostBytes, answer.body.size);
          if (sent?.isComplete) continue;
        }

        const status = sent && sent.status !== 200 && sent.status !== 206 ? sent.status : undefined;
        outage ??= { failures: 0, deadline: performance.now() + GIVE_UP_MINUTES * 60_000, isTold: false };
        const backoff = Math.min(FIRST_PAUSE_MS * 2 ** outage.failures++, LONGEST_PAUSE_MS);
        const pause = Math.max(backoff, retryAfter(sent));
        const mayPass = status === undefined || status >= 500 || status === 408 || status === 429;
        const hasTries = this.#hasAnswered || outage.failures < FIRST_TRIES;
        if (!mayPass || !hasTries || performance.now() + pause > outage.deadline) {
          throw new PlypackError("io", `${shown(this.#url)} could not be fetched: ${this.#why(status)}`);
        }
        // The quick tries at a new address are over too soon to be worth a message.
        if (!outage.isTold && (this.#hasAnswered || pause > backoff)) {
          outage.isTold = true;
          onWait?.(`${shown(this.#url)}: ${this.#why(status)}; trying again for up to ${GIVE_UP_MINUTES} minutes`);
        }
        await sleep(pause, signal);
      }
    } finally {
      endOutage();
    }
  }

  #why(status: number | undefined): string {
    if (status !== undefined) return `the server answers ${status}`;
    if (this.#hasAnswered) return "the connection was lost";
    return "the connection failed, or the server does not let other sites read it";
  }
}
