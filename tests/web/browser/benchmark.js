// How long the overview takes to draw. Run it with scripts/benchmarks/pages.
const fs = require("node:fs");
const { Folder, launchBrowser, visit } = require("./harness");
const { historyCsv } = require("./samples");

const loads = 5;

/**
 * The median time, in a new tab each, from the request until the whole table is on the screen.
 * @param {import("playwright-core").Browser} browser
 * @param {string} url
 */
async function secondsToDraw(browser, url) {
  /** @type {number[]} */
  const times = [];
  while (times.length < loads) {
    await visit(browser, url, async (page) => {
      const milliseconds = await page.evaluate(async () => {
        for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
        return performance.now();
      });
      times.push(milliseconds / 1000);
    });
  }
  return times.sort((a, b) => a - b)[loads >> 1].toFixed(2);
}

async function main() {
  const folder = new Folder();
  const browser = await launchBrowser();
  try {
    const generated = folder.file("500 cases, 2000 commits");
    fs.writeFileSync(generated, historyCsv(500, 2000));
    for (const [index, file] of [generated, ...process.argv.slice(2)].entries()) {
      const state = `--state state-${index}`;
      await folder.run(`culprit import "$FILE" --unit ns ${state}`, { FILE: file });
      const start = performance.now();
      await folder.run(`culprit report --out site-${index} ${state}`);
      console.log(
        `${file.split("/").pop()}: report --out took ${((performance.now() - start) / 1000).toFixed(2)} s`,
      );
      console.log(
        `  overview from a file:     ${await secondsToDraw(browser, folder.url(`site-${index}/index.html`))} s`,
      );
      console.log(`  overview from the server: ${await secondsToDraw(browser, await folder.serve(state))} s`);
    }
  } finally {
    await browser.close();
    await folder.remove();
  }
}

main();
