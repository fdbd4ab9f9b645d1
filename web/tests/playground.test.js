// Drives the built site. Run web/build.sh first.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { deflateRawSync, gzipSync, inflateRawSync } from "node:zlib";
import { PHONE, SITE, says, startSite, verdict, write, written } from "./site.js";

const UNIQUE = "Solved, and proved unique.";
const sudoku = (rows) => `kind = "sudoku"\n[given]\ngrid = """\n${rows.join("\n")}\n"""`;
const SMALL = sudoku(["1...", "..2.", ".3..", "...4"]);
const shared = (text) => `#v1=${deflateRawSync(text).toString("base64url")}`;

let site;
before(async () => (site = await startSite()));
after(() => site.close());

const hasPicture = (page) => page.waitForFunction(() => document.querySelector("#output img")?.naturalWidth > 0);

test("the site is under 2 MB compressed", () => {
  const bytes = readdirSync(SITE).reduce((sum, file) => sum + gzipSync(readFileSync(join(SITE, file))).length, 0);
  assert.ok(bytes < 2e6, `${bytes} bytes`);
});

test("it opens on a solved sudoku, and solves every starter of its menu", () =>
  site.visit(async (page) => {
    await verdict(page, UNIQUE);
    await hasPicture(page);
    const files = readdirSync(new URL("../../puzzles/starters", import.meta.url));
    const kinds = await page.locator("#open optgroup option").allTextContents();
    assert.deepEqual(kinds.map((kind) => `${kind}.toml`), files.sort());
    for (const kind of kinds) {
      await page.selectOption("#open", kind);
      await page.click("#solve");
      await page.locator("#verdict:is(.good, .open, .bad)").waitFor();
      assert.equal(await page.getAttribute("#verdict", "class"), "good", `${kind}: ${await page.innerText("#result")}`);
    }
  }));

test("errors, fixes, clashes and the verdict follow the typing", () =>
  site.visit(async (page) => {
    await write(page, `${SMALL}\n[rules]\n"😀 e\u0301" = "digti[1, 1] == 1"`);
    await verdict(page, "The puzzle has an error.");
    assert.deepEqual(await page.locator(".cm-lintRange-error").allTextContents(), ["digti"]);
    await page.click("#problems .fix");
    await verdict(page, UNIQUE);
    assert.match(await written(page), /"digit\[1, 1\] == 1"$/);

    await write(page, sudoku(["1...", "..2.", "....", "..2."]));
    await verdict(page, "No solution");
    assert.deepEqual(await page.locator(".cm-lintRange-error").allTextContents(), ["2", "2"]);
    await says(page, "#output", "column 3 has no repeats");
    await hasPicture(page);

    await write(page, sudoku(["1...", "....", "....", "...."]));
    await verdict(page, "Not unique");
    await page.click("#count");
    await verdict(page, "72 solutions in all.");
  }));

test("the editor completes, describes, renames and goes to definitions", () =>
  site.visit(async (page) => {
    await write(page, `${SMALL}\n[let]\nhalf = "size // 2"\n[rules]\n`);
    await page.keyboard.type('r = "all_diff');
    await says(page, ".cm-completionInfo", "whether no two values are equal");
    await page.click(".cm-tooltip-autocomplete li");
    await page.keyboard.type("([half, 3])");
    assert.match(await written(page), /r = "all_different\(\[half, 3\]\)"$/);

    const key = page.locator(".token-key", { hasText: "half" });
    await key.hover();
    await says(page, ".cm-tooltip .help", "It is the number 2.");
    await key.click();
    await page.keyboard.press("F2");
    await page.keyboard.type("middle\n");
    await says(page, "#editor", "[middle, 3]");

    await write(page, `${SMALL}\n[rules]\nr = "1 < size"`);
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("F12");
    await says(page, "#source-title", "sudoku.toml");
    assert.equal(await page.evaluate(() => getSelection().toString()), "size");
  }));

test("a hopeless question shows progress, holds up no help, and stops", () =>
  site.visit(async (page) => {
    await write(page, 'kind = "queens"\n[given]\nn = 40');
    await page.click("#count");
    await says(page, "#progress", "nodes");
    await page.locator(".token-key", { hasText: /^n$/ }).hover();
    await says(page, ".cm-tooltip .help", "n = 40");
    const ended = Promise.any(page.workers().map((worker) => worker.waitForEvent("close")));
    await page.click("#stop");
    await ended;
    assert.equal(await page.innerText("#verdict"), "Stopped.");
    assert.ok(await page.isDisabled("#stop"));
    await write(page, SMALL);
    await verdict(page, UNIQUE);
  }));

test("it explains, and generates without losing the rules or the comments", () =>
  site.visit(async (page) => {
    await write(page, `# mine\n${SMALL}\n[rules]\ncorner = "digit[1, 1] == 1"`);
    await page.click("#explain");
    await page.frameLocator("#output iframe").locator("svg:visible").first().waitFor();

    await page.click("#generate");
    await page.fill("#options [name=size]", "6");
    await page.selectOption("#grade", "easy");
    await page.click("#generate-dialog [value=yes]");
    await says(page, "#editor .cm-line", /^(\S ){5}\S$/);
    await verdict(page, UNIQUE);
    assert.match(await written(page), /^# mine\n[^]*\ncorner = "digit\[1, 1\] == 1"$/);

    await write(page, 'find.x = "1..2"');
    await page.click("#generate");
    await page.click("#generate-dialog [value=yes]");
    await says(page, "#output", "[generate]");
  }));

test("a puzzle is played to its end, unless it has several solutions", () =>
  site.visit(async (page) => {
    await write(page, sudoku([".234", "3412", "2143", "4321"]));
    await page.click("#play");
    const frame = page.frameLocator("#output iframe");
    const board = frame.locator("#player svg.board");
    const { width } = await board.boundingBox();
    await board.click({ position: { x: width / 6, y: width / 6 } });
    await frame.getByRole("button", { name: "1", exact: true }).click();
    await frame.locator("#message", { hasText: "Solved" }).waitFor();

    await write(page, sudoku(["1...", "....", "....", "...."]));
    await page.click("#play");
    await says(page, "#output", "more than one solution");
  }));

test("a pasted link becomes a puzzle", () =>
  site.visit(async (page) => {
    await page.fill("#link", "https://puzz.link/p?sudoku/4/4/1k2h3k4");
    await page.press("#link", "Enter");
    await says(page, "#editor", "puzz.link");
    await verdict(page, UNIQUE);
    const before = await written(page);
    await page.fill("#link", "https://puzz.link/p?nosuchgenre/4/4/");
    await page.press("#link", "Enter");
    await says(page, "#notice", "nosuchgenre");
    assert.equal(await written(page), before);
  }));

test("an address of version 1 keeps opening", () =>
  site.visit(
    async (page) => {
      await verdict(page, "Not unique");
      assert.equal(await written(page), 'title = "Größe 😀"\nkind = "queens"\n\n[given]\nn = 6\n');
    },
    // Frozen: never make this anew.
    { fragment: "#v1=K8ksyUlVsFVQci86vO3w_FSFD_NnNChxZWfmpYBEC0tTU_OKlbi4otMzy1LzYrnygKJmXAA" },
  ));

test("sharing puts the text into the address, and work survives reloads and other puzzles", () =>
  site.visit(async (page) => {
    const text = `title = "Mine 😀"\n${SMALL}`;
    await write(page, text);
    await page.click("#share");
    await page.locator("#address").waitFor();
    const [, data] = (await page.inputValue("#address")).split("#v1=");
    assert.equal(inflateRawSync(Buffer.from(data, "base64url")).toString(), text);
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
    assert.equal(readFileSync(await download.path(), "utf8"), text);
    await page.click("#share-dialog button:text('Close')");

    await write(page, `${text}\n# more`);
    await page.waitForURL(site.address);
    await page.reload();
    await verdict(page, UNIQUE);
    assert.equal(await written(page), `${text}\n# more`);
    const other = await page.context().newPage();
    await other.goto(site.address);
    await says(other, "#editor", "# more");
    await other.close();

    await page.goto(site.address + shared('kind = "queens"'));
    await verdict(page, "Not unique");
    await page.selectOption("#open", await page.locator("#open option", { hasText: "Mine 😀" }).getAttribute("value"));
    assert.equal(await written(page), `${text}\n# more`);

    for (const [fragment, reason] of [
      [shared(SMALL).slice(0, -9), "damaged"],
      ["#v2=abc", "later version"],
      [shared(Buffer.alloc(50e6, "#")), "at most 1 MB"],
    ]) {
      await page.goto(site.address + fragment);
      await says(page, "#notice", reason);
      assert.equal(await written(page), `${text}\n# more`);
    }
  }));

test("a stranger's text stays text", () => {
  const markup = "</text></script><img src=x onerror=alert(1)><script>alert(2)</script>";
  const text = `title = "${markup}"\nfind.x = ["${markup}", "b"]\nrules."${markup}" = "x != 'b'"
show."${markup}" = "x"\ndraw = { board = [1, 1], values = "{(1, 1): x}" }\ngiven.unused = "${markup}"`;
  return site.visit(
    async (page) => {
      await verdict(page, UNIQUE);
      await hasPicture(page);
      await says(page, "#output details", markup);
      await page.locator(".token-key", { hasText: /^x$/ }).hover();
      await says(page, ".cm-tooltip .help", "<img");
      assert.equal(await page.locator("img[src=x]").count(), 0);
      await page.click("#explain");
      const body = page.frameLocator("#output iframe").locator("body", { hasText: markup });
      assert.deepEqual(await body.evaluate((it) => [origin, it.querySelectorAll("img").length]), ["null", 0]);
    },
    { fragment: shared(text) },
  );
});

test("the limits hold, and the page outlives them", () =>
  site.visit(async (page) => {
    const rule = (expression) => `find.x = "1..2"\nrules.r = "${expression}"`;
    for (const [text, ending] of [
      [`let."down(n)" = "1 + down(n + 1)"\n${rule("x == down(0)")}`, "too deep"],
      [rule(`${"(".repeat(5000)}x${")".repeat(5000)}`), "deep"],
      [`let."long(k)" = "'x' if k == 0 else long(k - 1) ++ long(k - 1)"\n${rule("len([long(24) ++ str(k) for k in 1..999]) > x")}`, "memory"],
      ['kind = "sudoku"\ngiven.grid = { file = "index.html" }', "no such file"],
    ]) {
      await write(page, text);
      await says(page, "#result", ending);
      await write(page, SMALL);
      await verdict(page, UNIQUE);
    }
  }));

test("it fits a phone", () =>
  site.visit(
    async (page) => {
      await verdict(page, UNIQUE);
      await hasPicture(page);
      for (const control of await page.locator("header :is(button, select, input), #actions button").all()) {
        const { x, width, height } = await control.boundingBox();
        assert.ok(x >= 0 && x + width <= 390 && height >= 44 && width >= 44, await control.innerHTML());
      }
      await write(page, `${SMALL}\ndiagonls = false  # ${"long ".repeat(40)}`);
      await page.tap("#problems .fix");
      await verdict(page, UNIQUE);
      await page.tap("#explain");
      await page.frameLocator("#output iframe").locator("svg:visible").first().waitFor();
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    },
    { device: PHONE },
  ));
