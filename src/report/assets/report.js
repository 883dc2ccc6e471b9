// Sorts a table of the balance report when one of its headings is pressed.
"use strict";

/**
 * Figures sort by their value, the largest first; names sort from A to Z. A second press turns the order round.
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 * @returns {void}
 */
function sortBy(table, heading) {
  const body = table.tBodies[0];
  const rows = [...body.rows].map((row) => ({ row, cell: row.cells[heading.cellIndex] }));
  const numeric = rows.every(({ cell }) => "value" in cell.dataset);
  const order = heading.getAttribute("aria-sort");
  const descending = order ? order === "ascending" : numeric;
  const names = new Intl.Collator(undefined, { numeric: true });
  rows.sort(({ cell: one }, { cell: other }) => {
    const difference = numeric
      ? Number(one.dataset.value) - Number(other.dataset.value)
      : names.compare(one.textContent ?? "", other.textContent ?? "");
    return descending ? -difference : difference;
  });
  for (const other of table.querySelectorAll("th")) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  for (const { row } of rows) body.append(row);
}

for (const table of document.querySelectorAll("table")) {
  for (const heading of table.querySelectorAll("th")) {
    if (heading.scope) continue; // A matrix keeps its order.
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sortBy(table, heading));
    heading.append(button);
  }
}
