// Serves web/dist as the plainest static host would, below a folder, and opens it in Chromium.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, delimiter, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const SITE = fileURLToPath(new URL("../dist", import.meta.url));
export const DESKTOP = { viewport: { width: 1280, height: 720 } };
export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };
const FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const places = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) => folders.map((it) => join(it, name)));
  return places.find(existsSync) ?? assert.fail("these tests need chromium on the PATH");
}

export async function startSite() {
  const server = createServer((request, response) => {
    const path = join(SITE, request.url.endsWith("/") ? "index.html" : basename(request.url));
    if (!request.url.startsWith("/some/folder/") || !existsSync(path)) return response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": TYPES[extname(path)], "Cache-Control": "max-age=600" }).end(readFileSync(path));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const address = `http://127.0.0.1:${server.address().port}/some/folder/`;
  const browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
  return {
    address,
    /** Runs `work` on a page in a fresh profile, and fails if the page had an error or asked for a foreign file. */
    async visit(work, { device = DESKTOP, fragment = "" } = {}) {
      const context = await browser.newContext(device);
      const complaints = [];
      context.setDefaultTimeout(60_000);
      context.on("weberror", (error) => complaints.push(error.error().message));
      context.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
      context.on("dialog", (dialog) => complaints.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
      context.on("request", (request) => {
        if (![address, "blob:", "data:"].some((start) => request.url().startsWith(start))) complaints.push(request.url());
      });
      try {
        const page = await context.newPage();
        await page.goto(address + fragment);
        await work(page);
        assert.deepEqual(complaints, []);
      } finally {
        await context.close();
      }
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

export async function says(page, selector, text) {
  await page.locator(selector, { hasText: text }).first().waitFor().catch(async () => {
    assert.fail(`${selector} never said ${text}. The page says: ${await page.locator("#result").innerText()}`);
  });
}

export const verdict = (page, text) => says(page, "#verdict", text);

export async function write(page, text) {
  await page.locator("#editor .cm-content").focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/** The editor draws only the lines in sight, so this is for short texts. */
export async function written(page) {
  return (await page.locator("#editor .cm-line").allTextContents()).join("\n");
}
