"use strict";
// What the page does besides its sliders: downloads, tables that scroll, and printing.

for (const link of document.querySelectorAll("figure a")) {
  link.href = link.closest("figure").querySelector("img").src;
  link.hidden = false;
}

// A table that is wider than the page says so, and the keyboard can scroll it.
const widths = new ResizeObserver(entries => {
  for (const { target } of entries) {
    const scrolls = target.scrollWidth > target.clientWidth;
    target.tabIndex = scrolls ? 0 : -1;
    requestAnimationFrame(() => target.parentNode.classList.toggle("scrolls", scrolls));
  }
});
for (const box of document.querySelectorAll(".table > div")) widths.observe(box);

addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
});
