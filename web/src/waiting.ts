// Waiting that the caller hears of, and can end.

/** What a caller passes to work that may have to wait for a server. */
export interface Waiting {
  /** Ends the work, which then fails with the signal's reason. */
  signal?: AbortSignal;
  /** Is told why a request will be tried again, once until that request gets further. */
  onWait?: (message: string) => void;
  /** Follows each `onWait`, when the request gets further, fails or is ended. */
  onWaitEnd?: () => void;
}

/** Waits for `work`, but only until the signal is aborted. The work itself goes on, as others may need it. */
export async function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  let onAbort = (): void => undefined;
  const aborted = new Promise<void>((resolve) => (onAbort = resolve));
  if (signal?.aborted) onAbort();
  signal?.addEventListener("abort", onAbort);
  await Promise.race([work, aborted]).finally(() => signal?.removeEventListener("abort", onAbort));
  signal?.throwIfAborted();
  return work;
}

export async function sleep(milliseconds: number, signal: AbortSignal | undefined): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const elapsed = new Promise((resolve) => (timer = setTimeout(resolve, milliseconds)));
  await unlessAborted(elapsed, signal).finally(() => clearTimeout(timer));
}
