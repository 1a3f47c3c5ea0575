// Drives the viewer in Chromium, or in Firefox if BROWSER is `firefox`. Either is found on the PATH.
// If SCREENSHOTS names a folder, a picture of each test's last page goes there.

import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, before } from "node:test";
import { setTimeout } from "node:timers/promises";

import { chromium, firefox } from "playwright-core";

import { serve } from "./common.js";

const isFirefox = process.env.BROWSER === "firefox";
const TIMEOUT_MS = 20_000;
const downloadsPath = mkdtempSync(join(tmpdir(), "plypack-downloads-"));

function installed(...names) {
  const paths = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  return paths.find(existsSync) ?? assert.fail(`these tests need ${names.join(" or ")} on the PATH`);
}

/** Neither browser can look up a name, so that nothing but the tests' own servers is reached. */
function launch() {
  if (!isFirefox) {
    const args = ["--disable-quic", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
    return chromium.launch({ executablePath: installed("chromium"), args, downloadsPath });
  }
  // This channel drives an ordinary Firefox by WebDriver BiDi. Playwright turns its updates and telemetry off.
  // Playwright's version is pinned, since from 1.65 on it sends a command that Firefox ESR 153 does not know.
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: installed("firefox-esr", "firefox"),
    downloadsPath,
    firefoxUserPrefs: {
      "network.dns.disabled": true,
      "network.proxy.type": 0,
      "network.trr.mode": 5,
      "network.captive-portal-service.enabled": false,
      "dom.push.connection.enabled": false,
      // Lets a test read the clipboard.
      "dom.events.testing.asyncClipboard": true,
    },
  });
}

/**
 * Starts a browser for the tests of one file, a `server` with the viewer and `files`, and an `otherSite` with
 * `filesElsewhere`. `visit` opens a page, and fails its test if that throws or asks any other server.
 */
export function useViewer(files, filesElsewhere = {}) {
  let browser;
  const [server, otherSite] = [{}, {}];
  before(async () => {
    Object.assign(server, await serve(files));
    Object.assign(otherSite, await serve(filesElsewhere));
    browser = await launch();
  });
  after(async () => {
    await browser?.close();
    server.close?.();
    otherSite.close?.();
    rmSync(downloadsPath, { recursive: true, force: true });
  });

  async function visit(t, address, width = 1280, height = 720) {
    const permissions = isFirefox ? [] : ["clipboard-read", "clipboard-write"];
    const page = await browser.newPage({ viewport: { width, height }, permissions });
    page.setDefaultTimeout(TIMEOUT_MS);
    const faults = [];
    const isForeign = (url) => /^https?:/.test(url) && ![server, otherSite].some((own) => url.startsWith(own.url));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content.Security/.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => isForeign(request.url()) && faults.push(request.url()));
    t.after(async () => {
      // Taking a picture adds a style to the page, which the page refuses.
      const ownFaults = [...faults];
      const path = join(process.env.SCREENSHOTS ?? "", `${t.name.replace(/\W+/g, "-")}.png`);
      if (process.env.SCREENSHOTS) await page.waitForTimeout(300).then(() => page.screenshot({ path }));
      await page.close();
      assert.deepEqual(ownFaults, []);
    });
    server.log.length = otherSite.log.length = 0;
    await page.goto(server.url + address);
    return page;
  }
  return { server, otherSite, visit };
}

/** Waits until an element with this text is visible. */
export function shows(page, selector, text) {
  return page.locator(selector, { hasText: text }).first().waitFor();
}

export async function searchFor(page, text) {
  await page.fill("#filter", text);
  await page.keyboard.press("Enter");
}

export async function jumpTo(page, game) {
  // In Firefox, `fill` adds to a number that is already there.
  await page.click("#number");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type(String(game));
  await page.keyboard.press("Enter");
}

/** Clicks a button, and gives the file that it saves. Firefox has no event for that, so the folder is watched. */
export async function saved(page, button) {
  const before = readdirSync(downloadsPath);
  await page.click(button);
  for (const deadline = Date.now() + TIMEOUT_MS; Date.now() < deadline; await setTimeout(50)) {
    const added = readdirSync(downloadsPath).filter((name) => !before.includes(name));
    const isDone = added.length === 1 && !/\.(part|crdownload)$|^\./.test(added[0]);
    const bytes = isDone ? readFileSync(join(downloadsPath, added[0])) : [];
    if (bytes.length > 0) return bytes;
  }
  return assert.fail(`${button} saved nothing`);
}

export function choose(page, name, buffer) {
  return page.setInputFiles("#file", { name, mimeType: "application/octet-stream", buffer });
}

/** From now on, notes each text that an element shows. Gives a function that returns them all. */
export async function recordTexts(page, selector) {
  const texts = await page.locator(selector).evaluateHandle((element) => {
    const seen = [];
    const note = () => element.checkVisibility() && seen.at(-1) !== element.innerText && seen.push(element.innerText);
    new MutationObserver(note).observe(element, { subtree: true, childList: true, attributes: true });
    return seen;
  });
  return () => texts.jsonValue();
}
