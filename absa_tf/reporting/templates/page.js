"use strict";
const FIRST_ROWS = 15;
const dialog = document.querySelector("dialog");
const aspects = document.querySelector("#aspects");
let showsAll = false;

function openAspect(button) {
  const template = document.getElementById(`aspect-${button.dataset.aspect}`);
  dialog.lastElementChild.replaceChildren(template.content.cloneNode(true));
  // Start on the reviews that earned the aspect its place: the complaints, from "Most criticised".
  const prefer = button.closest("[data-prefer]")?.dataset.prefer;
  const tabs = [...dialog.querySelectorAll("[data-tab]")];
  tabs.sort((a, b) => b.dataset.count - a.dataset.count);
  showTab(tabs.find((tab) => prefer && tab.querySelector(`.${prefer}`)) ?? tabs[0]);
  dialog.showModal();
  dialog.scrollTop = 0;
}

function showTab(chosen) {
  const sections = dialog.querySelectorAll("section");
  for (const tab of dialog.querySelectorAll("[data-tab]")) {
    tab.setAttribute("aria-pressed", tab === chosen);
    sections[tab.dataset.tab].hidden = tab !== chosen;
  }
}

function sortRows(heading) {
  const table = heading.closest("table");
  const sign = heading.ariaSort === "descending" ? 1 : -1;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = sign < 0 ? "descending" : "ascending";
  const value = (row) => Number(row.cells[heading.cellIndex].textContent.replace(/\D/g, ""));
  const body = table.tBodies[0];
  body.append(...[...body.rows].sort((a, b) => sign * (value(a) - value(b))));
  filterAspects();
}

function filterAspects() {
  const wanted = aspects.querySelector("input").value.trim().toLowerCase();
  let matches = 0;
  for (const row of aspects.querySelector("tbody").rows) {
    const isMatch = row.dataset.terms.includes(wanted);
    matches += isMatch;
    row.hidden = !isMatch || (!showsAll && matches > FIRST_ROWS);
  }
  const button = aspects.querySelector(".show-all");
  button.hidden = matches <= FIRST_ROWS;
  button.textContent = showsAll ? "Show fewer" : `Show all ${matches}`;
}

document.addEventListener("click", ({ target }) => {
  if (target === dialog) dialog.close();
  const button = target.closest("button");
  if (!button) return;
  if ("aspect" in button.dataset) openAspect(button);
  if ("tab" in button.dataset) showTab(button);
  if ("sort" in button.dataset) sortRows(button.parentElement);
  if (button.matches(".more")) {
    button.nextElementSibling.hidden = false;
    button.remove();
  }
  if (button.matches(".show-all")) {
    showsAll = !showsAll;
    filterAspects();
  }
});

if (aspects) {
  aspects.querySelector("input").addEventListener("input", filterAspects);
  filterAspects();
}
