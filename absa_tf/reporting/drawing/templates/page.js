// What both pages do: fold long lists, sort tables, open cut quotes, and print everything.

const find = (selector, root = document) => root.querySelector(selector);
const findAll = (selector, root = document) => [...root.querySelectorAll(selector)];
const number = (value) => value.toLocaleString("en");

/** A string child becomes a text node, so a user's words are never parsed as markup. */
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.flat().filter(Boolean));
  return made;
}

/** So that a keyboard goes on from what was opened, when the button that opened it is gone. */
function moveFocus(target) {
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

/** On a screen, hide the rows past `data-fold` behind a button. Paper shows them all. */
function fold(list) {
  const rows = [...list.children];
  const limit = Number(list.dataset.fold);
  rows.forEach((row, at) => row.classList.toggle("folded", at >= limit));
  const box = list.closest("table") ?? list;
  if (box.nextElementSibling?.matches(".unfold")) box.nextElementSibling.remove();
  if (rows.length <= limit) return;
  const button = element("button", { class: "unfold" }, `Show ${number(rows.length - limit)} more`);
  button.onclick = () => {
    list.dataset.fold = rows.length;
    fold(list);
    moveFocus(rows[limit]);
  };
  box.after(button);
}

/** Mark the next order on a column's heading, and give its sign. */
function nextOrder(heading) {
  const sign = heading.ariaSort === "descending" ? 1 : -1;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = sign < 0 ? "descending" : "ascending";
  return sign;
}

function sortRows(heading) {
  const sign = nextOrder(heading);
  const value = (row) => Number(row.cells[heading.cellIndex].dataset.value);
  const body = heading.closest("table").tBodies[0];
  body.append(...[...body.rows].sort((a, b) => sign * (value(a) - value(b))));
  if (body.dataset.fold) fold(body);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.matches("[data-sort]")) sortRows(button.parentElement);
  if (button?.matches("[data-jump]")) {
    moveFocus(find(button.dataset.jump));
    find(button.dataset.jump).scrollIntoView();
  }
  if (button?.matches(".more")) {
    button.nextElementSibling.hidden = false;
    moveFocus(button.nextElementSibling);
    button.remove();
  }
});

addEventListener("beforeprint", () => {
  const closed = findAll("details:not([open])");
  const setOpen = (isOpen) => closed.forEach((details) => (details.open = isOpen));
  setOpen(true);
  addEventListener("afterprint", () => setOpen(false), { once: true });
});

findAll("[data-fold]").forEach(fold);
