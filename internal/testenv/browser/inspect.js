// The checks that run inside a page. Each leaves the page as it found it.
(() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const shown = (selector) => all(selector).filter((e) => e.checkVisibility());
  const start = (e) => e.textContent.trim().replace(/\s+/g, " ").slice(0, 60);

  function sideways() {
    const over = document.documentElement.scrollWidth - document.documentElement.clientWidth;
    return over > 0 ? [`the page scrolls sideways by ${over} px`] : [];
  }

  function outOfPanels() {
    return shown(".panel :is(table, .command, .fields, .tabs, .pager)")
      .filter((e) => e.getBoundingClientRect().right > e.closest(".panel").getBoundingClientRect().right + 1)
      .map((e) => `this leaves its panel: ${start(e)}`);
  }

  // A column is reached if it shows once "All columns" is on, and can be scrolled clear of the names that stay in place.
  function lostColumns() {
    const switches = shown(".all-columns input");
    for (const box of switches) box.click();
    const found = sideways();
    for (const table of shown("table")) {
      const hidden = all("th, td", table).find((cell) => !cell.checkVisibility());
      if (hidden) found.push(`a column cannot be reached: "${start(hidden)}" in ${start(table)}`);
    }
    for (const scroller of shown(".scroller")) {
      scroller.scrollLeft = scroller.scrollWidth;
      const row = scroller.querySelector("tr");
      const last = row.lastElementChild.getBoundingClientRect();
      const name = row.querySelector(".name:not(:last-child)")?.getBoundingClientRect();
      if (last.right > scroller.getBoundingClientRect().right + 1 || last.left < name?.right - 1) {
        found.push(`the last column cannot be scrolled into view: ${start(row)}`);
      }
      scroller.scrollLeft = 0;
    }
    for (const box of switches) box.click();
    return found;
  }

  function coveredFigures() {
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return shown(".figures > *")
      .filter((figure) => shown(".button").some((button) => meet(button.getBoundingClientRect(), figure.getBoundingClientRect())))
      .map((figure) => `a button covers ${start(figure)}`);
  }

  function squeezedHeader() {
    const found = [];
    const search = document.querySelector(".top input");
    const style = getComputedStyle(search);
    const pen = Object.assign(document.createElement("canvas").getContext("2d"), { font: `${style.fontSize} ${style.fontFamily}` });
    if (pen.measureText(search.placeholder).width > search.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight)) {
      found.push("the search box cuts its own word off");
    }
    const links = shown(".top nav a");
    const words = links.map((a) => {
      const range = new Range();
      range.selectNodeContents(a);
      return range.getBoundingClientRect();
    });
    words.forEach((word, i) => {
      if (word.top === words[i - 1]?.top && word.left - words[i - 1].right < 8) found.push(`the menu runs together at ${start(links[i])}`);
    });
    return found;
  }

  // Axe takes its time over every element, so it sees only the first of a list's rows that are built alike.
  async function audit() {
    const shapeOf = (row) => [row, ...all(":not(svg, svg *)", row)].map((e) => `${e.tagName}.${e.className}.${!e.textContent.trim()}`).join();
    const seen = new Map();
    const repeats = all("tr, li").filter((row) => {
      const shapes = seen.get(row.parentNode) ?? seen.set(row.parentNode, new Set()).get(row.parentNode);
      return shapes.size === shapes.add(shapeOf(row)).size;
    });
    const marks = repeats.map(() => new Comment());
    repeats.forEach((row, i) => row.replaceWith(marks[i]));
    const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
    repeats.forEach((row, i) => marks[i].replaceWith(row));
    return violations
      .filter((v) => v.impact === "serious" || v.impact === "critical")
      .map((v) => `${v.id}: ${v.nodes[0].html} ${v.nodes[0].failureSummary}`);
  }

  return { audit, misfits: () => [...sideways(), ...outOfPanels(), ...lostColumns(), ...coveredFigures(), ...squeezedHeader()] };
})()
