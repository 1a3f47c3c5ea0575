// Elements are made only here, and only from text, so no tag or comment can become markup.

export function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

export function byId<T extends HTMLElement>(id: string, kind: new () => T): T {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new TypeError(`the page has no such element as #${id}`);
  return element;
}

/** A key counts unless it is typed into a field. */
export function onKey(key: string, action: () => void): void {
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
    if (event.key !== key || isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
}

export function onClick(id: string, action: () => void, key?: string): void {
  byId(id, HTMLButtonElement).addEventListener("click", action);
  if (key) onKey(key, action);
}

export function onSubmit(id: string, action: () => void): void {
  byId(id, HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}
